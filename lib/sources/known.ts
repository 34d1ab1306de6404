import { nameOf, type State } from '../model/state';
import { remember } from '../model/maps';
import { formatName, parseName } from '../model/names';
import { claimsOf, idsAmong } from '../model/origins';
import { attributesNamed } from '../model/subjects';
import { findObject, walk } from '../model/tree';
import { isLeafType } from '../model/vocabulary';
import { leafName, leafOf } from './datahub/urn';
import type { Known, ObjectPath } from './inventory';

/** Where earlier imports put the objects with these ids. An id that two objects have tells nothing. */
export function locatedIn(state: State): Map<string, ObjectPath> {
  const located = new Map<string, ObjectPath>();
  const shared = new Set<string>();
  for (const { fullName, origins } of walk(state.catalogs)) {
    for (const { ref: id } of origins ? idsAmong(claimsOf(origins)) : []) {
      if (located.has(id)) shared.add(id);
      located.set(id, parseName(fullName) as ObjectPath);
    }
  }
  for (const id of shared) located.delete(id);
  return located;
}

/** The leaf that an urn names by itself, which another source may have made. */
function leafNamed(state: State, key: string): ObjectPath | undefined {
  const urn = leafOf(key);
  const path = urn && leafName(urn);
  return path && findObject(state, formatName(path)) ? path : undefined;
}

/** Each attribute that a policy names or someone has, with the values that policies' conditions list. */
export function attributesIn({ policies, users, groups }: State): Map<string, Set<string>> {
  const known = new Map<string, Set<string>>();
  const add = (name: string): Set<string> => remember(known, name, () => new Set());
  for (const { name, values = [] } of [...policies.byId.values()].flatMap(attributesNamed)) {
    const listed = add(name);
    for (const value of values) listed.add(value);
  }
  for (const { attributes = [] } of [...users.byId.values(), ...groups.byId.values()])
    for (const { name } of attributes) add(name);
  return known;
}

export const knownIn = (state: State, located: ReadonlyMap<string, ObjectPath>): Known => ({
  locate: (key) => located.get(key) ?? leafNamed(state, key),
  attributes: [...attributesIn(state).keys()],
  *tags() {
    for (const { type, fullName, tags } of walk(state.catalogs)) {
      for (const { tag, values } of tags) {
        const name = nameOf(state.tags, tag);
        for (const value of values.length > 0 ? values : [undefined])
          yield { name, value, fullName, isInherited: !isLeafType(type) };
      }
    }
  },
});
