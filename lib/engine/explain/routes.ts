import type { AttributeValues, MetCondition, SubjectRoute, TagOrigin, Thing } from '../../model/answers';
import { ownValues } from '../../model/attributes';
import { NONE, pathTo, remember } from '../../model/maps';
import { columnName } from '../../model/names';
import {
  type Attribute,
  type AttributeCondition,
  type Column,
  type DataObject,
  type Id,
  type MatchingEntry,
  nameOf,
  type Owner,
  type State,
  SYSTEM_ALL,
  type SystemPolicy,
} from '../../model/state';
import { compact, unlessEmpty } from '../../model/values';
import { ownersNamed } from '../ownership';
import type { Person } from '../person';
import { readingOf } from '../policy-types';
import type { RoleUse } from '../principals';
import type { ResourceContext } from '../resource-context';
import { type ResolvedSides, TAG_READINGS, type TagReading, valuesMeeting } from '../subjects';

export const thingOf = ({ type, fullName }: DataObject): Thing => ({ type, name: fullName });

/** The object, or one of its columns, on which a policy is read. */
export interface Place {
  readonly context: ResourceContext;
  readonly column?: Column;
}

/** A condition with the values that meet it in this place. */
export const resolvedIn = ({ context }: Place, condition: AttributeCondition, reading: TagReading): Attribute => ({
  name: condition.name,
  values: valuesMeeting(condition, context.assignments, reading),
});

/** The ways from one person to the rules on one object: through groups, roles, ownerships and attributes. */
export class Routes {
  private readonly values = new Map<string, AttributeValues>();

  constructor(
    private readonly state: State,
    private readonly person: Person,
    /** The object and its ancestors, nearest first. */
    private readonly chain: readonly DataObject[],
  ) {}

  /** The first way in which one side of a policy takes the person in, the most particular first. */
  into(
    policy: SystemPolicy,
    side: keyof ResolvedSides,
    place: Place,
    use: RoleUse = (readingOf(policy) === 'allow') === (side === 'subjects') ? 'active' : 'held',
  ): SubjectRoute | undefined {
    const [{ person }, subjects] = [this, policy[side]];
    if (subjects.users.includes(person.user.id)) return { groups: [] };
    const named = this.toRole(subjects.roles, use) ?? this.toGroup(subjects.groups);
    if (named) return named;
    for (const entry of subjects.owners) {
      for (const { owner, owned } of ownersNamed(entry, this.chain, this.state.collections)) {
        const route = this.ownerRoute(
          owner,
          'fullName' in owned ? thingOf(owned) : { type: owned.type, name: owned.name },
        );
        if (route) return route;
      }
    }
    for (const entry of subjects.matching ?? []) {
      const route = this.entryRoute(entry, use, place, TAG_READINGS[readingOf(policy)][side]);
      if (route) return route;
    }
    return subjects.everyone ? { groups: [], everyone: true } : undefined;
  }

  /** All of the person's values of an attribute. */
  valuesOf(attribute: string): AttributeValues {
    return remember(this.values, attribute, () => {
      const seen = new Set<string>();
      const origins = this.person.attributeHolders().flatMap((holder) => {
        const values = ownValues(holder, attribute).filter((value) => !seen.has(value) && seen.add(value));
        return values.length === 0
          ? []
          : { values, groups: holder === this.person.user ? [] : this.groupsTo(holder.id) };
      });
      return { attribute, origins };
    });
  }

  /** Every assignment of a tag on the chain, nearest first. */
  assignmentsOf(tag: Id, column?: Column): TagOrigin[] {
    if (tag === SYSTEM_ALL.id) return [{ tag: SYSTEM_ALL.name, values: [] }];
    const carriers = this.chain.map((object) => ({ from: thingOf(object), tags: object.tags }));
    const name = column && columnName(this.chain[0]?.fullName ?? '', column.name);
    if (column && name) carriers.unshift({ from: { type: 'COLUMN', name }, tags: column.tags });
    return carriers.flatMap(({ from, tags }) =>
      tags.filter((own) => own.tag === tag).map(({ values }) => ({ tag: nameOf(this.state.tags, tag), values, from })),
    );
  }

  roleRoute(role: Id): SubjectRoute {
    return { groups: this.groupsTo(this.person.held.get(role)), role: nameOf(this.state.roles, role) };
  }

  ownerRoute({ kind, id, type }: Owner, of: Thing): SubjectRoute | undefined {
    if (kind === 'user' ? id !== this.person.user.id : !this.person.groups.has(id)) return undefined;
    return { groups: kind === 'group' ? this.groupsTo(id) : [], owner: { type, of } };
  }

  private groupsTo(group: Id | undefined): string[] {
    return pathTo(this.person.groups, group).map((id) => nameOf(this.state.groups, id));
  }

  private toRole(roles: readonly Id[], use: RoleUse): SubjectRoute | undefined {
    const role = roles.find((id) => this.person[use].has(id));
    return role === undefined ? undefined : this.roleRoute(role);
  }

  private toGroup(groups: readonly Id[]): SubjectRoute | undefined {
    const group = groups.find((id) => this.person.groups.has(id));
    return group === undefined ? undefined : { groups: this.groupsTo(group) };
  }

  private entryRoute(entry: MatchingEntry, use: RoleUse, place: Place, reading: TagReading): SubjectRoute | undefined {
    const attributes = entry.attributes.map((condition) => resolvedIn(place, condition, reading));
    if (!this.person.meets({ ...entry, attributes }, use)) return undefined;
    const [role, group] = [this.toRole(entry.roles, use), this.toGroup(entry.groups)];
    return compact({
      ...(role ?? group ?? { groups: [] }),
      alsoIn: role && group?.groups,
      conditions: unlessEmpty(
        entry.attributes.map((condition, at) => this.met(condition, attributes[at]?.values ?? NONE, place, reading)),
      ),
    });
  }

  private met(
    condition: AttributeCondition,
    meeting: readonly string[],
    place: Place,
    reading: TagReading,
  ): MetCondition {
    const wanted = new Set(meeting);
    const origins = this.valuesOf(condition.name)
      .origins.map(({ values, groups }) => ({ values: values.filter((value) => wanted.has(value)), groups }))
      .filter(({ values }) => values.length > 0);
    if ('values' in condition) return { attribute: condition.name, origins };
    const own = new Set(origins.flatMap(({ values }) => values));
    const holding = this.assignmentsOf(condition.tag, place.column).filter(({ values }) =>
      values.some((value) => own.has(value)),
    );
    return { attribute: condition.name, origins, comparedWith: reading === 'nearest' ? holding.slice(0, 1) : holding };
  }
}
