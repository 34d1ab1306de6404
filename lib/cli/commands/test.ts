import { explain, finish, missingScope, runTest, violations, violationSentence, type Violation } from '../../engine';
import type { CheckKind } from '../../model/change';
import type { Decision, State } from '../../model/state';
import { counted } from '../../model/values';
import { jsonWithList } from '../../reports/json-lines';
import type { Command } from '../command';
import { loadFiles } from '../files';
import type { FileOptions } from '../options';
import type { Answer } from '../output';
import { counterexampleLines } from '../text/review';
import { indented } from '../text/words';

interface Failure {
  readonly kind: CheckKind;
  readonly name: string;
  readonly problems: readonly string[];
  readonly expected?: Partial<Decision>;
  readonly actual?: Decision;
  readonly why?: string;
  readonly violations?: readonly Violation[];
}

function* failuresOf(state: State, at: number): Generator<Failure> {
  for (const test of state.tests) {
    const { passed, actual, problems } = runTest(state, test, at);
    if (passed) continue;
    const why = actual && explain(state, { ...test, at: test.at ?? at }).explanation.summary;
    yield { kind: 'test', name: test.name, expected: test.expect, actual, problems, why };
  }
  for (const guardrail of state.guardrails) {
    const found = finish(violations(state, guardrail, at));
    const problem = found.length > 0 ? violationSentence(state, guardrail, found) : missingScope(state, guardrail);
    if (problem) yield { kind: 'guardrail', name: guardrail.name, problems: [problem], violations: found };
  }
}

function resultLine(file: string | undefined, { tests, guardrails }: State, failed: boolean): string {
  const counts = [
    ...(tests.length > 0 ? [counted(tests.length, 'test')] : []),
    ...(guardrails.length > 0 ? [counted(guardrails.length, 'guardrail')] : []),
  ];
  if (counts.length === 0) return `none  ${file} has no tests or guardrails`;
  return `${failed ? 'FAIL' : 'ok  '}  ${file} (${counts.join(', ')})`;
}

async function answer(files: readonly string[], { at }: FileOptions): Promise<Answer> {
  const runs = (await loadFiles(files)).map((state, i) => ({
    file: files[i],
    state,
    failures: [...failuresOf(state, at)],
  }));
  const failures = runs.flatMap(({ file, failures }) => failures.map((failure) => ({ file, ...failure })));
  const total = runs.reduce((sum, { state }) => sum + state.tests.length + state.guardrails.length, 0);
  const passed = total - failures.length;
  return {
    yes: failures.length === 0,
    json: () => jsonWithList({ passed, failed: failures.length }, 'failures', failures),
    *text() {
      for (const run of runs) {
        yield resultLine(run.file, run.state, run.failures.length > 0);
        for (const { name, problems, why, violations = [] } of run.failures) {
          const details = [...problems, ...(why ? [why] : []), ...counterexampleLines(violations)];
          yield* indented([`✗ ${name}`, ...indented(details)]);
        }
      }
      yield* ['', `${passed} passed, ${failures.length} failed.`];
    },
  };
}

export function registerTest(program: Command): void {
  program
    .command('test')
    .summary('run the tests and guardrails in bundles')
    .description('Run the tests and guardrails of each bundle against that bundle. Exits with 1 if one fails.')
    .argument('<files...>', 'bundles, in YAML or JSON')
    .examples('test prod.yaml staging.yaml')
    .answerWith(answer);
}
