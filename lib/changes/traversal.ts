/**
 * The grants that let people enter a catalog and a schema. No policy can give that permission, so a write that means
 * to let someone read adds these to its changes.
 */
import {
  both,
  bySubjects,
  type ContextNode,
  type Covered,
  either,
  type Engine,
  engineOf,
  Evaluator,
  minus,
  variesByObject,
  NO_SUBJECTS,
  NOBODY,
  type ResolvedSubjects,
  sizeOf,
  type Task,
  type UserList,
  type UserSet,
} from '../engine';
import { ownValues } from '../model/attributes';
import type { Change } from '../model/change';
import { LIMITS } from '../model/limits';
import { remember } from '../model/maps';
import { byText, freeName, lineageOf, parseName } from '../model/names';
import { type AccessPolicy, type DataObject, type Group, type Id, nameOf, type Role, type State } from '../model/state';
import { principalsNamed } from '../model/subjects';
import { distinct } from '../model/values';
import { actionsOf, isDataAction, isOneOf, TRAVERSAL_PRIVILEGES, type TraversalPrivilege } from '../model/vocabulary';

/** Some people, and where they should be able to go. */
export interface Entrants {
  readonly subjects: Partial<ResolvedSubjects>;
  readonly except?: ResolvedSubjects;
  /**
   * Full names. A leaf stands for its schema, a catalog for all its schemas, and `undefined` for the metalake. A
   * catalog or schema that does not exist is skipped, since a grant above it would be wider than was asked for.
   */
  readonly places: readonly (string | undefined)[];
  /** Names one role for all the places, and must differ between entries. Without it, each place has a role. */
  readonly purpose?: string;
}

export interface TraversalGrants {
  /** Empty if nobody lacks anything that a grant could give. */
  readonly changes: Change[];
  /** The schemas and catalogs that the changes open. `undefined` is the metalake. */
  readonly places: (string | undefined)[];
  /** The enabled users whom the changes let in. */
  readonly admitted: UserList;
  /** The enabled users whom a denying grant keeps out all the same. */
  readonly denied: UserList;
  /** The subjects' own roles that get grants. */
  readonly roles: string[];
  /** The roles that only let people in, for the users and groups that have no role of their own to carry a grant. */
  readonly entryRoles: { readonly name: string; readonly isNew: boolean }[];
}

/** One of the two permissions that a place takes, and where it would be granted. */
interface Gate {
  readonly privilege: TraversalPrivilege;
  readonly type: 'METALAKE' | 'CATALOG' | 'SCHEMA';
  readonly fullName: string | undefined;
  readonly node: ContextNode;
}

const keyOf = ({ privilege, fullName = '' }: Pick<Gate, 'privilege' | 'fullName'>): string =>
  `${privilege} ${fullName}`;

function containerOf(place: string | undefined): string | undefined {
  const parts = place === undefined ? '' : parseName(place);
  return typeof parts === 'string' ? place : lineageOf(place ?? '').at(parts.leaf === undefined ? -1 : -2);
}

function gatesTo(engine: Engine, place: string | undefined): Gate[] {
  if (place === undefined)
    return TRAVERSAL_PRIVILEGES.map((privilege) => ({
      privilege,
      type: 'METALAKE',
      fullName: place,
      node: engine.root,
    }));
  const found = engine.locate(place);
  if (!found) return [];
  const { context, path, object } = found;
  return [
    { privilege: 'USE_CATALOG', type: 'CATALOG', fullName: path[0]?.fullName, node: context.catalog },
    { privilege: 'USE_SCHEMA', type: path.length > 1 ? 'SCHEMA' : 'CATALOG', fullName: object.fullName, node: context },
  ];
}

/** What an entry role must carry, and who must hold it. */
interface EntryRole {
  readonly gates: Map<string, Gate>;
  /** Every gate that its holders are meant to pass, whether or not they can already. */
  readonly meantGates: Set<string>;
  readonly groups: Set<Id>;
  /** The groups that are meant as a whole: a list for each entry that shares the role. */
  readonly meantGroups: Set<readonly Id[]>;
  /** The members of `groups`, and the users who get it by name. */
  holders: UserSet;
  meant: UserSet;
}

class Planner {
  private readonly engine: Engine;
  private readonly evaluator: Evaluator;
  /** The owners of the metalake enter everywhere, so they say nothing of what a role or a group gives. */
  private readonly ordinary: UserSet;
  private readonly roleGates = new Map<Id, Map<string, Gate>>();
  private readonly entryRoles = new Map<string, EntryRole>();
  private readonly places = new Set<string | undefined>();
  private admitted = NOBODY;
  private denied = NOBODY;

  constructor(
    private readonly state: State,
    at: number,
  ) {
    this.engine = engineOf(state);
    this.evaluator = new Evaluator(this.engine.people, at);
    this.ordinary = minus(this.evaluator.enabled, this.evaluator.administrators(this.engine.root));
  }

  *add({ subjects: some, except = NO_SUBJECTS, places, purpose }: Entrants): Task<void> {
    const { people } = this.engine;
    const subjects = { ...NO_SUBJECTS, ...some };
    const excepted = people.members(except);
    const meant = minus(people.members(subjects), excepted);
    const roles = subjects.roles.filter((id) => !except.roles.includes(id) && !both(people.holding(id), excepted));
    const groups = this.groupsWithin(subjects)
      .filter((id) => !except.groups.includes(id) && !both(people.inGroup(id), excepted))
      .map((id) => ({ id, members: people.inGroup(id), size: sizeOf(people.inGroup(id)) }))
      .sort((a, b) => b.size - a.size);
    const groupIds = groups.map(({ id }) => id);
    const emptyGroups = groups.filter(
      ({ id, members }) => subjects.groups.includes(id) && !both(members, this.ordinary),
    );

    for (const place of distinct(distinct(places).map(containerOf))) {
      const gates = gatesTo(this.engine, place);
      const denied = gates.reduce((all, gate) => either(all, this.deniedAt(gate)), NOBODY);
      const wanted = both(meant, this.evaluator.enabled);
      this.denied = either(this.denied, both(wanted, denied));
      const lacking = (gate: Gate): UserSet => minus(minus(wanted, denied), this.passing(gate));
      let left = gates.reduce((all, gate) => either(all, lacking(gate)), NOBODY);
      this.admitted = either(this.admitted, left);
      if (left) this.places.add(place);

      for (const id of roles) {
        const holders = people.holding(id);
        const missing = both(holders, this.ordinary)
          ? gates.filter((gate) => both(holders, lacking(gate)))
          : this.missingForNewcomers(gates, [id]);
        for (const gate of missing) remember(this.roleGates, id, () => new Map<string, Gate>()).set(keyOf(gate), gate);
        if (missing.length > 0) this.places.add(place);
        left = minus(left, holders);
      }

      const entry = this.entryRole(purpose === undefined ? `enter_${place ?? 'everywhere'}` : `enter_for_${purpose}`);
      let isNeeded = left !== NOBODY;
      left = minus(left, entry.holders);
      entry.holders = either(entry.holders, left);
      for (const { id, members } of groups) {
        if (!both(members, left)) continue;
        entry.groups.add(id);
        entry.holders = either(entry.holders, members);
        left = minus(left, members);
      }
      for (const { id } of emptyGroups) {
        if (this.missingForNewcomers(gates, this.state.groups.byId.get(id)?.roles ?? []).length === 0) continue;
        entry.groups.add(id);
        isNeeded = true;
      }
      entry.meant = either(entry.meant, meant);
      entry.meantGroups.add(groupIds);
      for (const gate of gates) entry.meantGates.add(keyOf(gate));
      for (const gate of isNeeded ? gates : []) entry.gates.set(keyOf(gate), gate);
      if (isNeeded) this.places.add(place);
      yield;
    }
  }

  result(): TraversalGrants {
    const { state, engine } = this;
    const roles = [...this.roleGates].map(([id, gates]) => ({ name: nameOf(state.roles, id), gates }));
    const changes = roles.flatMap(({ name, gates }) => [...gates.values()].map((gate) => granting(name, gate)));
    const entryRoles = new Map<string, boolean>();
    for (const [wanted, entry] of this.entryRoles) {
      if (entry.gates.size === 0) continue;
      const isTaken = (name: string): boolean => {
        const role = state.roles.byName.get(name);
        return entryRoles.has(name) || (role !== undefined && !this.canServe(role, entry));
      };
      // A character can count twice towards the limit, and a name that is taken gets a suffix.
      const name = freeName([...wanted].slice(0, LIMITS.nameLength / 2 - 8).join(''), isTaken);
      entryRoles.set(name, !state.roles.byName.has(name));
      changes.push(...this.providing(name, entry));
    }
    return {
      changes,
      places: [...this.places].sort((a = '', b = '') => byText(a, b)),
      admitted: engine.people.list(this.admitted),
      denied: engine.people.list(this.denied),
      roles: roles.map(({ name }) => name),
      entryRoles: [...entryRoles].map(([name, isNew]) => ({ name, isNew })),
    };
  }

  private passing({ node, privilege }: Gate): UserSet {
    return this.evaluator.traversers(node, privilege);
  }

  private deniedAt({ node, privilege }: Gate): UserSet {
    return this.engine.people.members(node.granted(privilege).deny);
  }

  /** The groups whose members are among the subjects, now and whoever joins them. */
  private groupsWithin({ everyone, groups, roles, matching = [] }: ResolvedSubjects): Id[] {
    if (!everyone && roles.length + matching.length === 0) return [...groups];
    const meets = (group: Group, entry: (typeof matching)[number]): boolean =>
      (entry.groups.length === 0 || entry.groups.includes(group.id)) &&
      (entry.roles.length === 0 || group.roles.some((id) => entry.roles.includes(id))) &&
      entry.attributes.every(({ name, values }) => ownValues(group, name).some((value) => values.includes(value)));
    const isNamed = (group: Group): boolean =>
      groups.includes(group.id) || group.roles.some((id) => roles.includes(id));
    return [...this.state.groups.byId.values()]
      .filter((group) => everyone || isNamed(group) || matching.some((entry) => meets(group, entry)))
      .map(({ id }) => id);
  }

  /** The gates that would stop the first person to get only these roles. One that all users pass is taken as open. */
  private missingForNewcomers(gates: readonly Gate[], roles: readonly Id[]): Gate[] {
    const has = ({ node, privilege }: Gate, effect: 'allow' | 'deny'): boolean =>
      node.granted(privilege)[effect].roles.some((id) => roles.includes(id));
    if (gates.some((gate) => has(gate, 'deny'))) return [];
    const isOpen = (gate: Gate): boolean =>
      this.ordinary !== NOBODY && !minus(this.ordinary, either(this.passing(gate), this.deniedAt(gate)));
    return gates.filter((gate) => !has(gate, 'allow') && !isOpen(gate));
  }

  private entryRole(name: string): EntryRole {
    return remember(this.entryRoles, name, () => ({
      gates: new Map(),
      meantGates: new Set(),
      groups: new Set(),
      meantGroups: new Set(),
      holders: NOBODY,
      meant: NOBODY,
    }));
  }

  /** Whether an existing role can be used: new holders get only what is meant, and new grants reach only those meant. */
  private canServe(role: Role, entry: EntryRole): boolean {
    const { state, engine } = this;
    const carried = carriedBy(role);
    const rules = [...state.policies.byId.values(), ...state.guardrails];
    const isNamed = rules.some(
      (rule) =>
        ('except' in rule && principalsNamed(rule.except).includes(role.id)) ||
        ('subjects' in rule && principalsNamed(rule.subjects).includes(role.id)),
    );
    if (!carried || isNamed) return false;
    const holders = engine.people.holding(role.id);
    const groups = this.groupsGiven(role);
    const gainsHolders =
      minus(entry.holders, holders) !== NOBODY || [...entry.groups].some((id) => !groups.includes(id));
    if (gainsHolders && carried.some((key) => !entry.meantGates.has(key))) return false;
    const gainsGrants = [...entry.gates.keys()].some((key) => !carried.includes(key));
    const meantGroups = new Set([...entry.meantGroups].flat());
    return !gainsGrants || (!minus(holders, entry.meant) && groups.every((id) => meantGroups.has(id)));
  }

  private groupsGiven(role: Role): Id[] {
    return [...this.state.groups.byId.values()].filter(({ roles }) => roles.includes(role.id)).map(({ id }) => id);
  }

  private providing(name: string, { gates, groups, holders }: EntryRole): Change[] {
    const { people } = this.engine;
    const role = this.state.roles.byName.get(name);
    const carried = new Set(role && carriedBy(role));
    const given = role ? this.groupsGiven(role) : [];
    const covered = [...groups].reduce((all, id) => either(all, people.inGroup(id)), people.holding(role?.id ?? -1));
    const comment = 'Lets its holders enter catalogs and schemas. It gives no access to data by itself.';
    return [
      ...(role ? [] : [{ op: 'role.create', value: { name, comment } } as const]),
      ...[...gates].filter(([key]) => !carried.has(key)).map(([, gate]) => granting(name, gate)),
      ...[...groups]
        .filter((id) => !given.includes(id))
        .map((id): Change => ({ op: 'role.give', role: name, kind: 'group', name: nameOf(this.state.groups, id) })),
      ...people.userIndex
        .namesIn(minus(holders, covered))
        .map((user): Change => ({ op: 'role.give', role: name, kind: 'user', name: user })),
    ];
  }
}

const granting = (role: string, { type, fullName, privilege }: Gate): Change => ({
  op: 'grant.add',
  role,
  type,
  ...(fullName !== undefined && { fullName }),
  effect: 'ALLOW',
  privileges: [privilege],
});

/** The keys of the gates that a role opens, or nothing if it allows or denies anything else. */
function carriedBy({ grants }: Role): string[] | undefined {
  const keys: string[] = [];
  for (const { on, allow, deny } of grants) {
    if (deny.length > 0) return undefined;
    for (const privilege of allow) {
      if (!isOneOf(TRAVERSAL_PRIVILEGES, privilege)) return undefined;
      keys.push(keyOf({ privilege, fullName: 'fullName' in on ? on.fullName : undefined }));
    }
  }
  return keys;
}

/**
 * The changes that give the missing permission to enter. A role among the subjects gets the grants itself, unless one
 * of its holders is excepted. Everyone else gets a role that carries nothing else, through their group where the whole
 * group is meant. No denying grant is touched. Entering also wakes whatever else allows these people there.
 * Users who have ended by `at` are left out.
 */
export function* traversalGrants(state: State, entrants: readonly Entrants[], at = -Infinity): Task<TraversalGrants> {
  const planner = new Planner(state, at);
  for (const each of entrants) yield* planner.add(each);
  return planner.result();
}

/** A leaf, with the schema that holds it. */
export type Leaf = Pick<Covered, 'object' | 'parent'>;

/** Whether a policy gives a data action on an object. Stewardship needs no permission to enter. */
export const givesDataOn = ({ actions }: AccessPolicy, { type }: DataObject): boolean =>
  actions.some((action) => isDataAction(action) && actionsOf(type).includes(action));

/** Whom an allow lets use these of the objects that it matches. */
export function* entrantsOf(state: State, policy: AccessPolicy, matched: readonly Leaf[]): Task<Entrants[]> {
  const leaves = matched.filter(({ object }) => givesDataOn(policy, object));
  // Owners differ from leaf to leaf, so one role for the whole policy would let each into the others' schemas.
  const purpose = variesByObject(policy) ? undefined : policy.name;
  return Array.from(yield* bySubjects(state, policy, leaves), ([{ subjects, except }, theirs]) => ({
    subjects,
    except,
    purpose,
    places: distinct(theirs.flatMap(({ parent }) => parent?.fullName ?? [])),
  }));
}
