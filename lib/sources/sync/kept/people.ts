/** The memberships, roles and attribute values whose removal takes someone out from under a restriction or a denying grant. */
import { PrincipalDiff } from '../../../changes/authority/widening/principal-diff';
import {
  dimensionOf,
  engineOf,
  Evaluator,
  lists,
  type Match,
  minus,
  NO_SUBJECTS,
  NOBODY,
  partsOf,
  type Principals,
  reachOf,
  readingOf,
  type ResolvedSubjects,
  type Task,
  type UserSet,
  viewsOver,
  sidesEverywhere,
  withTagValues,
} from '../../../engine';
import { holdersByValue, ownValues } from '../../../model/attributes';
import { editedIn } from '../../../model/edited';
import { groupBy, IdentityCache, NONE, reachable, remember } from '../../../model/maps';
import { attributeItem, byName, type Item, keyOf } from '../../../model/origins';
import { hidingUsesIn } from '../../../model/sql/hiding-values';
import type { Attribute, DataObject, Group, Id, State, SystemPolicy } from '../../../model/state';
import { conditionsOf, sqlOf } from '../../../model/subjects';
import { findObject, walk } from '../../../model/tree';
import {
  type Action,
  actionsOf,
  ADMIN_PRIVILEGES,
  hasColumns,
  isDataAction,
  isOneOf,
  readActionOf,
  TRAVERSAL_PRIVILEGES,
} from '../../../model/vocabulary';
import { DENYING_GRANT, exceptionName, isUnexpired, momentsOf, restrictionName } from '../restrictions';
import { underOthersOfDimension } from './dimensions';
import type { ItemHolder } from './holds';
import type { TrialImport } from './trial';

/** A group or a role by its id, which is unique across kinds, or a value by its key. */
type Way = Id | string;

const wayOf = (attribute: string, value: string): Way => keyOf(attributeItem(attribute, value));

type Sides = Record<'subjects' | 'except', ResolvedSubjects>;

/** A membership, a role or a value that goes. */
interface Link {
  readonly holder: ItemHolder;
  readonly item: Item<Id>;
  /** The group or the role that it puts people in, or the value that it gives them. */
  readonly into: Way;
  readonly users: UserSet;
}

/** A restriction or a denying grant, with the users who leave it. */
interface LeftRestriction {
  readonly name: string;
  readonly subjects: ResolvedSubjects;
  readonly users: UserSet;
  /** The objects that it restricts. They are absent for the deny of an administrative privilege. */
  readonly objects?: DataObject[];
  readonly restricts: (action: Action) => boolean;
  /** Set if the users leave a filter that has a dimension. */
  readonly filter?: SystemPolicy;
}

function linksLost({ before, after }: TrialImport, { old: people }: PrincipalDiff): Link[] {
  const links: Link[] = [];
  const usersOf = (id: Id): UserSet =>
    before.users.byId.has(id) ? people.members({ ...NO_SUBJECTS, users: [id] }) : people.inGroup(id);
  for (const kind of ['user', 'group'] as const) {
    for (const { old, now } of editedIn<Pick<Group, 'id' | 'name'> & Partial<Group>>(
      before[`${kind}s`],
      after[`${kind}s`],
    )) {
      if (!old || !now) continue;
      for (const list of ['users', 'groups', 'roles'] as const) {
        const kept = new Set(now[list]);
        for (const ref of old[list]?.filter((id) => !kept.has(id)) ?? []) {
          const [member, into] = list === 'roles' ? [old.id, ref] : [ref, old.id];
          links.push({ holder: { kind, name: old.name }, item: { list, ref }, into, users: usersOf(member) });
        }
      }
      let users: UserSet | undefined;
      for (const { name, values } of old.attributes ?? []) {
        const kept = new Set(ownValues(now, name));
        for (const value of values.filter((value) => !kept.has(value))) {
          users ??= usersOf(old.id);
          links.push({
            holder: { kind, name: old.name },
            item: attributeItem(name, value),
            into: wayOf(name, value),
            users,
          });
        }
      }
    }
  }
  return links;
}

/** The groups, roles and values through which people are among these subjects. */
function waysInto({ groups }: State, subjectSets: readonly ResolvedSubjects[]): Set<Way> {
  const entries = subjectSets.flatMap(({ matching = [] }) => matching);
  const parts = [...subjectSets, ...entries];
  const valuesOf = (attributes: readonly Attribute[] = []): Way[] =>
    attributes.flatMap(({ name, values }) => values.map((value) => wayOf(name, value)));
  const held = new Set([
    ...parts.flatMap(({ roles }) => roles),
    ...entries.flatMap(({ attributes }) => valuesOf(attributes)),
  ]);
  const holding = [...groups.byId.values()].filter(({ roles, attributes }) =>
    [...roles, ...(entries.length > 0 ? valuesOf(attributes) : [])].some((way) => held.has(way)),
  );
  const named = [...parts.flatMap((part) => part.groups), ...holding.map(({ id }) => id)];
  return new Set([...held, ...reachable(named, (id) => groups.byId.get(id)?.groups ?? NONE).keys()]);
}

const having = (attribute: Attribute): ResolvedSubjects => ({
  ...NO_SUBJECTS,
  matching: [{ roles: NONE, groups: NONE, attributes: [attribute] }],
});

class Memberships {
  private readonly restrictionsLeft: LeftRestriction[] = [];
  /** The subjects that a grant, an allow or an ownership names, and those to whom a filter or mask may show more. */
  private readonly allowed = new Set<ResolvedSubjects>();
  private readonly values = new Map<string, string[]>();
  private readonly uncovered = new IdentityCache<UserSet>();

  constructor(
    private readonly trial: TrialImport,
    private readonly principalDiff: PrincipalDiff,
  ) {}

  /**
   * A group often both gives access and limits it. Keeping a leaver in it would hold up the revocation, so such a link
   * stays only for someone who could otherwise still reach what the restriction is on.
   */
  *hold(links: readonly Link[]): Task<void> {
    const { before, holds } = this.trial;
    yield* this.findPolicies();
    this.findGrants();
    const giving = waysInto(before, [...this.allowed]);
    const byWay = groupBy(links, ({ into }) => into);
    for (const left of this.restrictionsLeft) {
      const leading = [...waysInto(before, [left.subjects])]
        .flatMap((way) => byWay.get(way) ?? [])
        .filter(({ users }) => (users & left.users) !== NOBODY);
      const exposed = leading.some(({ into }) => giving.has(into)) ? yield* this.exposedBy(left) : NOBODY;
      for (const { holder, item, into, users } of leading)
        if (!giving.has(into) || (users & exposed) !== NOBODY) holds.keep(holder, byName(before, item), left.name);
      yield;
    }
  }

  private restrictionsLeftBy(policy: SystemPolicy, sides: Sides): LeftRestriction[] {
    return [...this.subjectsLeft(policy, sides), ...this.hidingValuesLost(policy, sides)];
  }

  /** Records the users who leave the subjects of a restriction, or the exceptions of an allow, which restrict just as much. */
  private subjectsLeft(policy: SystemPolicy, { subjects, except }: Sides): LeftRestriction[] {
    const { principalDiff } = this;
    const { old, now } = principalDiff;
    const isAllow = readingOf(policy) === 'allow';
    if (isAllow || this.sharesDimension(policy)) this.allowed.add(subjects);
    const restricted = isAllow ? except : subjects;
    const leaving = principalDiff.leaving(old.members(restricted), now.members(restricted));
    const users = isAllow ? leaving & now.members(subjects) : minus(leaving, old.members(except));
    const name = isAllow ? exceptionName(policy) : restrictionName(policy);
    const filter = dimensionOf(policy) === undefined ? undefined : policy;
    return this.record(policy, { name, subjects: restricted, users, filter });
  }

  /** Records the users who lose a value for which a filter or mask hides data from them. */
  private hidingValuesLost(policy: SystemPolicy, { subjects, except }: Sides): LeftRestriction[] {
    const { principalDiff } = this;
    const { old, now } = principalDiff;
    const sql = sqlOf(policy);
    return (sql?.attributes.length ? hidingUsesIn(sql.tree) : []).flatMap(({ attribute, value }) => {
      const values = value === undefined ? this.valuesOf(attribute) : [value];
      const losing = values.reduce(
        (some, each) => some | principalDiff.leaving(old.having(attribute, each), now.having(attribute, each)),
        NOBODY,
      );
      return this.record(policy, {
        name: `a part of ${restrictionName(policy)}`,
        subjects: having({ name: attribute, values }),
        users: losing & minus(now.members(subjects), now.members(except)),
      });
    });
  }

  private record(policy: SystemPolicy, who: Omit<LeftRestriction, 'objects' | 'restricts'>): LeftRestriction[] {
    if (who.users === NOBODY || !isUnexpired(policy, this.trial.at)) return [];
    const restricts = (action: Action): boolean =>
      policy.type === 'system_access_control' ? lists(policy, action) : isDataAction(action);
    const left = { ...who, objects: [], restricts };
    this.restrictionsLeft.push(left);
    return [left];
  }

  private sharesDimension(policy: SystemPolicy): boolean {
    const dimension = dimensionOf(policy);
    const { policies } = engineOf(this.trial.before).root.policyIndex;
    return (
      dimension !== undefined && policies.some((other) => other.id !== policy.id && dimensionOf(other) === dimension)
    );
  }

  /** The values of an attribute that anyone has before the import. */
  private valuesOf(attribute: string): string[] {
    const { users, groups } = this.trial.before;
    return remember(this.values, attribute, () => [
      ...holdersByValue([...users.byId.values(), ...groups.byId.values()], attribute).keys(),
    ]);
  }

  /** A tag that is compared with an attribute may be given any of its values later. */
  private *findForLaterValues(policy: SystemPolicy): Task<void> {
    const side = readingOf(policy) === 'allow' ? 'except' : 'subjects';
    const compared = conditionsOf(policy[side]).flatMap((condition) => ('tag' in condition ? condition : []));
    for (const condition of compared) {
      const others = compared
        .filter(({ name, tag }) => name !== condition.name || tag !== condition.tag)
        .map(({ name, tag }) => ({ tag, values: this.valuesOf(name) }));
      for (const value of this.valuesOf(condition.name)) {
        const restricted = withTagValues(policy[side], [{ tag: condition.tag, values: [value] }, ...others], 'any');
        this.subjectsLeft(policy, { ...sidesEverywhere(policy), [side]: restricted });
        yield;
      }
    }
  }

  private *findPolicies(): Task<void> {
    const engine = engineOf(this.trial.before);
    // A policy that matches nothing today holds for whatever is tagged tomorrow.
    for (const policy of engine.root.policyIndex.policies) {
      this.restrictionsLeftBy(policy, sidesEverywhere(policy));
      yield* this.findForLaterValues(policy);
    }
    const read = new Set(engine.root.policyIndex.policies.flatMap((policy) => sqlOf(policy)?.attributes ?? []));
    for (const name of read) this.allowed.add(having({ name, values: this.valuesOf(name) }));
    this.allowed.add(engine.root.owners);
    const known = new Map<Match, LeftRestriction[]>();
    const leftOn = (policyGroup: Match): LeftRestriction[] =>
      remember(known, policyGroup, () =>
        partsOf(policyGroup).flatMap((match) => this.restrictionsLeftBy(match.policy, match)),
      );
    for (const { context, objects } of engine.classes()) {
      this.allowed.add(context.owners);
      for (const object of objects) {
        const columns = hasColumns(object.type) ? [NONE, ...object.columns.map(({ tags }) => tags)] : [];
        const kinds = new Set([context, ...columns.map((tags) => context.columnClass(tags))]);
        for (const left of new Set([...kinds].flatMap(({ policyGroups }) => policyGroups.all.flatMap(leftOn))))
          left.objects?.push(object);
        yield;
      }
    }
  }

  private findGrants(): void {
    const { before } = this.trial;
    const { old, now } = this.principalDiff;
    for (const { id, grants } of before.roles.byId.values()) {
      const subjects = { ...NO_SUBJECTS, roles: [id] };
      if (grants.some(({ allow }) => allow.length > 0)) this.allowed.add(subjects);
      const users = this.principalDiff.leaving(old.holding(id), now.holding(id));
      for (const { on, deny } of users === NOBODY ? [] : grants) {
        if (deny.length === 0) continue;
        const top = 'fullName' in on ? findObject(before, on.fullName)?.object : undefined;
        const isAdministrative = deny.some((privilege) => isOneOf(ADMIN_PRIVILEGES, privilege));
        const objects = isAdministrative ? undefined : top ? [top, ...walk(top.children)] : [...walk(before.catalogs)];
        const barsEntry = deny.some((privilege) => isOneOf(TRAVERSAL_PRIVILEGES, privilege));
        const restricts = (action: Action): boolean => deny.includes(action) || (barsEntry && isDataAction(action));
        this.restrictionsLeft.push({ name: DENYING_GRANT, subjects, users, objects, restricts });
      }
    }
  }

  /** The leaving users, even disabled ones, who could later do what is restricted, or read a view over it. */
  private *exposedBy({ users: leaving, objects, restricts, filter }: LeftRestriction): Task<UserSet> {
    if (!objects) return leaving;
    const { after, at } = this.trial;
    const { now } = this.principalDiff;
    const usersOn = (fullName: string): UserSet => {
      const matches = filter && engineOf(after).locate(fullName)?.context.policyGroups;
      if (!matches) return leaving;
      return (
        leaving &
        this.uncovered.get([filter, matches], () => minus(now.all, underOthersOfDimension(filter, matches, now, at)))
      );
    };
    const principals: Principals = {
      all: now.all,
      enabledAt: () => now.all,
      setOf: (names) => now.setOf(names),
      members: (subjects) => now.members(subjects),
      reach: (match) => reachOf(match, now),
    };
    let exposed = NOBODY;
    const restricted = objects.map(({ fullName }) => fullName);
    const users = restricted.reduce((some, fullName) => some | usersOn(fullName), NOBODY);
    if (users === NOBODY) return NOBODY;
    const views = viewsOver([after], restricted);
    for (const fullName of new Set([...restricted, ...views])) {
      const located = engineOf(after).locate(fullName);
      if (!located) continue;
      const [{ context }, { type }] = [located, located.object];
      const read = views.has(fullName) && readActionOf(type);
      const actions = actionsOf(type).filter((action) => restricts(action) || action === read);
      const policies = context.policyGroups.all.map(({ policy }) => policy);
      for (const moment of momentsOf(policies, at))
        for (const action of actions)
          exposed |=
            new Evaluator(principals, moment).access(context, action).allowed & (read ? users : usersOn(fullName));
      if (exposed === users) break;
      yield;
    }
    return exposed;
  }
}

export function* holdMemberships(trial: TrialImport): Task<void> {
  const principalDiff = new PrincipalDiff(trial.before, trial.after);
  const links = linksLost(trial, principalDiff);
  if (links.length > 0) yield* new Memberships(trial, principalDiff).hold(links);
}
