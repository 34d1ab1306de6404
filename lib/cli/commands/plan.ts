import { Option, type Command } from 'commander';
import { finish, planSummary, review } from '../../engine';
import type { State } from '../../model/state';
import { markdownLines, reviewJson, summarySentence } from '../../reports';
import { loadFiles } from '../files';
import { examples, withFileOptions, type FileOptions } from '../options';
import { respond, type Answer } from '../output';
import { reviewJsonLines, reviewLines } from '../text/review';

interface Options extends FileOptions {
  readonly summary?: boolean;
  readonly markdown?: boolean;
}

async function answer(files: readonly [string, string], { at, ...options }: Options): Promise<Answer> {
  // Loaded onto the old state, the new one shares what is unchanged, and the plan skips that.
  const [before, after] = (await loadFiles(files, { chained: true })) as [State, State];
  if (options.summary) {
    const summary = finish(planSummary(before, after, at));
    return { json: () => [JSON.stringify({ summary })], text: () => [summarySentence(summary)] };
  }
  const reviewed = reviewJson(finish(review({ state: before, at }, { state: after, at })));
  return {
    json: () => reviewJsonLines(reviewed),
    text: () => (options.markdown ? markdownLines(reviewed, `Access plan for ${after.name}`) : reviewLines(reviewed)),
  };
}

export function registerPlan(program: Command): void {
  const command = program
    .command('plan')
    .summary('show who gains and loses access between two bundles')
    .description(
      'Show who gains and loses access between two bundles, the risks, the tests and guardrails that break, and the findings that appear and go. --json and --markdown name every user and object.',
    )
    .argument('<old>', 'the bundle before')
    .argument('<new>', 'the bundle after')
    .option('--summary', 'only count the changes')
    .addOption(new Option('--markdown', 'print a comment for a pull request').conflicts(['json', 'summary']))
    .addHelpText(
      'after',
      examples(
        'plan prod.yaml proposed.yaml',
        'plan prod.yaml proposed.yaml --markdown',
        'plan prod.yaml proposed.yaml --summary --json',
      ),
    );
  withFileOptions(command).action(async (before: string, after: string, options: Options) =>
    respond(await answer([before, after], options), options),
  );
}
