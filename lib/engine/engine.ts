import { normalize } from '../model/names';
import type { DataObject, Id, State } from '../model/state';
import { findObject, type Found } from '../model/tree';
import type { Crowd } from './party';
import { People } from './people';
import type { Person } from './person';
import { Rulebook } from './rulebook';
import { Place, type Site } from './site';
import { append, IdentityCache, remember } from './support';

export interface Located extends Found {
  /** The site of `object`: for a column, of its leaf. */
  readonly site: Site;
}

/** All that deciding needs of an object or column. */
export type Target = Omit<Located, 'path'>;

/** Objects that share one site: a catalog, a schema, or some leaves of one schema. */
export interface Cohort {
  readonly site: Site;
  readonly objects: readonly DataObject[];
}

const engines = new WeakMap<State, Engine>();
const peoples = new IdentityCache<People>();
const roots = new IdentityCache<Place>();

/** The engine of a state. It works lazily, and reuses what it can from the states that share structure with this one. */
export const engineOf = (state: State): Engine => remember(engines, state, () => new Engine(state));

export class Engine {
  readonly people: People;
  readonly root: Place;
  private readonly schemas = new Map<string, Located>();

  constructor(readonly state: State) {
    const { users, groups, policies, roles, collections, owners } = state;
    this.people = peoples.get([users, groups], () => new People(users, groups));
    this.root = roots.get([policies, roles, collections, owners], () => new Place(new Rulebook(state)));
  }

  locate(fullName: string): Located | undefined {
    // Most requests name a leaf canonically, in a schema that was asked about before.
    const schema = this.schemas.get(fullName.slice(0, fullName.lastIndexOf('.')));
    const leaf = schema?.object.children.get(fullName);
    if (schema && leaf) return { path: [...schema.path, leaf], object: leaf, site: schema.site.child(leaf) };

    const found = findObject(this.state, fullName);
    if (!found) return undefined;
    let located: Located | undefined;
    for (const object of found.path) {
      located = { path: [...(located?.path ?? []), object], object, site: (located?.site ?? this.root).child(object) };
      if (object.type === 'SCHEMA') this.schemas.set(object.fullName, located);
    }
    return located && { ...located, column: found.column };
  }

  person(name: string, activeRoles?: readonly string[]): Person | undefined {
    const { users } = this.state;
    const user = users.byName.get(name) ?? users.byName.get(normalize(name));
    const person = user && this.people.person(user);
    return activeRoles ? person?.activating(this.roleIds(activeRoles)) : person;
  }

  everyone(activeRoles?: readonly string[]): Crowd {
    return activeRoles ? this.people.activating(this.roleIds(activeRoles)) : this.people;
  }

  /** Every object, or one object and all below it. */
  *cohorts(under?: Located): Generator<Cohort> {
    if (under) yield { site: under.site, objects: [under.object] };
    yield* cohortsBelow(under?.site ?? this.root, under?.object.children ?? this.state.catalogs);
  }

  /** A role that does not exist is held by nobody, so naming it counts for nothing. */
  private roleIds(names: readonly string[]): Id[] {
    return names.flatMap((name) => this.state.roles.byName.get(normalize(name))?.id ?? []);
  }
}

/** Groups some children of a place by their site. */
export function bySite(place: Place, children: Iterable<DataObject>): Map<Site, DataObject[]> {
  const groups = new Map<Site, DataObject[]>();
  for (const object of children) append(groups, place.child(object), object);
  return groups;
}

function* cohortsBelow(place: Place, children: ReadonlyMap<string, DataObject>): Generator<Cohort> {
  for (const [site, objects] of bySite(place, children.values())) {
    yield { site, objects };
    for (const object of objects) if (object.children.size > 0) yield* cohortsBelow(site, object.children);
  }
}
