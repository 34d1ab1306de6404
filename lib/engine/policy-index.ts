import { append, remember } from '../model/maps';
import type { Binding, Collection, Id, Owner, Policy, Registry, State, SystemPolicy } from '../model/state';
import { tagsCompared } from '../model/subjects';
import { OWNER } from '../model/vocabulary';
import { type GrantIndex, grantIndexOf, type GrantRule } from './grants';
import { Match, Matches, NO_MATCHES } from './match';
import { NO_SUBJECTS, type ResolvedSubjects, sidesEverywhere, subjectsOfOwners, varyByObject } from './subjects';
import { canWiden, restrictsColumns } from './policy-types';
import { tagsOfBinding, tagUses } from './selector';

export type Rule = SystemPolicy | GrantRule;

/** One binding of a policy or a policy group, indexed under its tag. */
export interface IndexedBinding {
  /** Absent if having the tag is enough to match. */
  readonly binding: Binding | undefined;
  readonly match: Match;
  /** The policy's match differs from one context to another. */
  readonly isLocal: boolean;
  /** It is the policy's only binding. */
  readonly isAlone: boolean;
}

interface TagCandidates {
  readonly all: IndexedBinding[];
  readonly onColumns: IndexedBinding[];
}

/** A trie of lists of matches. */
interface ListNode {
  list: Matches | undefined;
  longer: Map<Match, ListNode> | undefined;
}

const emptyNode = (): ListNode => ({ list: undefined, longer: undefined });

export type PoliciesByTag = ReadonlyMap<Id, TagCandidates>;

export const isEvaluated = (policy: Policy | undefined): policy is SystemPolicy =>
  !!policy?.enabled && policy.type !== 'custom';

/** Whether a policy takes in other people on one object than on another. */
export const variesByObject = ({ subjects, except }: SystemPolicy): boolean =>
  varyByObject(subjects) || varyByObject(except);

/** Only a test of a tag's value can come out differently for an allow and a restriction. */
const testsValues = ({ bindings }: SystemPolicy): boolean =>
  bindings.flatMap(tagUses).some(({ value }) => value !== undefined);

const isLocal = (policy: SystemPolicy): boolean => variesByObject(policy) || (canWiden(policy) && testsValues(policy));

// A write replaces few policies, and a check waits for the next index, so what is known of the others is kept.
const described = new WeakMap<SystemPolicy, { match: Match; kind: string }>();

function describe(policy: SystemPolicy): { match: Match; kind: string } {
  const { scope, bindings, validFrom, validUntil } = policy;
  const sides = sidesEverywhere(policy);
  const match = new Match(policy, sides.subjects, sides.except, canWiden(policy) ? sides : undefined);
  const { type, reading, actions, text } = match;
  return { match, kind: JSON.stringify([type, reading, actions, text, scope, bindings, validFrom, validUntil]) };
}

/** Groups the policies that differ only in whom they name. One with a dimension or a part in precedence stays alone. */
function groupPolicies(policies: readonly SystemPolicy[]): Match[] {
  const superseded = new Set(policies.flatMap(({ supersedes }) => supersedes));
  const policyGroups = new Map<string | Id, Match[]>();
  for (const policy of policies) {
    const { match, kind } = remember(described, policy, () => describe(policy));
    const isAlone = variesByObject(policy) || match.supersedesAny || match.asAllow || superseded.has(policy.id);
    append(policyGroups, isAlone ? policy.id : kind, match);
  }
  return Array.from(policyGroups.values(), (parts) => {
    const [first] = parts as [Match];
    return parts.length === 1 ? first : new Match(first.policy, NO_SUBJECTS, NO_SUBJECTS, undefined, parts);
  });
}

/** A state's rules, indexed by the full name of the object where they start to apply. `undefined` is the metalake. */
export class PolicyIndex {
  readonly policies: readonly SystemPolicy[];
  readonly scopedTo = new Map<string | undefined, Map<Id, TagCandidates>>();
  readonly grantsOn: GrantIndex['grantsOn'];

  /** The attributes that the policies on columns depend on. */
  readonly onColumns = { tags: new Set<Id>(), owners: false };
  readonly managingDenied: GrantIndex['managingDenied'];
  readonly metalakeOwners: ResolvedSubjects;
  readonly collections: Registry<Collection>;

  // Equal values are interned, so that what is computed for one context serves the others.
  private readonly ownerSets = new Map<string, ResolvedSubjects>();
  private readonly locals = new Map<string, Match>();
  private readonly lists: ListNode = { list: NO_MATCHES, longer: undefined };

  constructor({ policies, roles, collections, owners }: Pick<State, 'policies' | 'roles' | 'collections' | 'owners'>) {
    this.collections = collections;
    this.metalakeOwners = this.ownersAmong(owners);
    this.policies = [...policies.byId.values()].filter(isEvaluated);
    for (const match of groupPolicies(this.policies)) this.addMatch(match);
    ({ grantsOn: this.grantsOn, managingDenied: this.managingDenied } = grantIndexOf(roles));
  }

  /** Whether a scope or a grant names this object. */
  names(fullName: string): boolean {
    return this.grantsOn.has(fullName) || this.scopedTo.has(fullName);
  }

  /** The interned `subjectsOfOwners`. */
  ownersAmong(owners: readonly Owner[]): ResolvedSubjects {
    if (owners.length === 0) return NO_SUBJECTS;
    let key = '';
    for (const { id, type } of owners) if (type === OWNER) key += `${id} `;
    return remember(this.ownerSets, key, () => subjectsOfOwners(owners));
  }

  /** The interned match of a policy. `signature` stands for all of a context that the match depends on. */
  local<P extends SystemPolicy>(policy: P, signature: string, make: () => Match<P>): Match<P> {
    return remember(this.locals, `${policy.id}|${signature}`, make) as Match<P>;
  }

  /** The interned list of these matches. */
  listOf(matches: readonly Match[]): Matches {
    let node = this.lists;
    for (const match of matches) {
      node = remember((node.longer ??= new Map<Match, ListNode>()), match, emptyNode);
    }
    return (node.list ??= new Matches(matches.slice(), (filters) => this.listOf(filters)));
  }

  private addMatch(match: Match): void {
    const { policy } = match;

    const byTag = remember(this.scopedTo, policy.scope, () => new Map<Id, TagCandidates>());
    for (const binding of policy.bindings) {
      const candidate: IndexedBinding = {
        binding: binding.selector.type === 'ALL_VALUES' ? undefined : binding,
        match,
        isLocal: isLocal(policy),
        isAlone: policy.bindings.length === 1,
      };
      const bound = remember(byTag, binding.tag, (): TagCandidates => ({ all: [], onColumns: [] }));
      bound.all.push(candidate);
      if (!restrictsColumns(policy)) continue;
      bound.onColumns.push(candidate);
      for (const tag of tagsOfBinding(binding)) this.onColumns.tags.add(tag);
      for (const side of [policy.subjects, policy.except]) {
        for (const tag of tagsCompared(side)) this.onColumns.tags.add(tag);
        this.onColumns.owners ||= side.owners.length > 0;
      }
    }
  }
}
