import { allFindings, finish, redundantBeyond, type Severity, withDeadPoliciesOnce } from '../../engine';
import { counted } from '../../model/values';
import { findingJson, jsonWithList } from '../../reports';
import type { Command } from '../command';
import { loadFile } from '../files';
import type { FileOptions } from '../options';
import type { Answer } from '../output';
import { findingLines } from '../text/findings';

async function answer(file: string, { at }: FileOptions): Promise<Answer> {
  const state = await loadFile(file);
  const findings = finish(allFindings(state, at));
  const problems = withDeadPoliciesOnce(findings.filter(({ severity }) => severity !== 'info'));
  const shown = [
    ...problems,
    ...redundantBeyond(
      problems,
      findings.filter(({ severity }) => severity === 'info'),
    ),
  ];
  const count = (wanted: Severity): number => shown.filter(({ severity }) => severity === wanted).length;
  return {
    yes: count('error') === 0,
    json: () => jsonWithList({}, 'findings', findings.map(findingJson)),
    *text() {
      for (const finding of shown) {
        yield* findingLines(findingJson(finding));
        if (finding.severity !== 'info' || finding === shown.at(-1)) yield '';
      }
      yield `${counted(count('error'), 'error')}, ${counted(count('warning'), 'warning')}, ${counted(count('info'), 'redundant rule')}.`;
    },
  };
}

export function registerFindings(program: Command): void {
  program
    .command('findings')
    .summary('list conflicts, and rules that do nothing')
    .description(
      'List the conflicts that refuse people and the rules that have no effect, each cause once. Exits with 1 if there is an error.',
    )
    .argument('<file>', 'a bundle, in YAML or JSON')
    .examples('findings prod.yaml', 'findings prod.yaml --at 2027-06-01 --json')
    .answerWith(answer);
}
