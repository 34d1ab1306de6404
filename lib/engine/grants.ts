import { NONE } from '../model/maps';
import type { Role } from '../model/state';
import type { Effect, Privilege } from '../model/vocabulary';
import { bitOf } from './match';
import { NO_PARTY, type Party, plain } from './party';

/** One privilege, allowed or denied to one role, on the metalake or an object. */
export interface GrantRule {
  readonly role: Role;
  readonly holders: Party;
  readonly privilege: Privilege;
  readonly effect: Effect;
  /** Absent: the metalake. */
  readonly fullName?: string;
}

/** The grants of one privilege that reach an object. */
export interface Granted {
  /** Outermost first: a role that has a privilege everywhere tends to be the one that most people hold. */
  readonly rules: readonly GrantRule[];
  readonly allow: Party;
  readonly deny: Party;
}

export function grantedBy(rules: readonly GrantRule[]): Granted {
  const partyOf = (effect: Effect): Party =>
    plain({ ...NO_PARTY, roles: rules.filter((rule) => rule.effect === effect).map(({ role }) => role.id) });
  return { rules, allow: partyOf('ALLOW'), deny: partyOf('DENY') };
}

const UNGRANTED = grantedBy(NONE);

/** The grants that reach a place. One on which no grant stands shares those of its parent. */
export class Grants {
  /** A bit for each action that any of them names. */
  readonly actions: number;
  private readonly byPrivilege = new Map<Privilege, Granted>();

  constructor(
    private readonly own: readonly GrantRule[],
    private readonly above?: Grants,
  ) {
    this.actions = own.reduce((bits, { privilege }) => bits | bitOf(privilege), above?.actions ?? 0);
  }

  of(privilege: Privilege): Granted {
    return this.byPrivilege.get(privilege) ?? this.gather(privilege);
  }

  /** Those of the privileges that differ from the place above. */
  changed(): Granted[] {
    return this.own.map(({ privilege }) => this.of(privilege));
  }

  private gather(privilege: Privilege): Granted {
    const above = this.above?.of(privilege) ?? UNGRANTED;
    const here = this.own.filter((rule) => rule.privilege === privilege);
    const granted = here.length > 0 ? grantedBy([...above.rules, ...here]) : above;
    this.byPrivilege.set(privilege, granted);
    return granted;
  }
}
