import type { Kind } from '../model/change';
import { objectNotFound } from '../model/lookup';
import { columnName, isWithin, normalize } from '../model/names';
import { Refusal } from '../model/faults';
import { InputNode } from '../model/input-node';
import { refersTo } from '../model/sql/expression';
import { SYSTEM_ALL, type Entity, type Id, type Registry, type State, type Subjects } from '../model/state';
import { principalsNamed } from '../model/subjects';
import { findObject, walk } from '../model/tree';
import { policiesUsingTag } from './resolve/bindings';
import { guardrailsOnTag } from './resolve/guardrails';
import { carries } from './resolve/locks';
import { Workspace } from './workspace';

export interface Dependent {
  readonly kind: Kind | 'metalake' | 'guardrail';
  /** For an object or a column, its full name. */
  readonly name: string;
  /** What deleting does to it, to follow its name: "loses this member". */
  readonly phrase: string;
  /** Whether it keeps the thing from being deleted. */
  readonly blocking: boolean;
}

const dependent = (kind: Dependent['kind'], name: string, phrase: string, blocking = false): Dependent => ({
  kind,
  name,
  phrase,
  blocking,
});

/** What deleting this thing would change or remove, and what blocks it. Throws a Refusal if it does not exist. */
export function dependents(state: State, kind: Kind, name: string): Dependent[] {
  if (kind === 'object') return [...ofObject(state, name)];
  const node = new InputNode();
  const entity = new Workspace(state).find(kind, normalize(name), node, 'missing');
  node.refuseIfFaulty();
  return entity
    ? [...ofEntity(state, entity.id)].filter((other) => other.kind !== kind || other.name !== entity.name)
    : [];
}

const all = <T extends Entity>(registry: Registry<T>): Iterable<T> => registry.byId.values();

/** Ids are unique across kinds, so one search serves them all. */
function* ofEntity(state: State, id: Id): Generator<Dependent> {
  const names = (subjects: Subjects): boolean => principalsNamed(subjects).includes(id);
  const owns = ({ owners }: Pick<State, 'owners'>): boolean => owners.some((owner) => owner.id === id);

  for (const { name } of policiesUsingTag(state, id))
    yield dependent('policy', name, 'is bound to this tag or names it', true);
  for (const policy of all(state.policies)) {
    if (policy.type === 'custom') continue;
    if (names(policy.subjects)) yield dependent('policy', policy.name, 'loses it as a subject');
    if (names(policy.except)) yield dependent('policy', policy.name, 'loses it as an exception');
    if (policy.supersedes.includes(id)) yield dependent('policy', policy.name, 'no longer supersedes it');
  }
  for (const { name } of guardrailsOnTag(state, id)) yield dependent('guardrail', name, 'names this tag', true);
  for (const { name, except } of state.guardrails) {
    if (names(except)) yield dependent('guardrail', name, 'loses it as an exception');
  }
  const own = state.policies.byId.get(id);
  for (const other of all(state.policies)) {
    if (own && own.type !== 'custom' && own.supersedes.includes(other.id))
      yield dependent('policy', other.name, 'is no longer set aside by it');
  }
  if (owns(state)) yield dependent('metalake', state.name, 'loses this owner');
  const members = new Set([...(state.groups.byId.get(id)?.users ?? []), ...(state.groups.byId.get(id)?.groups ?? [])]);
  for (const group of all(state.groups)) {
    if (group.users.includes(id) || group.groups.includes(id))
      yield dependent('group', group.name, 'loses this member');
    if (group.roles.includes(id)) yield dependent('group', group.name, 'loses this role');
    if (members.has(group.id)) yield dependent('group', group.name, 'leaves this group');
  }
  for (const user of all(state.users)) {
    if (user.roles.includes(id)) yield dependent('user', user.name, 'loses this role');
    if (members.has(user.id)) yield dependent('user', user.name, 'leaves this group');
  }
  for (const role of all(state.roles)) {
    if (role.grants.some(({ on }) => 'id' in on && on.id === id))
      yield dependent('role', role.name, 'loses its grant on it');
  }
  for (const collection of all(state.collections)) {
    if (owns(collection)) yield dependent('collection', collection.name, 'loses this owner');
    if (collection.in.includes(id)) yield dependent('collection', collection.name, 'leaves this collection');
  }
  for (const object of walk(state.catalogs)) {
    if (owns(object)) yield dependent('object', object.fullName, 'loses this owner');
    if (object.in.includes(id)) yield dependent('object', object.fullName, 'leaves this collection');
    if (carries(object, id)) yield dependent('object', object.fullName, 'loses this tag');
    for (const column of object.columns) {
      if (carries(column, id)) yield dependent('object', columnName(object.fullName, column.name), 'loses this tag');
    }
  }
}

function* ofObject(state: State, name: string): Generator<Dependent> {
  const found = findObject(state, name);
  if (!found) throw new Refusal('missing', objectNotFound(state, name));
  const { object, column, path } = found;
  for (const policy of all(state.policies)) {
    if (policy.type === 'custom') continue;
    if (!column && policy.scope !== undefined && isWithin(policy.scope, object.fullName)) {
      yield dependent('policy', policy.name, `keeps its scope ${policy.scope}, where nothing will be`);
    }
    if (!column || policy.type !== 'system_row_filter' || !isWithin(object.fullName, policy.scope ?? object.fullName))
      continue;
    const bound = policy.bindings.some(
      ({ tag }) => tag === SYSTEM_ALL.id || path.some((holder) => carries(holder, tag)),
    );
    const { columns, tags } = policy.sql;
    const named = columns.some((ref) => refersTo(ref, column)) || tags.some(({ id }) => carries(column, id));
    if (bound && named)
      yield dependent('policy', policy.name, 'filters on this column, so the reads that it covers will be denied');
  }
  if (column) return;
  for (const { name, scope } of state.guardrails) {
    if (scope !== undefined && isWithin(scope, object.fullName))
      yield dependent('guardrail', name, `keeps its scope ${scope}, where nothing will be`);
  }
  for (const role of all(state.roles)) {
    for (const { on } of role.grants) {
      if ('fullName' in on && isWithin(on.fullName, object.fullName))
        yield dependent('role', role.name, `loses its grant on ${on.fullName}`);
    }
  }
  for (const { fullName } of walk(object.children)) yield dependent('object', fullName, 'leaves the catalog with it');
}
