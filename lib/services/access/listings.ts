/** The allowed users and objects of who-can and what-can, in pages that a cursor ties together. */
import { ApiRefusal } from '../../model/api-refusal';
import { timed } from '../../model/definitions';
import { isRefusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { notFound } from '../../model/nearest';
import type { State } from '../../model/state';
import type { Action } from '../../model/vocabulary';
import { type PageFields, type PageQuery, Pager } from '../cursors/pager';
import type { Requester } from '../requester';
import { askWhatCan, askWhoCan } from './queries';

type Asking<Fields> = PageQuery & Fields & { readonly action?: Action; readonly at?: string };

/** Gives a missing name the exception that Gravitino's clients know, which offers nobody the nearest user's name. */
const withException =
  (state: State, user?: string) =>
  (error: unknown): never => {
    if (!isRefusal(error) || error.kind !== 'missing') throw error;
    if (user === undefined || state.users.byName.has(user)) throw new ApiRefusal('NoSuchMetadataObject', error.faults);
    throw new ApiRefusal('NoSuchUser', notFound('user', user, []));
  };

export async function listUsers(
  requester: Requester,
  { limit = LIMITS.usualPageNames, cursor, ...asked }: Asking<{ object: string }>,
): Promise<PageFields & { users: string[] }> {
  const { rights, actor } = requester;
  const pager = new Pager(requester, ['users', asked], cursor);
  const state = await pager.state();
  const allowed = async (activeRoles?: readonly string[]): Promise<readonly string[]> =>
    askWhoCan(rights, state, { ...timed(asked, pager.position.started), activeRoles }, rights.state).allowed();
  let users = await allowed().catch(withException(state));
  // A caller who has narrowed their active roles is listed only if those roles allow it too.
  const me = actor.activeRoles && rights.user && state.users.byId.get(rights.user.id)?.name;
  if (me && !(await allowed(actor.activeRoles)).includes(me)) users = users.filter((user) => user !== me);
  const { items, ...page } = pager.cut(users, limit);
  return { users: items, ...page };
}

export async function listObjects(
  requester: Requester,
  { limit = LIMITS.usualPageNames, cursor, ...asked }: Asking<{ user: string; under?: string }>,
): Promise<PageFields & { objects: string[]; partial: boolean }> {
  const { rights } = requester;
  const pager = new Pager(requester, ['objects', asked], cursor);
  const state = await pager.state();
  const query = requester.narrowed(timed(asked, pager.position.started), state);
  const { answer, partial } = await askWhatCan(rights, state, query, rights.state).catch(
    withException(state, asked.user),
  );
  const { items, ...page } = pager.cut(await answer.allowed(), limit);
  return { objects: items, partial, ...page };
}
