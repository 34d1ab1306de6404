/** Who-can and what-can as lists of names, in pages that a cursor ties together. */
import { engineOf, whatCan, type WhatQuery, whoCan } from '../../engine';
import { ApiRefusal } from '../../model/api-refusal';
import { timed } from '../../model/definitions';
import { LIMITS } from '../../model/limits';
import { objectNotFound } from '../../model/lookup';
import { remember } from '../../model/maps';
import { notFound } from '../../model/nearest';
import type { State } from '../../model/state';
import type { Action } from '../../model/vocabulary';
import { type PageFields, type PageQuery, Pager } from '../cursors/pager';
import type { Requester } from '../requester';
import { requireWhatCan, requireWhoCan } from './visibility';

type Asking<Fields> = PageQuery & Fields & { readonly action?: Action; readonly at?: string };

/** The engine would refuse these too, but not with the exceptions that Gravitino's clients know. */
function requireKnown(state: State, { user, object }: { user?: string; object?: string }): void {
  if (user !== undefined && !state.users.byName.has(user))
    throw new ApiRefusal('NoSuchUser', notFound('user', user, []));
  if (object !== undefined && !engineOf(state).locate(object)) {
    throw new ApiRefusal('NoSuchMetadataObject', objectNotFound(state, object));
  }
}

export async function listUsers(
  requester: Requester,
  { limit = LIMITS.usualPageNames, cursor, ...asked }: Asking<{ object: string }>,
): Promise<PageFields & { users: string[] }> {
  const { rights, actor } = requester;
  requireWhoCan(rights, asked.object);
  const pager = new Pager(requester, ['users', asked], cursor);
  const state = await pager.state();
  requireKnown(state, asked);
  const query = timed(asked, pager.position.started);
  const allowed = (activeRoles?: readonly string[]): string[] => whoCan(state, { ...query, activeRoles }).names();
  // A caller who has narrowed their active roles is listed only if those roles allow it too.
  const me = actor.activeRoles && rights.user && state.users.byId.get(rights.user.id)?.name;
  const all = allowed().filter((user) => user !== me || allowed(actor.activeRoles).includes(user));
  const { items, ...page } = pager.cut(all, limit);
  return { users: items, ...page };
}

const KEPT_LISTS = 8;
const lists = new WeakMap<State, Map<string, string[]>>();

/** The latest few answers are kept, so that each page does not walk the whole tree again. */
function rememberedWhatCan(state: State, query: WhatQuery): string[] {
  const kept = remember(lists, state, () => new Map<string, string[]>());
  const names = remember(kept, JSON.stringify(query), () => whatCan(state, query));
  for (const oldest of [...kept.keys()].slice(0, -KEPT_LISTS)) kept.delete(oldest);
  return names;
}

export async function listObjects(
  requester: Requester,
  { limit = LIMITS.usualPageNames, cursor, ...asked }: Asking<{ user: string; under?: string }>,
): Promise<PageFields & { objects: string[]; partial: boolean }> {
  const { rights } = requester;
  const pager = new Pager(requester, ['objects', asked], cursor);
  const state = await pager.state();
  const { shows, partial } = requireWhatCan(rights, state, asked, rights.state);
  requireKnown(state, { user: asked.user, object: asked.under });
  const all = rememberedWhatCan(state, requester.narrowed(timed(asked, pager.position.started), state));
  const { items, ...page } = pager.cut(partial ? all.filter(shows) : all, limit);
  return { objects: items, partial, ...page };
}
