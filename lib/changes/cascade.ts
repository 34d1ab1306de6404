/** The cascade of a deletion. Each function returns a thing without its references to what was removed. */
import { ENTITY_KINDS, type EntityKind } from '../model/change';
import { withPrunedOrigins } from '../model/origins';
import type { DataObject, Guardrail, Id, Owner, Role, Subjects } from '../model/state';
import { compact, isEqual, unlessEmpty } from '../model/values';
import type { Entities, Workspace } from './workspace';

/** The entities that were deleted, and the objects that were dropped. */
export type Removed = Pick<Workspace, 'deleted' | 'dropped'>;

/** Returns the same list if nothing in it was removed. */
const without = <T>(list: readonly T[], gone: (item: T) => boolean): readonly T[] =>
  list.some(gone) ? list.filter((item) => !gone(item)) : list;

const living = (ws: Removed, ids: readonly Id[]): readonly Id[] => without(ids, (id) => ws.deleted.has(id));

export const livingOwners = (ws: Removed, owners: readonly Owner[]): readonly Owner[] =>
  without(owners, ({ id }) => ws.deleted.has(id));

const pruneMembers = <T extends Pick<Subjects, 'users' | 'groups' | 'roles'>>(ws: Removed, holder: T): T => ({
  ...holder,
  users: living(ws, holder.users),
  groups: living(ws, holder.groups),
  roles: living(ws, holder.roles),
});

/** An entry that loses its last role, or its last group, takes in nobody. Without that part it would take in more. */
function pruneSubjects(ws: Removed, subjects: Subjects): Subjects {
  const matching = subjects.matching?.flatMap((entry) => {
    const [roles, groups] = [living(ws, entry.roles), living(ws, entry.groups)];
    const isEmptied = (!roles.length && entry.roles.length > 0) || (!groups.length && entry.groups.length > 0);
    return isEmptied ? [] : { ...entry, roles, groups };
  });
  return compact({ ...pruneMembers(ws, subjects), matching: matching && unlessEmpty(matching) });
}

const pruneRole = (ws: Removed, role: Role): Role => ({
  ...role,
  grants: without(role.grants, ({ on }) =>
    'id' in on ? ws.deleted.has(on.id) : 'fullName' in on && ws.dropped.has(on.fullName),
  ),
});

const PRUNE: { [K in EntityKind]: (ws: Removed, entity: Entities[K]) => Entities[K] } = {
  user: (ws, user) => withPrunedOrigins({ ...user, roles: living(ws, user.roles) }),
  group: (ws, group) => withPrunedOrigins(pruneMembers(ws, group)),
  role: pruneRole,
  tag: (_ws, tag) => tag,
  collection: (ws, collection) =>
    withPrunedOrigins({
      ...collection,
      in: living(ws, collection.in),
      owners: livingOwners(ws, collection.owners),
    }),
  policy: (ws, policy) =>
    policy.type === 'custom'
      ? policy
      : {
          ...policy,
          subjects: pruneSubjects(ws, policy.subjects),
          except: pruneSubjects(ws, policy.except),
          supersedes: living(ws, policy.supersedes),
        },
};

export const pruneEntity = <K extends EntityKind>(ws: Removed, kind: K, entity: Entities[K]): Entities[K] =>
  PRUNE[kind](ws, entity);

export const pruneGuardrail = (ws: Removed, guardrail: Guardrail): Guardrail => ({
  ...guardrail,
  except: pruneSubjects(ws, guardrail.except),
});

/** Does not prune the object's children. */
export function pruneObject(ws: Removed, object: DataObject): DataObject {
  const isGone = ({ tag }: { tag: Id }): boolean => ws.deleted.has(tag);
  const columns = object.columns.some(({ tags }) => tags.some(isGone))
    ? object.columns.map((column) => ({ ...column, tags: without(column.tags, isGone) }))
    : object.columns;
  const { reviewed: pairs, ...rest } = object;
  const reviewed = pairs && without(pairs, ({ policy }) => ws.deleted.has(policy));
  const pruned = {
    ...rest,
    ...(reviewed?.length && { reviewed }),
    tags: without(object.tags, isGone),
    owners: livingOwners(ws, object.owners),
    in: living(ws, object.in),
    columns,
  };
  return isEqual(pruned, object) ? object : withPrunedOrigins(pruned);
}

function sweepTable<K extends EntityKind>(ws: Workspace, kind: K): void {
  const table = ws.tables[kind];
  for (const entity of table.registry.byId.values()) table.put(pruneEntity(ws, kind, entity));
}

export function sweepGrantsOnDropped(ws: Workspace): void {
  if (ws.dropped.size > 0) sweepTable(ws, 'role');
  ws.dropped.clear();
}

/** Removes every reference to what was deleted. */
export function sweep(ws: Workspace): void {
  sweepGrantsOnDropped(ws);
  if (ws.deleted.size === 0) return;
  for (const kind of ENTITY_KINDS) sweepTable(ws, kind);
  ws.tree.editAll((object) => pruneObject(ws, object));
  ws.head = { ...ws.head, owners: livingOwners(ws, ws.head.owners) };
  const guardrails = ws.head.guardrails.map((guardrail) => pruneGuardrail(ws, guardrail));
  if (!isEqual(guardrails, ws.head.guardrails)) ws.head = { ...ws.head, guardrails };
  ws.deleted.clear();
}
