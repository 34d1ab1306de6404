/** What a target may give without a new rollout: the access of its last rollout, less all that was revoked since. */
import { runInSlices } from '../../changes/slices';
import { isRefusal } from '../../model/faults';
import { digestOf } from '../../targets/digest';
import type { Granted } from '../../targets/granted';
import { advanced, narrowed, type Narrowed } from '../../targets/narrowing';
import type { Opened } from './opening';
import { type Approved, approvedAt } from './progress';
import { accessAt, digestAt, grantedAt, latest, liveSource, pastSource } from './source';

interface Given {
  readonly granted: Granted;
  readonly approved: Approved;
}

/** An earlier version stored only the revision that it rolled out, and the moment to which it held it. */
async function givenByHistory(opened: Opened): Promise<Given | undefined> {
  const { inForce } = opened.target.progress;
  if (!inForce) return undefined;
  const [source, at] = [await pastSource(opened, inForce), inForce.heldAt ?? inForce.asOf];
  return { granted: await grantedAt(source, at), approved: approvedAt(inForce, source, at, inForce.digest) };
}

/** What the engine was last given, or is owed. */
export async function givenTo(opened: Opened): Promise<Given | undefined> {
  const { store, target } = opened;
  const { approved, owed } = target.progress;
  const granted = approved && (await store.targets.large<Granted>(target.id, 'granted'));
  if (!approved || !granted) return givenByHistory(opened);
  return { approved, granted: owed ? granted : { ...granted, revoked: [] } };
}

/** A rollout that was cut short may have taken effect, so it counts as made. */
async function givenOrBegun(opened: Opened, now: number): Promise<Given | undefined> {
  const { begun } = opened.target.progress;
  if (!begun || begun.cause === 'time') return givenTo(opened);
  const source = await pastSource(opened, begun);
  return { granted: await grantedAt(source, now), approved: approvedAt(begun, source, now, '') };
}

export interface Allowed extends Narrowed {
  readonly approved: Approved;
}

/** The dates of the revision that was rolled out were approved with it, so what they give does not wait. */
async function acrossDate(opened: Opened, { granted, approved }: Given, now: number): Promise<Allowed> {
  const access = await accessAt(await liveSource(opened), now);
  const source = await pastSource(opened, approved).catch((error: unknown) => {
    if (!isRefusal(error) || error.kind !== 'missing') throw error;
  });
  // Without the history, revocations must still go out.
  if (!source)
    return { ...(await runInSlices(narrowed(granted, access))), approved: { ...approved, dueAt: undefined } };
  const [before, after] = [await grantedAt(source, approved.asOf), await grantedAt(source, now)];
  return {
    ...(await runInSlices(advanced(granted, access, before, after))),
    approved: approvedAt(approved, source, now, ''),
  };
}

/** For a target that the server applies. Nothing, if the target is not rolled out and its switch is off. */
export async function allowedNow(opened: Opened, now: number): Promise<Allowed | undefined> {
  const source = await liveSource(opened);
  const given = await givenOrBegun(opened, now);
  const { automatic } = opened.target.settings;
  if (!given && !automatic) return undefined;
  const [access, digest] = [await accessAt(source, now), await digestAt(source, now)];
  if (automatic || !given) {
    const losses = given ? (await runInSlices(narrowed(given.granted, access))).losses : [];
    return { access, gains: [], losses, approved: approvedAt(latest(opened), source, now, digest) };
  }
  const least =
    (given.approved.dueAt ?? Infinity) <= now
      ? await acrossDate(opened, given, now)
      : { ...(await runInSlices(narrowed(given.granted, access))), approved: given.approved };
  const held = least.gains.length > 0 ? await runInSlices(digestOf(least.access)) : digest;
  return { ...least, approved: { ...least.approved, digest: held } };
}

export type Waiting = Pick<Narrowed, 'gains' | 'losses'>;

const waiting = new Map<number, { readonly key: string; readonly found: Promise<Waiting> }>();
const NONE: Waiting = { gains: [], losses: [] };

/** How the simulator differs from what has reached the engine. The last answer is kept, as every screen asks. */
export async function waitingOn(opened: Opened, now: number): Promise<Waiting> {
  const { id, progress } = opened.target;
  const { inForce, approved, owed } = progress;
  const source = await liveSource(opened);
  const digest = await digestAt(source, now);
  if (!inForce || (inForce.digest === digest && !owed)) return NONE;
  const key = JSON.stringify([digest, inForce.digest, approved?.digest, owed?.since]);
  const last = waiting.get(id);
  if (last?.key === key) return last.found;
  const compare = async (): Promise<Waiting> => {
    const given = await givenTo(opened);
    const { gains, losses } = given ? await runInSlices(narrowed(given.granted, await accessAt(source, now))) : NONE;
    return { gains, losses };
  };
  const found = compare();
  waiting.set(id, { key, found });
  found.catch(() => waiting.delete(id));
  return found;
}
