import type { Collection, Id, Registry, Role, State, SystemPolicy } from '../model/state';
import { type Effect, type Privilege } from '../model/vocabulary';
import { NO_PARTY, type Party, partyOfOwners } from './party';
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

export type PoliciesByTag = ReadonlyMap<Id, readonly SystemPolicy[]>;

/** A state's rules, indexed by the place where they start to count. The place `undefined` is the metalake. */
export class Rulebook {
  /** Enabled, and of a type that is evaluated. */
  readonly policies: SystemPolicy[] = [];
  readonly scopedTo = new Map<string | undefined, Map<Id, SystemPolicy[]>>();
  readonly grantsOn = new Map<string | undefined, GrantRule[]>();
  readonly metalakeOwners: Party;
  readonly collections: Registry<Collection>;

  constructor({ policies, roles, collections, owners }: Pick<State, 'policies' | 'roles' | 'collections' | 'owners'>) {
    this.collections = collections;
    this.metalakeOwners = partyOfOwners(owners);
    for (const policy of policies.byId.values()) {
      if (!policy.enabled || policy.type === 'custom') continue;
      this.policies.push(policy);
      const byTag = remember(this.scopedTo, policy.scope, () => new Map<Id, SystemPolicy[]>());
      for (const { tag } of policy.bindings) append(byTag, tag, policy);
    }
    for (const role of roles.byId.values()) {
      const holders = { ...NO_PARTY, roles: [role.id] };
      for (const { on, allow, deny } of role.grants) {
        if ('id' in on) continue;
        const fullName = on.type === 'METALAKE' ? undefined : on.fullName;
        const add = (effect: Effect) => (privilege: Privilege) =>
          append(this.grantsOn, fullName, { role, holders, privilege, effect, fullName });
        allow.forEach(add('ALLOW'));
        deny.forEach(add('DENY'));
      }
    }
  }

  /** Whether a scope or a grant names this very object. */
  names(fullName: string): boolean {
    return this.scopedTo.has(fullName) || this.grantsOn.has(fullName);
  }
}
