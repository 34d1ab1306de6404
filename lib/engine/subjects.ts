import { NONE, remember } from '../model/maps';
import type { Assignment, Attribute, AttributeCondition, Id, Owner, Subjects, SystemPolicy } from '../model/state';
import { tagsCompared } from '../model/subjects';
import { OWNER } from '../model/vocabulary';
import type { Reading } from './policy-types';

/** A `matching` entry in which every condition lists the values that meet it. */
export interface ResolvedEntry {
  readonly roles: readonly Id[];
  readonly groups: readonly Id[];
  readonly attributes: readonly Attribute[];
}

/** Whom a rule names. A policy's subjects, a grant's roles and owners all resolve to this. */
export interface ResolvedSubjects {
  readonly everyone: boolean;
  readonly users: readonly Id[];
  readonly groups: readonly Id[];
  readonly roles: readonly Id[];
  readonly matching?: readonly ResolvedEntry[];
}

/** A policy's two sets of people, resolved for one object. */
export interface ResolvedSides {
  readonly subjects: ResolvedSubjects;
  readonly except: ResolvedSubjects;
}

export const NO_SUBJECTS: ResolvedSubjects = {
  everyone: false,
  users: NONE,
  groups: NONE,
  roles: NONE,
  matching: undefined,
};

const shared = (ids: readonly Id[]): readonly Id[] => (ids.length > 0 ? ids : NONE);

/** Drops other fields, and returns `NO_SUBJECTS` itself for nobody, so that a membership test is quick. */
export const compactSubjects = ({ everyone, users, groups, roles, matching }: ResolvedSubjects): ResolvedSubjects =>
  everyone || users.length + groups.length + roles.length > 0 || matching?.length
    ? { everyone, users: shared(users), groups: shared(groups), roles: shared(roles), matching }
    : NO_SUBJECTS;

export function withOwners(subjects: ResolvedSubjects, owners: readonly Owner[]): ResolvedSubjects {
  const idsOf = (kind: Owner['kind']): Id[] => owners.filter((owner) => owner.kind === kind).map(({ id }) => id);
  return compactSubjects({
    ...subjects,
    users: subjects.users.concat(idsOf('user')),
    groups: subjects.groups.concat(idsOf('group')),
  });
}

/** The owners of type `OWNER`, the only type that gives rights by itself. */
export const subjectsOfOwners = (owners: readonly Owner[]): ResolvedSubjects =>
  withOwners(
    NO_SUBJECTS,
    owners.filter(({ type }) => type === OWNER),
  );

/** Which of a tag's assignments on the chain must hold a user's value, for a condition `{name, tag}`. */
export type TagReading = 'nearest' | 'every' | 'any';

/** Each is the reading under which re-tagging a child cannot undo what an ancestor's tag restricts. */
export const TAG_READINGS: Record<Reading, Record<keyof ResolvedSides, TagReading>> = {
  allow: { subjects: 'nearest', except: 'any' },
  restriction: { subjects: 'any', except: 'every' },
};

/** The values that meet a condition on an object whose chain has these assignments, nearest first. */
export function valuesMeeting(
  condition: AttributeCondition,
  assignments: readonly Assignment[],
  reading: TagReading,
): readonly string[] {
  if ('values' in condition) return condition.values;
  const lists = assignments.filter(({ tag }) => tag === condition.tag).map(({ values }) => values);
  const [nearest = NONE] = lists;
  if (reading === 'any') return lists.flat();
  return reading === 'nearest' ? nearest : nearest.filter((value) => lists.every((list) => list.includes(value)));
}

/** Resolves the `matching` entries for one object, and leaves out those that nobody can meet there. */
export function withTagValues(
  subjects: Subjects,
  assignments: readonly Assignment[],
  reading: TagReading,
): ResolvedSubjects {
  const matching = subjects.matching?.flatMap(({ roles, groups, attributes: conditions }) => {
    const attributes = conditions.map((each) => ({
      name: each.name,
      values: valuesMeeting(each, assignments, reading),
    }));
    return attributes.every(({ values }) => values.length > 0) ? { roles, groups, attributes } : [];
  });
  return compactSubjects({ ...subjects, matching });
}

/** Whether subjects take in other people on one object than on another. */
export const varyByObject = (subjects: Subjects): boolean =>
  subjects.owners.length > 0 || (!!subjects.matching && tagsCompared(subjects).length > 0);

const everywhere = new WeakMap<Subjects, ResolvedSubjects>();

/** Those whom the subjects take in on every object: without owners, and without entries that compare a tag. */
export const subjectsEverywhere = (subjects: Subjects): ResolvedSubjects =>
  remember(everywhere, subjects, () => withTagValues(subjects, NONE, 'any'));

export const sidesEverywhere = (policy: Pick<SystemPolicy, keyof ResolvedSides>): ResolvedSides => ({
  subjects: subjectsEverywhere(policy.subjects),
  except: subjectsEverywhere(policy.except),
});
