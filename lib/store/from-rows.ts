import { append } from '../model/maps';
import { PlainColumns } from '../model/plain-columns';
import { checkFilter, checkMask } from '../model/sql';
import { expressionOf } from '../model/sql/expression';
import type { Expression } from '../model/sql/tree';
import { NO_CHILDREN, registryOf, SYSTEM_ALL } from '../model/state';
import type {
  Assignment,
  Collection,
  Column,
  DataObject,
  Grant,
  Guardrail,
  Id,
  Owner,
  Policy,
  PolicyTest,
  Securable,
  State,
  Subjects,
  SystemPolicy,
} from '../model/state';
import { compact } from '../model/values';
import type { NodeType } from '../model/vocabulary';
import { THE_METALAKE, type LinkTable, type Row, type Table } from './tables';

/** Each in the order of its key. The columns are read once, so their million rows need never be held together. */
export type TableRows = { readonly [T in Table]: T extends 'columns' ? Iterable<Row<T>> : readonly Row<T>[] };

export type OwnFields = Pick<State, 'name' | 'comment' | 'fourEyes' | 'gravitino'>;

type Lists<K, V> = (key: K) => readonly V[];

/** Shared by a million columns that have no tags. */
const EMPTY: readonly never[] = [];

function listsBy<R, K, V>(rows: Iterable<R>, keyOf: (row: R) => K, valueOf: (row: R) => V): Lists<K, V> {
  const lists = new Map<K, V[]>();
  for (const row of rows) append(lists, keyOf(row), valueOf(row));
  // A list that was pushed to keeps room to grow. Its copy does not.
  return (key) => lists.get(key)?.slice() ?? EMPTY;
}

const rowsBy = <R, K>(rows: Iterable<R>, keyOf: (row: R) => K): Lists<K, R> => listsBy(rows, keyOf, (row) => row);

const linksIn = (rows: readonly Row<LinkTable>[]): Lists<Id, Id> =>
  listsBy(
    rows,
    (row) => row.fromId,
    (row) => row.toId,
  );

const toAssignment = (row: Row<'assignments'>): Assignment => ({ tag: row.tagId, values: row.values });

const toOwner = (row: Row<'owners'>): Owner =>
  compact({
    kind: row.userId === undefined ? 'group' : 'user',
    id: (row.userId ?? row.groupId) as Id,
    type: row.type,
    comment: row.comment,
  });

function toGrant({ type, fullName, tagId, policyId, allow, deny, comment }: Row<'grants'>): Grant {
  const id = type === 'TAG' ? (tagId ?? SYSTEM_ALL.id) : policyId;
  return compact({ on: compact({ type, fullName, id }) as Securable, allow, deny, comment }) as Grant;
}

const namedIn = (
  rows: readonly Row<'subjects' | 'guardrail_exceptions'>[],
): Pick<Subjects, 'users' | 'groups' | 'roles'> => ({
  users: rows.flatMap((row) => row.userId ?? []),
  groups: rows.flatMap((row) => row.groupId ?? []),
  roles: rows.flatMap((row) => row.roleId ?? []),
});

function guardrailsFrom(rows: TableRows): Guardrail[] {
  const exceptions = rowsBy(rows.guardrail_exceptions, (row) => row.guardrailPosition);
  return rows.guardrails.map(({ position, name, comment, tagId, value, scope, content }) => {
    const except = { ...(content as Subjects), ...namedIn(exceptions(position)) };
    return compact({ name, comment, tag: tagId ?? SYSTEM_ALL.id, value, except, scope });
  });
}

/** Only a policy's text is stored. Needs `loadSqlParser()`. */
function parsed(rule: SystemPolicy, tagIds: ReadonlyMap<string, Id>): Expression | undefined {
  const mask = 'mask' in rule && typeof rule.mask !== 'string' ? checkMask(rule.mask.expression) : undefined;
  const sql = 'filter' in rule ? checkFilter(rule.filter) : mask;
  if (typeof sql === 'string') throw new Error(sql);
  return sql && expressionOf(sql, (tag) => tagIds.get(tag));
}

function policiesFrom(rows: TableRows): Policy[] {
  const tagIds = new Map(rows.tags.map(({ name, id }) => [name, id]));
  const supersedes = linksIn(rows.supersedes);
  const subjects = rowsBy(rows.subjects, (row) => row.policyId);
  const bindings = listsBy(
    rows.bindings,
    (row) => row.policyId,
    ({ tagId, selector, comment }) => compact({ tag: tagId ?? SYSTEM_ALL.id, selector, comment }),
  );
  return rows.policies.map(({ id, name, comment, type, enabled, scope, validFrom, validUntil, content }) => {
    const rule = content as SystemPolicy;
    const base = { ...rule, id, name, comment, type, enabled, bindings: bindings(id) };
    if (type === 'custom') return compact(base) as Policy;
    const named = (excepted: boolean): object => namedIn(subjects(id).filter((row) => row.excepted === excepted));
    return compact({
      ...base,
      scope,
      validFrom,
      validUntil,
      subjects: { ...rule.subjects, ...named(false) },
      except: { ...rule.except, ...named(true) },
      supersedes: supersedes(id),
      sql: parsed(rule, tagIds),
    }) as Policy;
  });
}

function catalogsFrom(rows: TableRows, owners: Lists<Id, Owner>): State['catalogs'] {
  const collections = linksIn(rows.object_collections);
  const tags = listsBy(rows.assignments, (row) => row.objectId, toAssignment);
  const columnTags = listsBy(rows.column_assignments, (row) => `${row.objectId}.${row.columnPosition}`, toAssignment);
  const withColumnTags = new Set(rows.column_assignments.map((row) => row.objectId));
  const plainColumns = new PlainColumns();
  const toColumn = (row: Row<'columns'>): Column => {
    const { name, dataType, gravitino, comment, originalName, formerNames, engineId } = row;
    const tags = withColumnTags.has(row.objectId) ? columnTags(`${row.objectId}.${row.position}`) : EMPTY;
    const isPlain = tags.length === 0 && (gravitino ?? comment ?? originalName ?? formerNames) === undefined;
    if (isPlain) return plainColumns.get(name, dataType, engineId);
    return compact({ name, dataType, gravitino, comment, originalName, formerNames, engineId, tags });
  };
  const columns = listsBy(rows.columns, (row) => row.objectId, toColumn);
  const children = rowsBy(rows.objects, (row) => row.parentId);

  const toObject = ({ parentId, ...row }: Row<'objects'>): DataObject =>
    compact({
      ...row,
      type: row.type as NodeType,
      tags: tags(row.id),
      owners: owners(row.id),
      in: collections(row.id),
      columns: columns(row.id),
      children: below(row.id),
    });
  const below = (parentId?: Id): DataObject['children'] => {
    const found = children(parentId);
    return found.length === 0 ? NO_CHILDREN : new Map(found.map((row) => [row.fullName, toObject(row)]));
  };
  return below();
}

/** The inverse of `to-rows.ts`. Lists keep their order; maps come in the order of ids. */
export function stateFromRows(metalake: OwnFields & Pick<State, 'nextId'>, rows: TableRows): State {
  const owners = listsBy(rows.owners, (row) => row.ownedId, toOwner);
  const grants = listsBy(rows.grants, (row) => row.roleId, toGrant);
  const userRoles = linksIn(rows.user_roles);
  const groupRoles = linksIn(rows.group_roles);
  const groupUsers = linksIn(rows.group_users);
  const groupGroups = linksIn(rows.group_groups);
  const edges = linksIn(rows.collection_edges);
  return compact({
    ...metalake,
    owners: owners(THE_METALAKE),
    users: registryOf(
      rows.users.map((row) => compact({ ...row, service: row.service || undefined, roles: userRoles(row.id) })),
    ),
    groups: registryOf(
      rows.groups.map((row) =>
        compact({
          ...row,
          synced: row.synced || undefined,
          users: groupUsers(row.id),
          groups: groupGroups(row.id),
          roles: groupRoles(row.id),
        }),
      ),
    ),
    roles: registryOf(rows.roles.map((row) => compact({ ...row, grants: grants(row.id) }))),
    tags: registryOf(
      rows.tags.map(({ anyValue, ...row }) =>
        compact({ ...row, allowedValues: anyValue ? undefined : row.allowedValues }),
      ),
    ),
    collections: registryOf(
      rows.collections.map((row) => compact({ ...row, in: edges(row.id), owners: owners(row.id) }) as Collection),
    ),
    policies: registryOf(policiesFrom(rows)),
    catalogs: catalogsFrom(rows, owners),
    tests: rows.tests.map(({ name, content }) => ({ name, ...(content as Omit<PolicyTest, 'name'>) })),
    guardrails: guardrailsFrom(rows),
  });
}
