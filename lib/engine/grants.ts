import { append, NONE, remember } from '../model/maps';
import type { Registry, Role } from '../model/state';
import type { Effect, Privilege } from '../model/vocabulary';
import { bitOf } from './match';
import { compactSubjects, NO_SUBJECTS, type ResolvedSubjects } from './subjects';

/** One privilege, allowed or denied to one role, on the metalake or an object. */
export interface GrantRule {
  readonly role: Role;
  readonly holders: ResolvedSubjects;
  readonly privilege: Privilege;
  readonly effect: Effect;
  /** Absent: the metalake. */
  readonly fullName?: string;
}

export interface GrantIndex {
  /** By the full name of the object. `undefined` is the metalake. */
  readonly grantsOn: ReadonlyMap<string | undefined, readonly GrantRule[]>;
  /** The objects on which `MANAGE_GRANTS` is denied: only there can someone lack it who has it further up. */
  readonly managingDenied: readonly string[];
}

const indexes = new WeakMap<Registry<Role>, GrantIndex>();

export const grantIndexOf = (roles: Registry<Role>): GrantIndex =>
  remember(indexes, roles, () => {
    const grantsOn = new Map<string | undefined, GrantRule[]>();
    const managingDenied: string[] = [];
    for (const role of roles.byId.values()) {
      const holders = compactSubjects({ ...NO_SUBJECTS, roles: [role.id] });
      for (const { on, allow, deny } of role.grants) {
        if ('id' in on) continue;
        const fullName = on.type === 'METALAKE' ? undefined : on.fullName;
        for (const privilege of allow)
          append(grantsOn, fullName, { role, holders, privilege, effect: 'ALLOW', fullName });
        for (const privilege of deny)
          append(grantsOn, fullName, { role, holders, privilege, effect: 'DENY', fullName });
        if (fullName !== undefined && deny.includes('MANAGE_GRANTS')) managingDenied.push(fullName);
      }
    }
    return { grantsOn, managingDenied };
  });

/** The grants of one privilege that reach an object. */
export interface PrivilegeGrants {
  /** Outermost first: a role that has a privilege everywhere tends to be the one that most people hold. */
  readonly rules: readonly GrantRule[];
  readonly allow: ResolvedSubjects;
  readonly deny: ResolvedSubjects;
}

export function grantedBy(rules: readonly GrantRule[]): PrivilegeGrants {
  const holdersOf = (effect: Effect): ResolvedSubjects =>
    compactSubjects({
      ...NO_SUBJECTS,
      roles: rules.filter((rule) => rule.effect === effect).map(({ role }) => role.id),
    });
  return { rules, allow: holdersOf('ALLOW'), deny: holdersOf('DENY') };
}

const UNGRANTED = grantedBy(NONE);

/** The grants that reach a node. A node without grants of its own shares its parent's. */
export class Grants {
  /** A bit for each action that any of the grants names. */
  readonly actions: number;
  private readonly byPrivilege = new Map<Privilege, PrivilegeGrants>();

  constructor(
    private readonly own: readonly GrantRule[],
    private readonly above?: Grants,
  ) {
    this.actions = own.reduce((bits, { privilege }) => bits | bitOf(privilege), above?.actions ?? 0);
  }

  of(privilege: Privilege): PrivilegeGrants {
    return this.byPrivilege.get(privilege) ?? this.gather(privilege);
  }

  /** The grants of the privileges that differ from the parent node. */
  changed(): PrivilegeGrants[] {
    return this.own.map(({ privilege }) => this.of(privilege));
  }

  private gather(privilege: Privilege): PrivilegeGrants {
    const above = this.above?.of(privilege) ?? UNGRANTED;
    const here = this.own.filter((rule) => rule.privilege === privilege);
    const granted = here.length > 0 ? grantedBy([...above.rules, ...here]) : above;
    this.byPrivilege.set(privilege, granted);
    return granted;
  }
}
