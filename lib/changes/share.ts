import { type Objects, registryOf, type DataObject, type Entity, type Registry, type State } from '../model/state';
import { isEqual } from '../model/values';

const kept = <T>(before: T | undefined, after: T): T =>
  before !== undefined && isEqual(before, after) ? before : after;

function shareRegistry<T extends Entity>(before: Registry<T>, after: Registry<T>): Registry<T> {
  if (before === after) return before;
  const entities = Array.from(after.byId.values(), (entity) => kept(before.byId.get(entity.id), entity));
  const same =
    entities.length === before.byId.size && entities.every((entity) => before.byId.get(entity.id) === entity);
  return same ? before : registryOf(entities);
}

function shareObjects(before: Objects, after: Objects): Objects {
  if (before.size === 0 && after.size === 0) return before;
  if (before === after || before.size === 0) return after;
  const shared = new Map<string, DataObject>();
  let same = before.size === after.size;
  for (const [name, object] of after) {
    const old = before.get(name);
    const children = old ? shareObjects(old.children, object.children) : object.children;
    const next = kept(old, children === object.children ? object : { ...object, children });
    shared.set(name, next);
    same &&= next === old;
  }
  return same ? before : shared;
}

/** `after`, with each part that equals its counterpart in `before` replaced by that counterpart. Returns `before` if all do. */
export function share(before: State, after: State): State {
  const shared: State = {
    ...after,
    owners: kept(before.owners, after.owners),
    users: shareRegistry(before.users, after.users),
    groups: shareRegistry(before.groups, after.groups),
    roles: shareRegistry(before.roles, after.roles),
    tags: shareRegistry(before.tags, after.tags),
    collections: shareRegistry(before.collections, after.collections),
    policies: shareRegistry(before.policies, after.policies),
    catalogs: shareObjects(before.catalogs, after.catalogs),
    tests: kept(before.tests, after.tests),
    guardrails: kept(before.guardrails, after.guardrails),
  };
  return kept(before, shared);
}
