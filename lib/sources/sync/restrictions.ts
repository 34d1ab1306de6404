/** What the sync asks the engine about restrictions. */
import {
  datesAfter,
  bindingMatches,
  engineOf,
  type Matches,
  readingOf,
  type Tagged,
  type TagUse,
  tagUses,
} from '../../engine';
import { NONE } from '../../model/maps';
import type { Policy, State, SystemPolicy } from '../../model/state';
import { tagsCompared } from '../../model/subjects';
import { quote } from '../../model/values';
import { LEAF_TYPES } from '../../model/vocabulary';

export const isUnexpired = ({ validUntil = Infinity }: SystemPolicy, at: number): boolean => at < validUntil;

/** An enabled deny, filter or mask that has not expired. One that is not in force yet counts. */
export const isRestriction = (policy: Policy, at: number): policy is SystemPolicy =>
  policy.type !== 'custom' && policy.enabled && readingOf(policy) === 'restriction' && isUnexpired(policy, at);

export const restrictionsIn = (state: State, at: number): SystemPolicy[] =>
  engineOf(state).root.policyIndex.policies.filter((policy) => isRestriction(policy, at));

export const restrictionsAmong = (matches: Matches, at: number): SystemPolicy[] =>
  matches.perPolicy().all.flatMap(({ policy }) => (isRestriction(policy, at) ? policy : []));

/** A leaf of each type as it could be made tomorrow. */
export const NEW_LEAVES = LEAF_TYPES.map((type) => ({ type, tags: NONE, owners: NONE, in: NONE }));

/** The uses of tags by which an assignment can keep an allow from matching, be it only by overriding an ancestor's value. */
export const exclusionsOf = (policy: SystemPolicy, at: number): TagUse[] =>
  readingOf(policy) === 'allow' && isUnexpired(policy, at)
    ? policy.bindings.flatMap(tagUses).filter(({ operator, value }) => value !== undefined || operator === 'NOT_EXISTS')
    : [];

/** Whether any rule keeps something from anyone. */
export function canRestrict(state: State, at: number): boolean {
  const excepts = (policy: SystemPolicy): boolean => {
    const { groups, roles, owners, matching = [] } = policy.except;
    return [groups, roles, owners, matching, tagsCompared(policy.subjects), exclusionsOf(policy, at)].flat().length > 0;
  };
  return (
    engineOf(state).root.policyIndex.policies.some((policy) => isRestriction(policy, at) || excepts(policy)) ||
    [...state.roles.byId.values()].some(({ grants }) => grants.some(({ deny }) => deny.length > 0))
  );
}

/** The tags and values named by the bindings through which a policy matches a context, and the tags that its subjects compare. */
export const usesOn = (policy: SystemPolicy, context: Tagged): TagUse[] => [
  ...policy.bindings.filter((binding) => bindingMatches(binding, context, 'restriction')).flatMap(tagUses),
  ...tagsCompared(policy.subjects).map((tag) => ({ tag })),
];

/** `at`, and each later moment at which one of these policies starts or ends. */
export const momentsOf = (policies: readonly SystemPolicy[], at: number): number[] => [at, ...datesAfter(policies, at)];

const KINDS = { system_access_control: 'deny', system_row_filter: 'row filter', system_column_mask: 'mask' } as const;

/** As a sentence names it: `the mask "hash_pii"`. */
export const restrictionName = ({ type, name }: SystemPolicy): string => `the ${KINDS[type]} ${quote(name)}`;

export const exceptionName = (policy: SystemPolicy): string =>
  `an exception to ${readingOf(policy) === 'allow' ? `the allow ${quote(policy.name)}` : restrictionName(policy)}`;

/** Its role is not named, as not everyone who imports may see grants. */
export const DENYING_GRANT = 'a denying grant';
