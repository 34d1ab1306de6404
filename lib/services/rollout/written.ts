/** The server cannot write Trino's rules. It keeps what the command says that it wrote, and what is owed since. */
import { z } from 'zod';
import { text } from '../../model/definitions/fields';
import { enginesAppliedBy, isAppliedByServer } from '../../model/engines';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { Report } from '../../model/targets';
import { instant } from '../../model/time';
import { quote } from '../../model/values';
import type { Actor, StoredTarget } from '../../store';
import type { Requester } from '../requester';
import { givenTo, waitingOn } from './approved';
import { REMOVAL } from './compile';
import { type InTurn, inTurn, type Opened, openToChange } from './opening';
import { approvedAt, failed, faultsIn, noteDone, noteRemoved } from './progress';
import { digestAt, grantedAt, latest, liveSource, pastSource } from './source';

function requireRulesFile({ name, settings }: StoredTarget): void {
  if (isAppliedByServer(settings))
    throw new Refusal('invalid', `${quote(name)} is not a ${enginesAppliedBy('command')} target.`);
}

const hash = z.string().regex(/^[\w-]{1,100}$/);

/** What the command says that it wrote: the fields of the dry run whose rules those were. */
export const WrittenRules = z.strictObject({
  revision: z.int().min(0),
  at: instant(),
  digest: hash,
  rules: z.int().min(0),
  rulesDigest: hash.optional().describe('The SHA-256 of its `steps` as JSON, in base64url.'),
  faults: z
    .array(Report.extend({ message: text }))
    .max(LIMITS.keptDrift)
    .optional()
    .describe('Its reports that have `isFault`.'),
  watching: z.boolean().optional(),
});
type Written = z.output<typeof WrittenRules> & { readonly name: string; readonly dryRun?: boolean };

async function noteRules(opened: InTurn, actor: Actor, written: Written): Promise<void> {
  const { revision, at, digest, rules, rulesDigest } = written;
  const { progress } = opened.target;
  const basis = { ...latest(opened), revision };
  const live = await liveSource(opened);
  const source = digest === (await digestAt(live, at)) ? live : await pastSource(opened, basis);
  const approved = approvedAt(basis, source, at, digest);
  const last = progress.inForce;
  const isSame = last?.digest === digest && last.rulesDigest === rulesDigest;
  const inForce = {
    ...approved,
    cause: 'asked',
    by: actor.name,
    steps: rules,
    at: isSame ? last.at : Date.now(),
    rulesDigest,
  } as const;
  // The settings or the engine's views may have changed since these rules were made.
  const needsRules = digest !== (await digestAt(source, at)) || undefined;
  const { faults, failure } = faultsIn(written.faults ?? [], {});
  const isRepeated = isSame && at <= last.asOf;
  const kept = { ...(isSame && progress), needsRules: isRepeated ? progress.needsRules : needsRules };
  await noteDone(
    opened,
    { ...kept, inForce, approved, confirmedAt: at, faults, failure },
    {
      actor,
      steps: isSame ? 0 : rules,
      granted: progress.approved?.digest === digest ? undefined : await grantedAt(source, at),
    },
  );
}

/** Notes that the command has written Trino's rules. A report of older rules than those known changes nothing. */
export function noteWritten(requester: Requester, written: Written): Promise<void> {
  const { name, revision, at, digest } = written;
  return inTurn(
    () => openToChange(requester, name, digest === REMOVAL),
    async (opened) => {
      const { store, target, live } = opened;
      const { inForce } = target.progress;
      requireRulesFile(target);
      if (revision > live.revision || at > Date.now() + 60_000)
        throw new Refusal('invalid', `The server gave no rules of revision ${revision} at that time.`);
      if (written.dryRun) return;
      if (written.watching) await store.targets.noteWatched(target.id);
      if (digest === REMOVAL) return noteRemoved(opened, requester.actor);
      if (inForce && (revision < inForce.revision || (revision === inForce.revision && at < inForce.asOf))) return;
      await noteRules(opened, requester.actor, written);
    },
  );
}

/** Notes that the command could not write the rules. The failure stands until it reports that it could. */
export function noteFailure(
  requester: Requester,
  told: { name: string; message: string; dryRun?: boolean },
): Promise<void> {
  return inTurn(
    () => openToChange(requester, told.name),
    async ({ store, target }) => {
      requireRulesFile(target);
      if (!told.dryRun)
        await store.targets.note(target.id, { ...target.progress, failure: failed(told.message, target.progress) });
    },
  );
}

const owes = async (opened: Opened, now: number): Promise<boolean> =>
  Boolean(opened.target.progress.needsRules) || (await waitingOn(opened, now)).losses.length > 0;

/** Whether `noteOwed` has nothing to do. */
export async function isOwedNoted(opened: Opened, now: number): Promise<boolean> {
  const { inForce, approved, owed } = opened.target.progress;
  return !inForce || (approved !== undefined && (await owes(opened, now)) === Boolean(owed));
}

/** Notes since when the rules have given more than they should, so that a watch that is late can be told. */
export async function noteOwed(opened: InTurn): Promise<void> {
  const { store, target } = opened;
  const { approved, owed } = target.progress;
  const now = Date.now();
  if (await isOwedNoted(opened, now)) return;
  const given = approved ? undefined : await givenTo(opened);
  const progress = {
    ...target.progress,
    approved: approved ?? given?.approved,
    owed: (await owes(opened, now)) ? (owed ?? { since: now, cause: 'revocation' as const }) : undefined,
  };
  await store.targets.note(target.id, progress, { granted: given?.granted });
}
