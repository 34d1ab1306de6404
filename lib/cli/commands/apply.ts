import type { Command } from 'commander';
import type { DryRun } from '../../api/dry-run';
import { loadBundle } from '../../changes/load';
import { isRefusal, Refusal, type Fault } from '../../model/faults';
import { counted, listed, quote } from '../../model/values';
import { readText } from '../files';
import { examples } from '../options';
import { respond, warn } from '../output';
import { Client, metalakeOption, SETTINGS_HELP } from '../remote/client';
import { confirm } from '../remote/confirm';
import { reviewJsonLines, reviewLines } from '../text/review';

interface Options {
  readonly metalake?: string;
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly force?: boolean;
  readonly message?: string;
  readonly reason?: string;
  readonly propose?: string;
  readonly json?: boolean;
}

interface Written {
  readonly revision?: number;
  readonly proposal?: number;
}

async function targetOf(client: Client, file: string, own: string): Promise<string> {
  const only = (await client.onlyMetalake()) ?? own;
  if (only === own) return own;
  throw new Refusal(
    'invalid',
    `${file} describes the metalake ${quote(own)}, but the server's is ${quote(only)}. Say with --metalake which to replace or create.`,
  );
}

const hasEdits = ({ edits }: DryRun): boolean => Object.values(edits).some((parts) => parts.length > 0);

function* planLines(metalake: string, plan: DryRun): Generator<string> {
  const { revision, edits } = plan;
  if (!hasEdits(plan))
    return yield `Nothing to apply: at revision ${revision}, ${quote(metalake)} is as the file says.`;
  yield revision === 0
    ? `This creates the metalake ${quote(metalake)}.`
    : `This changes the metalake ${quote(metalake)}, now at revision ${revision}.`;
  for (const [how, parts] of Object.entries(edits))
    if (parts.length > 0) yield `  ${parts.length.toLocaleString('en')} ${how}: ${listed(parts)}`;
  yield '';
  yield* reviewLines(plan);
}

async function applyFile(file: string, options: Options): Promise<void> {
  const { dryRun, force, message, reason, propose, json } = options;
  const client = new Client();
  const text = await readText(file);
  const { name } = (await loadBundle(text, file)).state;
  const metalake = options.metalake ?? (await targetOf(client, file, name));
  const query = { force, message, reason };
  const plan = await client.bundle<DryRun>(metalake, ['edits'], { ...query, dryRun: true, shorten: true }, text);
  for (const list of plan.omitted ?? [])
    warn(
      `warning: The plan's ${list} are too many to show. "tagwarden plan" lists them, from an export and this file.`,
    );

  const conclude = (
    outcome: { applied: boolean; revision?: number; proposal?: number },
    lines: string[],
    yes = true,
  ): Promise<void> => {
    const result = { ...plan, code: undefined, metalake, ...outcome };
    return respond({ yes, json: () => reviewJsonLines(result), text: () => lines }, options);
  };
  const isLast = dryRun || !hasEdits(plan);
  // With --json, standard output is for programs, and whoever is asked reads the plan on standard error.
  if (!json) await respond({ json: () => [], text: () => planLines(metalake, plan) }, {});
  else if (!isLast && !options.yes) for (const line of planLines(metalake, plan)) warn(line);
  if (isLast) return conclude({ applied: false }, []);

  // The server would refuse it too, but only after the question.
  if (plan.revision > 0 && plan.broken.length > 0 && !reason?.trim() && propose === undefined) {
    const broken = listed(plan.broken.map(({ kind, name }) => `the ${kind} ${quote(name)}`));
    const count = counted(plan.broken.length, 'check');
    throw new Refusal('invalid', `This breaks ${count}: ${broken}. To apply it all the same, give a --reason.`);
  }
  if (!options.yes && !(await confirm(`Apply this to ${quote(metalake)} at ${client.url}?`)))
    return conclude({ applied: false }, ['Nothing was changed.'], false);

  const pinned = { ...query, propose, revision: plan.revision };
  const { revision, proposal } = await client
    .bundle<Written>(metalake, ['revision', 'proposal'], pinned, text)
    .catch(warnIfLost);
  if (proposal !== undefined) {
    const page = `${client.url}/m/${encodeURIComponent(metalake)}/changes?proposal=${proposal}`;
    return conclude({ applied: false, proposal }, ['', `Sent for approval as proposal ${proposal}: ${page}`]);
  }
  return conclude({ applied: true, revision }, ['', `Applied as revision ${revision}.`]);
}

function warnIfLost(error: unknown): never {
  if (isRefusal(error) && error.kind === 'unavailable')
    warn('The answer was lost, so the file may have been applied. Applying it again is safe.');
  throw error;
}

const MEND_STALE =
  'Export again and redo your edits there, or copy those changes into the file. --force overwrites them.';

/** What the server says, with the file's name and the options that help. */
function inOwnTerms({ faults, proposable }: Refusal, file: string): Fault[] {
  const placed = faults.map((fault) => (fault.line === undefined ? fault : { ...fault, file }));
  if (proposable) return [...placed, { message: 'To send it for approval, give --propose and a reason.', path: [] }];
  const isStale = faults.some(({ path, line }) => path[0] === 'fingerprint' && line === undefined);
  return isStale ? [...placed, { message: MEND_STALE, path: [] }] : placed;
}

export function registerApply(program: Command): void {
  program
    .command('apply')
    .summary("make a server's metalake as a bundle says")
    .description("Show the plan, ask, and replace a server's metalake by the bundle, as one revision.")
    .argument('<file>', 'a bundle, in YAML or JSON')
    .option('--dry-run', 'only show the plan')
    .option('--yes', 'do not ask')
    .option('--force', 'overwrite what was changed on the server since the file was exported')
    .option('--message <text>', 'what this is for, for the history')
    .option('--reason <text>', 'why it may break tests or guardrails')
    .option('--propose <reason>', 'if it needs approval, send it as a proposal with this reason')
    .option('--json', 'print JSON, for programs')
    .addOption(metalakeOption())
    .addHelpText('after', SETTINGS_HELP)
    .addHelpText('after', examples('apply prod.yaml --dry-run', 'apply prod.yaml --yes --message "Open up finance"'))
    .action((file: string, options: Options) =>
      applyFile(file, options).catch((error: unknown) => {
        throw isRefusal(error) ? new Refusal(error.kind, inOwnTerms(error, file)) : error;
      }),
    );
}
