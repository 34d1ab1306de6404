import { append, remember } from '../model/maps';
import type { Binding, Collection, Id, Owner, Policy, Registry, Role, State, SystemPolicy } from '../model/state';
import { type Effect, OWNER, type Privilege } from '../model/vocabulary';
import type { GrantRule } from './grants';
import { Match, Matches, NO_MATCHES } from './match';
import { NO_PARTY, type Party, partyOfOwners, plain, withOwners } from './party';
import { tagsOfBinding } from './selector';

export type Rule = SystemPolicy | GrantRule;

/** One binding of a policy or a bloc, under the tag that it binds. */
export interface Candidate {
  /** Absent if having the tag is enough. */
  readonly binding: Binding | undefined;
  readonly match: Match;
  /** The policy names owners or supersedes another, so its match depends on the site. */
  readonly isLocal: boolean;
  /** It is the policy's only binding. */
  readonly isAlone: boolean;
}

interface Bound {
  readonly all: Candidate[];
  /** A tag on a column opens nothing, and filters no rows. */
  readonly onColumns: Candidate[];
}

export type PoliciesByTag = ReadonlyMap<Id, Bound>;

export const isEvaluated = (policy: Policy | undefined): policy is SystemPolicy =>
  !!policy?.enabled && policy.type !== 'custom';

const namesOwners = ({ subjects, except }: SystemPolicy): boolean => subjects.owners.length + except.owners.length > 0;
const isLocal = (policy: SystemPolicy): boolean => namesOwners(policy) || policy.supersedes.length > 0;
const idsOf = (owners: readonly Owner[]): string => owners.map(({ id }) => id).join();

/** Policies vote as one if nothing can tell them apart but whom they name. Precedence can, so it keeps them out. */
function inBlocs(policies: readonly SystemPolicy[]): Match[] {
  const superseded = new Set(policies.flatMap(({ supersedes }) => supersedes));
  const blocs = new Map<string | Id, Match[]>();
  for (const policy of policies) {
    const { id, scope, bindings, validFrom, validUntil } = policy;
    const match = new Match(policy, plain(policy.subjects), plain(policy.except));
    const { type, reading, actions, text } = match;
    const isApart = isLocal(policy) || superseded.has(id);
    const kind = [type, reading, actions, text, scope, bindings, validFrom, validUntil];
    append(blocs, isApart ? id : JSON.stringify(kind), match);
  }
  return Array.from(blocs.values(), (parts) => {
    const [first] = parts as [Match];
    return parts.length === 1 ? first : new Match(first.policy, NO_PARTY, NO_PARTY, false, parts);
  });
}

/** A state's rules, indexed by the place where they start to count. The place `undefined` is the metalake. */
export class Rulebook {
  readonly policies: readonly SystemPolicy[];
  readonly scopedTo = new Map<string | undefined, Map<Id, Bound>>();
  readonly grantsOn = new Map<string | undefined, GrantRule[]>();
  /** The objects that a scope or a grant names. */
  readonly named: ReadonlySet<string | undefined>;

  /** What the policies that can match a column look at. */
  readonly onColumns = { tags: new Set<Id>(), owners: false };
  /** The objects on which `MANAGE_GRANTS` is denied: only there can someone lack it who has it further up. */
  readonly managingDenied: string[] = [];
  readonly metalakeOwners: Party;
  readonly collections: Registry<Collection>;

  // Equal things are made once, so that what is worked out for one site serves the others.
  private readonly parties = new Map<string, Party>();
  private readonly locals = new Map<string, Match>();
  private readonly lists = new Map<string, Matches>([['', NO_MATCHES]]);

  constructor({ policies, roles, collections, owners }: Pick<State, 'policies' | 'roles' | 'collections' | 'owners'>) {
    this.collections = collections;
    this.metalakeOwners = this.ownersAmong(owners);
    this.policies = [...policies.byId.values()].filter(isEvaluated);
    for (const match of inBlocs(this.policies)) this.addMatch(match);
    for (const role of roles.byId.values()) this.addGrants(role);
    this.named = new Set([...this.scopedTo.keys(), ...this.grantsOn.keys()]);
  }

  /** `partyOfOwners`, shared. */
  ownersAmong(owners: readonly Owner[]): Party {
    if (owners.length === 0) return NO_PARTY;
    let key = '';
    for (const { id, type } of owners) if (type === OWNER) key += `${id} `;
    return remember(this.parties, key, () => partyOfOwners(owners));
  }

  /** A policy's match where its `owners` entries take in these, as subjects and as exceptions. */
  local<P extends SystemPolicy>(policy: P, subjects: Owner[], except: Owner[], matchesAsAllow: boolean): Match<P> {
    const make = (): Match =>
      new Match(policy, withOwners(policy.subjects, subjects), withOwners(policy.except, except), matchesAsAllow);
    return remember(
      this.locals,
      `${policy.id}|${idsOf(subjects)}|${idsOf(except)}|${matchesAsAllow}`,
      make,
    ) as Match<P>;
  }

  listOf(matches: readonly Match[]): Matches {
    let key = '';
    for (const { serial } of matches) key += `${serial} `;
    return remember(this.lists, key, () => new Matches(matches.slice(), (filters) => this.listOf(filters)));
  }

  private addMatch(match: Match): void {
    const { policy } = match;

    const byTag = remember(this.scopedTo, policy.scope, () => new Map<Id, Bound>());
    for (const binding of policy.bindings) {
      const candidate: Candidate = {
        binding: binding.selector.type === 'ALL_VALUES' ? undefined : binding,
        match,
        isLocal: isLocal(policy),
        isAlone: policy.bindings.length === 1,
      };
      const bound = remember(byTag, binding.tag, (): Bound => ({ all: [], onColumns: [] }));
      bound.all.push(candidate);
      if (match.reading === 'allow' || policy.type === 'system_row_filter') continue;
      bound.onColumns.push(candidate);
      for (const tag of tagsOfBinding(binding)) this.onColumns.tags.add(tag);
      this.onColumns.owners ||= namesOwners(policy);
    }
  }

  private addGrants(role: Role): void {
    const holders = plain({ ...NO_PARTY, roles: [role.id] });
    for (const { on, allow, deny } of role.grants) {
      if ('id' in on) continue;
      const fullName = on.type === 'METALAKE' ? undefined : on.fullName;
      const add = (effect: Effect) => (privilege: Privilege) =>
        append(this.grantsOn, fullName, { role, holders, privilege, effect, fullName });
      allow.forEach(add('ALLOW'));
      deny.forEach(add('DENY'));
      if (fullName !== undefined && deny.includes('MANAGE_GRANTS')) this.managingDenied.push(fullName);
    }
  }
}
