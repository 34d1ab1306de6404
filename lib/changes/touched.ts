import { tagsOfPolicy } from '../engine';
import { ENTITY_KINDS, type Kind } from '../model/change';
import { lineageOf, normalize } from '../model/names';
import type { Assignment, DataObject, Group, Id, Policy, State } from '../model/state';
import { principalsNamed } from '../model/subjects';
import { findObject } from '../model/tree';
import { nameIn, pairingsBetween, registryFor } from './edits';

/** What a thing refers to, each with the way in which it does. */
function referencesOf(thing: unknown): Map<string, Id> {
  const {
    users = [],
    groups = [],
    roles = [],
    owners = [],
    tags = [],
    columns = [],
  } = (thing ?? {}) as Partial<Group & DataObject>;
  const references = new Map<string, Id>();
  const add = (id: Id, how: unknown = ''): void => void references.set(JSON.stringify([id, how]), id);
  const addTags = (assignments: readonly Assignment[], column?: string): void =>
    assignments.forEach(({ tag, values }) => add(tag, [column, values]));
  for (const ids of [users, groups, roles]) if (Array.isArray(ids)) ids.forEach((id: Id) => add(id));
  for (const { id, type } of owners) add(id, type);
  if (Array.isArray(tags)) addTags(tags);
  for (const column of columns) if (column.tags?.length) addTags(column.tags, column.name);

  const policy = thing as Policy | undefined;
  // Any edit of a policy touches the tags that it is bound to or names.
  for (const tag of policy?.bindings ? tagsOfPolicy(policy) : []) add(tag, policy);
  for (const side of policy && 'subjects' in policy ? (['subjects', 'except'] as const) : []) {
    const named = (policy as Exclude<Policy, { type: 'custom' }>)[side];
    for (const id of principalsNamed(named)) add(id, side);
  }
  return references;
}

/** The keys under which the history finds a revision: all that it edited, linked or unlinked. */
export function touchedBetween(before: State, after: State): string[] {
  const keys = new Set<string>();
  const ids = new Set<Id>();
  for (const { kind, old, now } of pairingsBetween(before, after)) {
    const thing = now ?? old;
    if (kind === 'object') {
      for (const name of new Set([nameIn(old ?? now), nameIn(thing)])) {
        keys.add(`object:${name}`);
        for (const above of lineageOf(name).slice(0, -1)) keys.add(`below:${above}`);
      }
    } else ids.add((thing as { id: Id }).id);
    const [was, is] = [referencesOf(old), referencesOf(now)];
    for (const [how, id] of [...was, ...is]) if (was.has(how) !== is.has(how)) ids.add(id);
  }
  for (const id of ids) {
    for (const kind of ENTITY_KINDS) {
      for (const entity of [before, after].flatMap((state) => registryFor(state, kind).byId.get(id) ?? []))
        keys.add(`#${id}`).add(`${kind}:${entity.name}`);
    }
  }
  return [...keys];
}

/** The keys of the revisions that concern a thing: under any earlier name too, and for an object, above and below it. */
export function keysFor(state: State, kind: Kind, name: string): string[] {
  if (kind === 'object') {
    const names = lineageOf(name);
    const own = [...names, ...(findObject(state, name)?.object.formerNames ?? [])].map((each) => `object:${each}`);
    return [...own, ...names.slice(-1).map((last) => `below:${last}`)];
  }
  const entity = registryFor(state, kind).byName.get(normalize(name));
  return [`${kind}:${normalize(name)}`, ...(entity ? [`#${entity.id}`] : [])];
}
