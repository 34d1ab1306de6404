import type { Binding, Collection, Id, Registry, Role, State, SystemPolicy } from '../model/state';
import { type Action, type Effect, type Privilege } from '../model/vocabulary';
import { Match } from './match';
import { NO_PARTY, type Party, partyOfOwners, plain } from './party';

import { append, remember } from './support';

/** One privilege, allowed or denied to one role, on the metalake or an object. */
export interface GrantRule {
  readonly role: Role;
  readonly holders: Party;
  readonly privilege: Privilege;
  readonly effect: Effect;
  /** Absent: the metalake. */
  readonly fullName?: string;
}

export type Rule = SystemPolicy | GrantRule;

/** The grants of one privilege that reach an object. */
export interface Granted {
  readonly rules: readonly GrantRule[];
  readonly allow: Party;
  readonly deny: Party;
}

export function grantedBy(rules: readonly GrantRule[]): Granted {
  const partyOf = (effect: Effect): Party => {
    const roles = rules.filter((rule) => rule.effect === effect).map(({ role }) => role.id);
    return roles.length > 0 ? { ...NO_PARTY, roles } : NO_PARTY;
  };
  return { rules, allow: partyOf('ALLOW'), deny: partyOf('DENY') };
}

/** One binding of a policy, under the tag that it binds. */
export interface Candidate {
  /** Absent if having the tag is enough. */
  readonly binding: Binding | undefined;
  readonly match: Match;
  /** The policy names owners or supersedes another, so each site needs a match of its own. */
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

/** A state's rules, indexed by the place where they start to count. The place `undefined` is the metalake. */
export class Rulebook {
  /** Enabled, and of a type that is evaluated. */
  readonly policies: SystemPolicy[] = [];
  readonly scopedTo = new Map<string | undefined, Map<Id, Bound>>();
  readonly grantsOn = new Map<string | undefined, GrantRule[]>();
  /** Those that any policy lists, and any grant names. */
  readonly actions = { listed: new Set<Action>(), granted: new Set<Privilege>() };
  /** The objects on which `MANAGE_GRANTS` is denied: only there can someone lack it who has it further up. */
  readonly managingDenied: string[] = [];
  readonly metalakeOwners: Party;
  readonly collections: Registry<Collection>;

  constructor({ policies, roles, collections, owners }: Pick<State, 'policies' | 'roles' | 'collections' | 'owners'>) {
    this.collections = collections;
    this.metalakeOwners = partyOfOwners(owners);
    for (const policy of policies.byId.values()) if (policy.enabled && policy.type !== 'custom') this.addPolicy(policy);
    for (const role of roles.byId.values()) {
      const holders = { ...NO_PARTY, roles: [role.id] };
      for (const { on, allow, deny } of role.grants) {
        if ('id' in on) continue;
        const fullName = on.type === 'METALAKE' ? undefined : on.fullName;
        const add = (effect: Effect) => (privilege: Privilege) =>
          append(this.grantsOn, fullName, { role, holders, privilege, effect, fullName });
        for (const privilege of [...allow, ...deny]) this.actions.granted.add(privilege);
        allow.forEach(add('ALLOW'));
        deny.forEach(add('DENY'));
        if (fullName !== undefined && deny.includes('MANAGE_GRANTS')) this.managingDenied.push(fullName);
      }
    }
  }

  private addPolicy(policy: SystemPolicy): void {
    const { subjects, except, supersedes, bindings } = policy;
    const match = new Match(policy, plain(subjects), plain(except), false, true);
    this.policies.push(policy);
    if (policy.type === 'system_access_control') for (const action of policy.actions) this.actions.listed.add(action);

    const byTag = remember(this.scopedTo, policy.scope, () => new Map<Id, Bound>());
    const isLocal = subjects.owners.length + except.owners.length + supersedes.length > 0;
    for (const binding of bindings) {
      const selects = binding.selector.type !== 'ALL_VALUES';
      const candidate = { binding: selects ? binding : undefined, match, isLocal, isAlone: bindings.length === 1 };
      const bound = remember(byTag, binding.tag, (): Bound => ({ all: [], onColumns: [] }));
      bound.all.push(candidate);
      if (match.reading === 'restriction' && policy.type !== 'system_row_filter') bound.onColumns.push(candidate);
    }
  }

  /** Whether a scope or a grant names this very object. */
  names(fullName: string): boolean {
    return this.scopedTo.has(fullName) || this.grantsOn.has(fullName);
  }
}
