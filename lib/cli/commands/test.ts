import type { Command } from 'commander';
import { explain, runTest } from '../../engine';
import { loadFiles } from '../files';
import { examples, withFileOptions, type FileOptions } from '../options';
import { respond, type Answer } from '../output';
import { counted, indented } from '../text/words';

async function answer(files: readonly string[], { at }: FileOptions): Promise<Answer> {
  const runs = (await loadFiles(files)).map((state, i) => {
    const failures = state.tests.flatMap((test) => {
      const { passed, actual, problems } = runTest(state, test, at);
      if (passed) return [];
      const why = actual && explain(state, { ...test, at: test.at ?? at }).explanation.summary;
      return [{ file: files[i], name: test.name, expected: test.expect, actual, problems, why }];
    });
    return { file: files[i], passed: state.tests.length - failures.length, failures };
  });
  const failures = runs.flatMap((run) => run.failures);
  const passed = runs.reduce((sum, run) => sum + run.passed, 0);
  return {
    yes: failures.length === 0,
    json: () => [JSON.stringify({ passed, failed: failures.length, failures })],
    *text() {
      for (const run of runs) {
        const total = run.passed + run.failures.length;
        yield total === 0
          ? `none  ${run.file} has no tests`
          : `${run.passed < total ? 'FAIL' : 'ok  '}  ${run.file} (${counted(total, 'test')})`;
        for (const { name, problems, why } of run.failures)
          yield* indented([`✗ ${name}`, ...indented(why ? [...problems, why] : problems)]);
      }
      yield* ['', `${passed} passed, ${failures.length} failed.`];
    },
  };
}

export function registerTest(program: Command): void {
  const command = program
    .command('test')
    .summary('run the tests in bundles')
    .description('Run the tests of each bundle against that bundle. Exits with 1 if one fails.')
    .argument('<files...>', 'bundles, in YAML or JSON')
    .addHelpText('after', examples('test prod.yaml staging.yaml'));
  withFileOptions(command).action(async (files: string[], options: FileOptions) =>
    respond(await answer(files, options), options),
  );
}
