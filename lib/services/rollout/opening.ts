/** Who may do what with a target. Linking, changing, removing and unlinking are the server's administrator's alone. */
import { needOn, overseesAll, type Rights } from '../../changes';
import { engineOf } from '../../engine';
import { Refusal } from '../../model/faults';
import { isWithin, normalize } from '../../model/names';
import { notFound } from '../../model/nearest';
import { quote } from '../../model/values';
import { requireAdministrator, type Snapshot, type Store, type StoredTarget } from '../../store';
import { byName } from '../paging';
import type { Requester } from '../requester';

/** A target, and the current revision of its metalake. */
export interface Opened {
  readonly store: Store;
  readonly live: Snapshot;
  readonly target: StoredTarget;
}

/** Reads a target anew, and checks its caller at the revision that is current then. */
export type Open = () => Promise<Opened>;

/** `lost` fires if the target's turn passes to another process. */
export interface InTurn extends Opened {
  readonly lost?: AbortSignal;
}

const isOperator = ({ user, inviter }: Rights, target: StoredTarget): boolean =>
  user !== undefined &&
  target.settings.operators.includes(user.id) &&
  (!inviter || inviter.isOwner || isOperator(inviter, target));

/** Its statements and its drift tell everyone's access to the whole catalog. */
export const maySee = (rights: Rights, target: StoredTarget): boolean =>
  isOperator(rights, target) || overseesAll(rights, target.settings.mapping.catalog);

export function mayRollOut({ actor, rights }: Requester, target: StoredTarget): boolean {
  const { catalog } = target.settings.mapping;
  const denials = engineOf(rights.state).root.policyIndex.managingDenied.filter((place) => isWithin(place, catalog));
  const manages = (place: string): boolean => rights.has(needOn(rights.state, 'MANAGE_GRANTS', place));
  return actor.isAdministrator || isOperator(rights, target) || [catalog, ...denials].every(manages);
}

/** The administrator sees every target, even without a user in the metalake. */
export const seesTarget = ({ actor, rights }: Requester, target: StoredTarget): boolean =>
  actor.isAdministrator || maySee(rights, target);

/** Every target, by name. This does no authorization. */
export async function allTargets({ store, live }: Requester): Promise<Opened[]> {
  const targets = await store.targets.list(live.metalakeId);
  return targets.sort(byName).map((target) => ({ store, live, target }));
}

export const visibleTargets = async (requester: Requester): Promise<Opened[]> =>
  (await allTargets(requester)).filter(({ target }) => seesTarget(requester, target));

/** A target that the requester may not see is refused as one that does not exist. */
export async function openTarget(requester: Requester, name: string): Promise<Opened> {
  const all = await visibleTargets(requester);
  const opened = all.find(({ target }) => target.name === normalize(name));
  if (opened) return opened;
  const known = all.map(({ target }) => target.name);
  const hint =
    requester.actor.isAdministrator || requester.rights.seesEveryone
      ? ''
      : ' You see only the targets that you operate, or on whose catalog you may manage access.';
  throw new Refusal('missing', notFound('target', name, known) + hint);
}

/** Removing also turns row security off again, which opens rows to roles that we do not manage. */
export async function openToChange(asker: Requester, name: string, remove?: boolean): Promise<Opened> {
  const requester = await asker.reopen();
  const opened = await openTarget(requester, name);
  const { target } = opened;
  if (remove) requireAdministrator(requester.actor, "remove a target's access");
  if (mayRollOut(requester, target)) return opened;
  const { catalog } = target.settings.mapping;
  const needs = `MANAGE_GRANTS on all of the catalog ${quote(catalog)}, or being one of its operators`;
  const missing = [needOn(requester.state, 'MANAGE_GRANTS', catalog)];
  throw new Refusal('forbidden', `To roll out ${quote(target.name)} takes ${needs}.`, { missing });
}

/** Runs `work` in the target's turn, on what is current then: so no older revision can follow a newer one. */
export async function inTurn<T>(open: Open, work: (opened: InTurn) => Promise<T>): Promise<T> {
  const { store, target } = await open();
  return store.targets.exclusively(target.metalakeId, target.name, async (lost) => work({ ...(await open()), lost }));
}
