import {
  apply,
  authorize,
  isPartial,
  keepingAdministrator,
  requireOwners,
  visibleBroken,
  withAdministrator,
} from '../changes';
import { authorizeSync } from '../changes/authority/sync';
import { runInSlices } from '../changes/slices';
import { touchedBetween } from '../changes/touched';
import { type Broken, brokenChecks, brokenSentence } from '../engine';
import type { Change } from '../model/change';
import { text } from '../model/definitions/fields';
import { sameContent } from '../model/export';
import { isRefusal, NAME_TAKEN, Refusal, refusalAt } from '../model/faults';
import type { State } from '../model/state';
import { distinct, isEqual } from '../model/values';
import { callerOf, rightsIn, userOf, type Actor } from './actor';
import { noteEdits } from './audit';
import { endSessions } from './credentials';
import type { Snapshot, Transaction } from './database';
import { diffStates } from './diff';
import { noteDropped } from './dropped';
import type { OwnFields } from './from-rows';
import type { Metalake } from './generated/client';
import { LOG_FORMAT, type Provenance } from './log';
import { saveDiff } from './save';

/** A write that has been applied and checked, but not stored. */
export interface Prepared {
  readonly actor: Actor;
  readonly before: Snapshot;
  readonly after: State;
  readonly changes: readonly Change[];
}

/** Held by whoever takes a name for a metalake, so that a clash is a refusal and not a failed statement. */
const NAMING_LOCK = 0x74616778;

export async function checkName(tx: Transaction, name: string): Promise<void> {
  const refuse = (why: string): never => {
    throw new Refusal('invalid', [
      { message: `A metalake cannot be named ${JSON.stringify(name)}: ${why}.`, path: [0, 'value', 'name'] },
    ]);
  };
  if (name === '.' || name === '..') refuse('in a URL that means a folder');
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(${NAMING_LOCK})`;
  if (await tx.metalake.count({ where: { name } })) refuse(NAME_TAKEN);
}

/** The administrator becomes an `OWNER` of what they create or load. */
export function applied(actor: Actor, before: Snapshot, asked: readonly Change[]): Prepared {
  const isNew = before.revision === 0;
  let changes = actor.isAdministrator && !isNew && Array.isArray(asked) ? asked.map(keepingAdministrator) : asked;
  let after = apply(before.state, changes);
  if (actor.isAdministrator && (isNew || changes.some(({ op }) => op === 'bundle.load'))) {
    const added = withAdministrator(after);
    after = apply(after, added);
    changes = [...changes, ...added];
  }
  // A state keeps its lists in the order given, but a file in another order is no change.
  if (changes.some(({ op }) => op === 'bundle.load') && sameContent(before.state, after)) after = before.state;
  return { actor, before, after, changes };
}

async function requireAuthority({ actor, before, after, changes }: Prepared, approver?: Actor): Promise<void> {
  if (actor.syncs) return authorizeSync(before.state, after, actor.syncs.arrival);
  // A new metalake has no owner who could allow it.
  if (before.revision === 0) return requireOwners(after);
  const callers = { actor: callerOf(actor, before), approver: approver && callerOf(approver, before) };
  await runInSlices(authorize({ before: before.state, after, changes, at: Date.now(), ...callers }));
}

/** Applies and authorizes. */
export async function prepare(
  actor: Actor,
  before: Snapshot,
  asked: readonly Change[],
  approver?: Actor,
): Promise<Prepared> {
  const write = applied(actor, before, asked);
  await requireAuthority(write, approver);
  return write;
}

/** The refusal of a write that could only be proposed. Any other is thrown. */
export async function approvalWanted(write: Prepared): Promise<Refusal | undefined> {
  try {
    await requireAuthority(write);
    return undefined;
  } catch (error) {
    if (isRefusal(error) && error.proposable) return error;
    throw error;
  }
}

const UNSEEN_BREAK = 'A test or guardrail breaks on access that you may not see.';
const GIVE_A_REASON = 'To apply it all the same, give a reason.';

function requireText(field: string, value: string | undefined): void {
  const objection = text.optional().safeParse(value).error?.issues[0];
  if (objection) throw refusalAt(field, objection.message);
}

/** How the log names the checks that are broken, such as `test alice reads orders`. */
export const checkLabels = (broken: readonly Broken[]): string[] =>
  distinct(broken.map(({ kind, name }) => `${kind} ${name}`));

/** The tests and guardrails that a write breaks. Breaking any takes a written reason. */
async function brokenBy({ actor, before, after }: Prepared, { reason, approver }: Provenance): Promise<string[]> {
  if (before.revision === 0) return [];
  const at = Date.now();
  const sides = [
    { state: before.state, at },
    { state: after, at },
  ] as const;
  const broken = await runInSlices(brokenChecks(...sides));
  if (broken.length > 0 && !reason?.trim()) {
    const rights = rightsIn(approver ?? actor, before);
    const shown = isPartial(rights) ? await runInSlices(visibleBroken(rights, ...sides)) : broken;
    const sentences = shown.length > 0 ? shown.map(brokenSentence) : [UNSEEN_BREAK];
    const faults = [...sentences, GIVE_A_REASON].map((message) => ({ message, path: ['reason'] }));
    throw new Refusal('invalid', faults);
  }
  requireText('reason', reason);
  return checkLabels(broken);
}

/** What of a state is in the metalake's own row. */
const headOf = (state: State): Pick<Metalake, keyof OwnFields> => ({
  name: state.name,
  comment: state.comment ?? null,
  fourEyes: state.fourEyes ?? false,
  gravitino: state.gravitino ?? null,
});

/** Stores rows, log entry and revision, unless nothing differs. The caller holds the lock on the metalake's row. */
export async function commit(tx: Transaction, write: Prepared, provenance: Provenance): Promise<Snapshot> {
  const { route, message } = provenance;
  const { actor, before, after } = write;
  const { metalakeId, state } = before;
  requireText('message', message);
  const diff = diffStates(state, after);
  if (diff.length === 0 && isEqual(headOf(state), headOf(after))) return before;

  const broken = await brokenBy(write, provenance);
  const revision = before.revision + 1;
  const user = userOf(actor, before);
  const approver = provenance.approver && userOf(provenance.approver, before);
  await saveDiff(tx, metalakeId, diff);
  await endSessions(tx, before, after);
  await noteEdits(tx, before, after);
  await noteDropped(tx, before, after);
  await tx.logEntry.createMany({
    data: {
      metalakeId,
      revision,
      format: LOG_FORMAT,
      actor: user?.name ?? actor.name,
      actorId: user?.id,
      approver: approver?.name,
      approverId: approver?.id,
      route,
      at: new Date(),
      message: message ?? provenance.describe?.(state, after, write.changes),
      reason: broken.length > 0 ? provenance.reason : undefined,
      broken,
      touched: touchedBetween(state, after),
      nextId: after.nextId,
      basis: provenance.basis,
      changes: JSON.stringify(write.changes),
    },
  });
  await tx.metalake.update({
    where: { id: metalakeId },
    data: { revision, ...headOf(after), nextId: after.nextId },
  });
  return { metalakeId, revision, state: after };
}
