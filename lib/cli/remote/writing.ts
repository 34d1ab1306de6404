/** What the commands that change a server share: show the plan, ask, and write just what was shown. */
import type { DryRun } from '../../services/plans/dry-run';
import { isRefusal, Refusal } from '../../model/faults';
import { counted, listed, quote } from '../../model/values';
import { reviewJsonLines } from '../../reports/json-lines';
import { respond, say, warn } from '../output';
import { reviewLines } from '../text/review';
import type { Client, Query, ServerOptions } from './client';
import { confirm } from './confirm';

export interface WriteOptions extends ServerOptions {
  readonly dryRun?: boolean;
  readonly yes?: boolean;
  readonly message?: string;
  readonly reason?: string;
  readonly propose?: string;
}

export interface Writing<Plan extends DryRun> {
  /** Sends it, as a dry run and then in earnest. */
  send<T>(expected: readonly (keyof T & string)[], query: Query): Promise<T>;
  hasChanges(plan: Plan): boolean;
  /** Said when it has none. */
  unchanged(plan: Plan, metalake: string): string;
  /** Shown above the plan. */
  preface?(plan: Plan): Iterable<string>;
  /** What, beside the revision, ties the write to the plan. */
  pin?(plan: Plan): Query;
  /** Where to find the lists that are too long to show. */
  readonly whereOmitted: string;
  readonly ifLost: string;
}

interface Written {
  readonly revision?: number;
  readonly proposal?: number;
}

function* planLines<Plan extends DryRun>(metalake: string, plan: Plan, writing: Writing<Plan>): Generator<string> {
  const { revision, edits } = plan;
  yield* writing.preface?.(plan) ?? [];
  if (!writing.hasChanges(plan)) return yield writing.unchanged(plan, metalake);
  yield revision === 0
    ? `This creates the metalake ${quote(metalake)}.`
    : `This changes the metalake ${quote(metalake)}, now at revision ${revision}.`;
  for (const [how, parts] of Object.entries(edits))
    if (parts.length > 0) yield `  ${parts.length.toLocaleString('en')} ${how}: ${listed(parts)}`;
  yield '';
  yield* reviewLines(plan);
  if (plan.targets)
    yield* ['', `It touches ${counted(plan.targets.length, 'target')}: ${plan.targets.map(quote).join(', ')}.`];
}

const PROPOSE = { message: 'To send it for approval, give --propose and a reason.', path: [] };

export async function planThenWrite<Plan extends DryRun>(
  client: Client,
  options: WriteOptions,
  writing: Writing<Plan>,
): Promise<void> {
  const { dryRun, message, reason, propose, json } = options;
  const metalake = await client.metalake();
  const plan = await writing.send<Plan>(['edits'], { message, reason, dryRun: true, shorten: true });
  for (const list of plan.omitted ?? [])
    warn(
      `warning: The plan's ${list === 'newColumns' ? 'new columns' : list} are too many to show. ${writing.whereOmitted}`,
    );

  const conclude = (outcome: Written & { applied: boolean }, lines: string[], yes = true): Promise<void> => {
    const result = { ...plan, code: undefined, metalake, ...outcome };
    return respond({ yes, json: () => reviewJsonLines(result), text: () => lines }, options);
  };
  const isLast = dryRun || !writing.hasChanges(plan);
  // With --json, standard output is for programs, and whoever is asked reads the plan on standard error.
  if (!json) await say(planLines(metalake, plan, writing));
  else if (!isLast && !options.yes) for (const line of planLines(metalake, plan, writing)) warn(line);
  if (isLast) return conclude({ applied: false }, []);

  // The server would refuse it too, but only after the question.
  if (plan.revision > 0 && plan.broken.length > 0 && !reason?.trim() && propose === undefined) {
    const broken = listed(plan.broken.map(({ kind, name }) => `the ${kind} ${quote(name)}`));
    const count = counted(plan.broken.length, 'check');
    throw new Refusal('invalid', `This breaks ${count}: ${broken}. To apply it all the same, give a --reason.`);
  }
  if (!options.yes && !(await confirm(`Apply this to ${quote(metalake)} at ${client.url}?`)))
    return conclude({ applied: false }, ['Nothing was changed.'], false);

  const pinned = { message, reason, propose, revision: plan.revision, ...writing.pin?.(plan) };
  const { revision, proposal } = await writing
    .send<Written>(['revision', 'proposal'], pinned)
    .catch((error: unknown) => {
      if (!isRefusal(error)) throw error;
      if (error.kind === 'unavailable') warn(writing.ifLost);
      throw error.proposable ? new Refusal(error.kind, [...error.faults, PROPOSE]) : error;
    });
  if (proposal !== undefined) {
    const page = `${client.url}/m/${encodeURIComponent(metalake)}/changes?proposal=${proposal}`;
    return conclude({ applied: false, proposal }, ['', `Sent for approval as proposal ${proposal}: ${page}`]);
  }
  if (revision === plan.revision) return conclude({ applied: false }, ['', writing.unchanged(plan, metalake)]);
  return conclude({ applied: true, revision }, ['', `Applied as revision ${revision}.`]);
}
