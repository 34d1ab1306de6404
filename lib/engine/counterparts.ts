/** What became of a user, a leaf or a column through a write, which may have renamed it. */
import { editedIn, type Versions } from '../model/edited';
import { IdentityCache } from '../model/maps';
import { columnVersions, Renames } from '../model/renames';
import {
  type AccessRequest,
  type Column,
  type DataObject,
  type Registry,
  registryOf,
  type State,
  type User,
} from '../model/state';
import { engineOf, type Located } from './engine';

const known = new IdentityCache<Renames>();

/** Every part of a review needs the renames, so they are cached. */
export const renamesBetween = (before: State, after: State): Renames =>
  known.get([before.catalogs, after.catalogs], () => Renames.between(before, after));

/** A leaf as it was before a change. */
export interface Former extends Located {
  /** The column that became this one of the leaf after the change. */
  columnBefore(column: Column): Column | undefined;
}

/** What a leaf of the state after was in the state before: the one that was renamed to it, or else that of its name. */
export function formerSelf(before: State, after: State, { fullName, columns }: DataObject): Former | undefined {
  const renames = renamesBetween(before, after);
  const name = renames.formerName(fullName) ?? (renames.leaves.has(fullName) ? undefined : fullName);
  const old = name === undefined ? undefined : engineOf(before).locate(name);
  if (!old) return undefined;
  if (old.object.columns === columns) return { ...old, columnBefore: (column) => column };
  const versions = columnVersions(old.object.columns, columns, renames.columnsOf(old.object.fullName));
  const formerColumns = new Map(versions.map((each) => [each.now, each.old]));
  return { ...old, columnBefore: (column) => formerColumns.get(column) };
}

/** Translates a request about `after` into the names of `before`. One state must be made from the other. */
export function requestBefore<R extends Pick<AccessRequest, 'user' | 'object'>>(
  before: State,
  after: State,
  request: R,
): R {
  const id = withLaterUserNames(before, after).users.byName.get(request.user)?.id;
  const user = (id === undefined ? undefined : before.users.byId.get(id)?.name) ?? request.user;
  return { ...request, user, object: renamesBetween(after, before).follow(request.object) };
}

export const withUserNames = ({ byId }: Registry<User>, nameOf: (user: User) => string): Registry<User> =>
  registryOf(
    Array.from(byId.values(), (user) => (nameOf(user) === user.name ? user : { ...user, name: nameOf(user) })),
  );

const realigned = new IdentityCache<State>();

/**
 * The state before, with its users under the names that they have after, so that a plan can match them by name. One state
 * must be made from the other. If a renamed user takes the name of a deleted one, it cannot be done, and all keep theirs.
 */
export function withLaterUserNames(before: State, after: State): State {
  const isRenamed = ({ old, now }: Versions<User>): boolean => !!old && !!now && old.name !== now.name;
  if (!editedIn(before.users, after.users).some(isRenamed)) return before;
  return realigned.get([before, after.users], () => {
    const users = withUserNames(before.users, ({ id, name }) => after.users.byId.get(id)?.name ?? name);
    return users.byName.size === users.byId.size ? { ...before, users } : before;
  });
}
