import { IdentityCache, remember } from '../model/maps';
import { normalize } from '../model/names';
import type { DataObject, Id, State } from '../model/state';
import { findObject, type Found } from '../model/tree';
import { isLeafType } from '../model/vocabulary';
import type { RuledColumn } from './check';
import type { Cohort } from './cohort';
import type { Source } from './lineage/sources';
import type { Crowd } from './party';
import { People } from './people';
import type { Person } from './person';
import { Rulebook } from './rulebook';
import { Place, type Site } from './site';

export interface Located extends Found {
  /** That of the state in which it was found. */
  readonly engine: Engine;
  /** The site of `object`: for a column, of its leaf. */
  readonly site: Site;
  /** Where `check` keeps the columns that it must look at. */
  ruled?: readonly RuledColumn[];
}

/** All that deciding needs of an object or column. */
export type Target = Omit<Located, 'engine' | 'path' | 'ruled'>;

export type { Cohort };

const engines = new WeakMap<State, Engine>();
const peoples = new IdentityCache<People>();
const roots = new IdentityCache<Place>();

/** The engine of a state. It works lazily, and reuses what it can from the states that share structure with this one. */
export const engineOf = (state: State): Engine => remember(engines, state, () => new Engine(state));

export class Engine {
  readonly people: People;
  readonly root: Place;
  /** Where `sourcesOf` keeps its answers. */
  readonly sources = new WeakMap<DataObject, readonly Source[]>();
  /** By canonical name, and no columns: no more than there are objects, whatever is asked. */
  private readonly located = new Map<string, Located>();

  constructor(readonly state: State) {
    const { users, groups, policies, roles, collections, owners } = state;
    this.people = peoples.get([users, groups], () => new People(users, groups));
    this.root = roots.get([policies, roles, collections, owners], () => new Place(new Rulebook(state)));
  }

  locate(fullName: string): Located | undefined {
    return this.located.get(fullName) ?? this.search(fullName);
  }

  person(name: string, activeRoles?: readonly string[]): Person | undefined {
    const person = this.people.named(name) ?? this.people.named(normalize(name));
    return activeRoles ? person?.activating(this.roleIds(activeRoles)) : person;
  }

  everyone(activeRoles?: readonly string[]): Crowd {
    return activeRoles ? this.people.activating(this.roleIds(activeRoles)) : this.people;
  }

  /** Every object, or one object and all below it. */
  *cohorts(under?: Located): Generator<Cohort> {
    if (under) yield { site: under.site, objects: [under.object] };
    const top = (under?.site ?? this.root).cohortsOf(under?.object.children ?? this.state.catalogs);
    // A stack, as each level of nested generators would cost every cohort a step.
    for (const levels = [top.values()]; levels.length > 0;) {
      const cohort = levels[levels.length - 1]?.next().value;
      if (!cohort) levels.pop();
      else {
        yield cohort;
        const { site, objects } = cohort;
        if (!isLeafType(site.type)) for (const { children } of objects) levels.push(site.cohortsOf(children).values());
      }
    }
  }

  private search(fullName: string): Located | undefined {
    // Most requests name a leaf canonically, in a schema that was asked about before.
    const schema = this.located.get(fullName.slice(0, fullName.lastIndexOf('.')));
    const leaf = schema?.object.children.get(fullName);
    if (leaf) return this.enter(schema, leaf);

    const found = findObject(this.state, fullName);
    let located: Located | undefined;
    for (const object of found?.path ?? []) located = this.enter(located, object);
    return located && found?.column ? { ...located, column: found.column, ruled: undefined } : located;
  }

  private enter(parent: Located | undefined, object: DataObject): Located {
    return remember(this.located, object.fullName, () => ({
      engine: this,
      path: parent ? parent.path.concat(object) : [object],
      object,
      column: undefined,
      site: (parent?.site ?? this.root).child(object),
      ruled: undefined,
    }));
  }

  /** A role that does not exist is held by nobody, so naming it counts for nothing. */
  private roleIds(names: readonly string[]): Id[] {
    return names.flatMap((name) => this.state.roles.byName.get(normalize(name))?.id ?? []);
  }
}
