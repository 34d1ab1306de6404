/** What people and scripts ask of a target. Routes and server actions both come through here. */
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { type Compiled, type Drift, shown, type Verification, type Verified } from '../../model/targets';
import { quote } from '../../model/values';
import { type Actor, requireAdministrator, type Store, type StoredTarget } from '../../store';
import { digestAt, driverFor, intendedFor, liveSource, preview, REMOVAL } from './compile';
import { saveSwitch } from './link';
import { type Asker, inTurn, type Opened, openTarget, requireRollOut } from './opening';
import { failed, inForceAfter, latest, noteDone, run } from './run';

/** Removing also turns row security off again, which opens rows to roles that we do not manage. */
async function openToChange(
  store: Store,
  actor: Actor,
  metalake: string,
  name: string,
  remove?: boolean,
): Promise<Opened & Asker> {
  const opened = await openTarget(store, actor, metalake, name);
  if (remove) requireAdministrator(actor, "remove a target's access");
  requireRollOut(opened);
  return opened;
}

export interface RolloutRequest {
  readonly name: string;
  readonly dryRun?: boolean;
  readonly remove?: boolean;
  /** That of the preview that was read: it is refused if the access to give is no longer the same. */
  readonly digest?: string;
}

export async function rollOut(store: Store, actor: Actor, metalake: string, asked: RolloutRequest): Promise<Compiled> {
  const { name, dryRun, remove, digest } = asked;
  if (dryRun) return preview(await openTarget(store, actor, metalake, name), remove);
  return inTurn(
    () => openToChange(store, actor, metalake, name, remove),
    async (opened) => {
      const { kind, automatic } = opened.target.settings;
      if (kind === 'trino')
        throw new Refusal('invalid', 'The server cannot write Trino\'s rules. Run "tagwarden rollout" beside Trino.');
      if (!remove && digest !== undefined && digest !== (await digestAt(liveSource(opened), Date.now()))) {
        const moved = `What ${quote(name)} should give has changed since that preview`;
        throw new Refusal('stale', `${moved}, so nothing was rolled out. Look at it again.`);
      }
      if (remove && automatic) await saveSwitch(opened, actor, false);
      return run(opened, { ...latest(opened), cause: 'asked', by: actor.name, remove }, actor);
    },
  );
}

function requireTrino({ name, settings }: StoredTarget): void {
  if (settings.kind !== 'trino') throw new Refusal('invalid', `${quote(name)} is not a Trino target.`);
}

export interface Written extends Pick<Compiled, 'revision' | 'at' | 'digest'> {
  readonly name: string;
  readonly rules: number;
  readonly watching?: boolean;
  readonly dryRun?: boolean;
}

/** The command's word that it has written Trino's rules. Word of older rules than those known changes nothing. */
export function noteWritten(store: Store, actor: Actor, metalake: string, written: Written): Promise<void> {
  const { name, revision, at, digest, rules } = written;
  return inTurn(
    () => openToChange(store, actor, metalake, name, digest === REMOVAL),
    async (opened) => {
      const { target, live } = opened;
      const { inForce } = target.progress;
      requireTrino(target);
      if (revision > live.revision || at > Date.now() + 60_000)
        throw new Refusal('invalid', `The server gave no rules of revision ${revision} at that time.`);
      if (written.dryRun) return;
      if (written.watching) await store.targets.noteWatched(target.id);
      if (digest === REMOVAL) return noteDone(opened, undefined, actor);
      if (inForce && (revision < inForce.revision || (revision === inForce.revision && at < inForce.asOf))) return;
      const job = { ...latest(opened), revision, cause: 'asked', by: actor.name } as const;
      const now = inForceAfter(job, liveSource(opened), { at, digest }, rules);
      if (inForce?.digest !== digest) return noteDone(opened, now, actor);
      await store.targets.note(target.id, { inForce: { ...now, at: inForce.at } });
    },
  );
}

/** The command's word that it could not. It stands until the next word that it could. */
export function noteFailure(
  store: Store,
  actor: Actor,
  metalake: string,
  told: { name: string; message: string; dryRun?: boolean },
): Promise<void> {
  return inTurn(
    () => openToChange(store, actor, metalake, told.name),
    async ({ target }) => {
      requireTrino(target);
      if (!told.dryRun)
        await store.targets.note(target.id, { ...target.progress, failure: failed(told.message, target.progress) });
    },
  );
}

const isError = ({ severity }: Drift): boolean => severity === 'error';

/** Against the current revision, whichever is rolled out. It takes no turn, so that it never holds up an expiry. */
export async function verifyTarget(
  store: Store,
  actor: Actor,
  metalake: string,
  name: string,
): Promise<Verified & Verification> {
  const opened = await openTarget(store, actor, metalake, name);
  const [driver, at] = [await driverFor(opened), Date.now()];
  const { checked, drift: found } = await driver.verify(await intendedFor(driver, liveSource(opened), at));
  const errors = found.filter(isError);
  const drift = [...errors, ...found.filter((each) => !isError(each))];
  const { revision } = opened.live;
  const verified = {
    at,
    by: actor.name,
    revision,
    checked,
    errors: errors.length,
    warnings: drift.length - errors.length,
  };
  await store.targets.noteVerified(opened.target.id, verified, drift.slice(0, LIMITS.keptDrift).map(shown));
  return { ...verified, drift };
}
