import { IdentityCache, remember } from '../model/maps';
import { normalize } from '../model/names';
import type { DataObject, Id, State } from '../model/state';
import { findObject, type Found } from '../model/tree';
import { isLeafType } from '../model/vocabulary';
import type { RuledColumn } from './resource-class';
import type { Principals } from './principals';
import { People } from './people';
import type { Person } from './person';
import { PolicyIndex } from './policy-index';
import { ContextNode, type ResourceClass, type ResourceContext } from './resource-context';

export interface Located extends Found {
  /** The engine of the state in which the object was found. */
  readonly engine: Engine;
  /** The context of `object`. For a column, this is its leaf's context. */
  readonly context: ResourceContext;
  /** The cache of the columns that `check` must evaluate. */
  ruled?: readonly RuledColumn[];
}

/** An object or column, with all that a decision needs. */
export type Resource = Omit<Located, 'engine' | 'path' | 'ruled'>;

const engines = new WeakMap<State, Engine>();
const peoples = new IdentityCache<People>();
const roots = new IdentityCache<ContextNode>();

/** The engine of a state. It works lazily, and reuses what it can from the states that share structure with this one. */
export const engineOf = (state: State): Engine => remember(engines, state, () => new Engine(state));

export class Engine {
  readonly people: People;
  readonly root: ContextNode;
  /** Keyed by canonical name and without columns, so that no requests can grow it beyond the number of objects. */
  private readonly located = new Map<string, Located>();

  constructor(readonly state: State) {
    const { users, groups, policies, roles, collections, owners } = state;
    this.people = peoples.get([users, groups], () => new People(users, groups));
    this.root = roots.get([policies, roles, collections, owners], () => new ContextNode(new PolicyIndex(state)));
  }

  locate(fullName: string): Located | undefined {
    return this.located.get(fullName) ?? this.search(fullName);
  }

  person(name: string, activeRoles?: readonly string[]): Person | undefined {
    const person = this.people.named(name) ?? this.people.named(normalize(name));
    return activeRoles ? person?.activating(this.roleIds(activeRoles)) : person;
  }

  everyone(activeRoles?: readonly string[]): Principals {
    return activeRoles ? this.people.activating(this.roleIds(activeRoles)) : this.people;
  }

  /** Every object, or one object and all below it. */
  *classes(under?: Located): Generator<ResourceClass> {
    if (under) yield { context: under.context, objects: [under.object] };
    const top = (under?.context ?? this.root).classesOf(under?.object.children ?? this.state.catalogs);
    // This uses a stack, because each level of nested generators would add a step for every class.
    for (const levels = [top.values()]; levels.length > 0;) {
      const resourceClass = levels[levels.length - 1]?.next().value;
      if (!resourceClass) levels.pop();
      else {
        yield resourceClass;
        const { context, objects } = resourceClass;
        if (!isLeafType(context.type))
          for (const { children } of objects) levels.push(context.classesOf(children).values());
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
      context: (parent?.context ?? this.root).child(object),
      ruled: undefined,
    }));
  }

  /** A role that does not exist is held by nobody, so naming it counts for nothing. */
  private roleIds(names: readonly string[]): Id[] {
    return names.flatMap((name) => this.state.roles.byName.get(normalize(name))?.id ?? []);
  }
}
