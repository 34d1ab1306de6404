/** Who may do what with a target. Linking, changing, removing and unlinking are the server's administrator's alone. */
import { needOn, overseesAll, type Rights } from '../../changes';
import { engineOf } from '../../engine';
import { Refusal } from '../../model/faults';
import { isWithin, normalize } from '../../model/names';
import { notFound } from '../../model/nearest';
import { quote } from '../../model/values';
import { type Actor, requireAdministrator, rightsIn, type Snapshot, type Store, type StoredTarget } from '../../store';

/** A target, and the current revision of its metalake. */
export interface Opened {
  readonly store: Store;
  readonly live: Snapshot;
  readonly target: StoredTarget;
}

/** Reads a target anew. */
export type Open = () => Promise<Opened>;

/** `lost` fires if the target's turn passes to another process. */
export interface InTurn extends Opened {
  readonly lost?: AbortSignal;
}

export interface Asker {
  readonly actor: Actor;
  readonly rights: Rights;
}

const isOperator = ({ user }: Rights, { settings }: StoredTarget): boolean =>
  user !== undefined && settings.operators.includes(user.id);

/** Its statements and its drift tell everyone's access to the whole catalog. */
export const maySee = (rights: Rights, target: StoredTarget): boolean =>
  isOperator(rights, target) || overseesAll(rights, target.settings.mapping.catalog);

export function mayRollOut({ actor, rights }: Asker, target: StoredTarget): boolean {
  const { catalog } = target.settings.mapping;
  const denials = engineOf(rights.state).root.policyIndex.managingDenied.filter((place) => isWithin(place, catalog));
  const manages = (place: string): boolean => rights.has(needOn(rights.state, 'MANAGE_GRANTS', place));
  return actor.isAdministrator || isOperator(rights, target) || [catalog, ...denials].every(manages);
}

export async function openAll(store: Store, actor: Actor, metalake: string): Promise<{ asker: Asker; all: Opened[] }> {
  const live = await store.open(actor, metalake);
  const asker = { actor, rights: rightsIn(actor, live) };
  const targets = (await store.targets.list(live.metalakeId)).filter(
    (target) => actor.isAdministrator || maySee(asker.rights, target),
  );
  return { asker, all: targets.map((target) => ({ store, live, target })) };
}

/** One that the actor may not see is as one that does not exist. */
export async function openTarget(store: Store, actor: Actor, metalake: string, name: string): Promise<Opened & Asker> {
  const { asker, all } = await openAll(store, actor, metalake);
  const opened = all.find(({ target }) => target.name === normalize(name));
  if (opened) return { ...opened, ...asker };
  const known = all.map(({ target }) => target.name);
  const hint =
    actor.isAdministrator || asker.rights.seesEveryone
      ? ''
      : ' You see only the targets that you operate, or on whose catalog you have MANAGE_GRANTS.';
  throw new Refusal('missing', notFound('target', name, known) + hint);
}

function requireRollOut(opened: Opened & Asker): void {
  const { target, live } = opened;
  if (mayRollOut(opened, target)) return;
  const { catalog } = target.settings.mapping;
  const needs = `MANAGE_GRANTS on all of the catalog ${quote(catalog)}, or being one of its operators`;
  const missing = [needOn(live.state, 'MANAGE_GRANTS', catalog)];
  throw new Refusal('forbidden', `To roll out ${quote(target.name)} takes ${needs}.`, { missing });
}

/** Removing also turns row security off again, which opens rows to roles that we do not manage. */
export async function openToChange(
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

/** Runs `work` in the target's turn, on what is current then: so no older revision can follow a newer one. */
export async function inTurn<O extends Opened, T>(
  open: () => Promise<O>,
  work: (opened: O & InTurn) => Promise<T>,
): Promise<T> {
  const { store, target } = await open();
  return store.targets.exclusively(target.metalakeId, target.name, async (lost) => work({ ...(await open()), lost }));
}
