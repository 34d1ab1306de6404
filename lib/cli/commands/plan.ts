import type { Command } from 'commander';
import { findingShift, finish, plan, planSummary, type PlanSummary } from '../../engine';
import type { State } from '../../model/state';
import { loadFiles } from '../files';
import { examples, withFileOptions, type FileOptions } from '../options';
import { jsonWithList, respond, type Answer } from '../output';
import { findingJson, findingLines, reachLines } from '../text/findings';
import { indented, section } from '../text/words';

interface Options extends FileOptions {
  readonly summary?: boolean;
}

function summaryLine(summary: PlanSummary): string {
  const counts = (['gained', 'lost', 'changed'] as const).map(
    (kind) => `${summary[kind].toLocaleString('en')} ${kind}`,
  );
  return `Access to data: ${counts.join(', ')} (each is one user, one leaf and one action).`;
}

async function answer(files: readonly [string, string], { at, summary: onlySummary }: Options): Promise<Answer> {
  // Loaded onto the old state, the new one shares what is unchanged, and the plan skips that.
  const [before, after] = (await loadFiles(files, { chained: true })) as [State, State];
  if (onlySummary) {
    const summary = finish(planSummary(before, after, at));
    return { json: () => [JSON.stringify({ summary })], text: () => [summaryLine(summary)] };
  }
  const { summary, changes } = finish(plan(before, after, at));
  const { appear, go } = finish(findingShift(before, after, at));
  return {
    json: () =>
      jsonWithList(
        { summary, findings: { appear: appear.map(findingJson), go: go.map(findingJson) } },
        'changes',
        changes,
      ),
    *text() {
      yield changes.length > 0 ? summaryLine(summary) : "Nobody's access changes.";
      for (const { kind, action, users, objects } of changes)
        yield* ['', `${kind} ${action}`, ...indented(reachLines(users.names(), objects))];
      yield* section('Findings that appear', appear.flatMap(findingLines));
      yield* section('Findings that go', go.flatMap(findingLines));
    },
  };
}

export function registerPlan(program: Command): void {
  const command = program
    .command('plan')
    .summary('show who gains and loses access between two bundles')
    .description(
      'Show who gains and loses access between two bundles, and the findings that appear and go. --json names every user and object.',
    )
    .argument('<old>', 'the bundle before')
    .argument('<new>', 'the bundle after')
    .option('--summary', 'only count the changes')
    .addHelpText('after', examples('plan prod.yaml proposed.yaml', 'plan prod.yaml proposed.yaml --summary --json'));
  withFileOptions(command).action(async (before: string, after: string, options: Options) =>
    respond(await answer([before, after], options), options),
  );
}
