import { groupBy, remember } from '../../../../model/maps';
import type { Audience } from '../../../../targets/intended';
import { identifier } from '../../dialect';
import type { BoundTable } from '../cases';
import type { Installed } from '../installed';

/** A role's own membership of another. */
export interface Membership {
  readonly role: string;
  readonly member: string;
  readonly grantor: string | null;
}

/** Who can act as which role. */
export class RoleMembers {
  readonly mapped: ReadonlySet<string>;
  private readonly memberships: ReadonlyMap<string, readonly Membership[]>;
  private readonly found = new Map<string, readonly string[]>();
  private readonly foundMapped = new Map<string, readonly string[]>();
  private readonly numbers = new Map<Audience, number>();
  private readonly groupings = new Map<string, readonly (readonly string[])[]>();

  constructor(
    private readonly installed: Installed,
    private readonly membersOf: Installed['membersOf'],
    private readonly logins: readonly string[],
    memberships: readonly Membership[],
  ) {
    this.mapped = new Set(logins);
    this.memberships = groupBy(memberships, ({ member }) => member);
  }

  /** The statements that end those of the logins' own memberships that lead to the role. */
  revoking(role: string, logins: readonly string[]): string[] {
    return logins
      .flatMap((login) => this.memberships.get(login) ?? [])
      .filter((one) => this.membersOf(role).has(one.role))
      .map(({ role: held, member, grantor }) => {
        // From version 16, a membership is taken back only in the name of the role that gave it.
        const by = grantor && this.installed.hasRoleAdministrators ? ` GRANTED BY ${identifier(grantor)}` : '';
        return `REVOKE ${identifier(held)} FROM ${identifier(member)}${by}`;
      });
  }

  /** The logins that are this role or its members, at any depth. */
  loginsIn(role: string): readonly string[] {
    const { roles } = this.installed;
    return remember(this.found, role, () => [...this.membersOf(role)].filter((name) => roles.get(name)?.canLogin));
  }

  mappedIn(role: string): readonly string[] {
    return remember(this.foundMapped, role, () => this.loginsIn(role).filter((login) => this.mapped.has(login)));
  }

  /**
   * The mapped logins in groups that should have one decision on a table, and that are in the same ones of `roles`.
   * The database cannot tell two of one group apart, so asking as one of them answers for all.
   */
  alike({ cases }: BoundTable, roles: readonly string[]): readonly (readonly string[])[] {
    const audiences = cases.map(({ outcome }) => outcome.audience);
    const numbers = audiences.map((audience) => remember(this.numbers, audience, () => this.numbers.size));
    const key = JSON.stringify([numbers, roles.toSorted()]);
    return remember(this.groupings, key, () => {
      const marks = new Map(this.logins.map((login) => [login, '']));
      [...audiences.map(({ logins }) => logins), ...roles.map((role) => this.mappedIn(role))].forEach((logins, i) => {
        for (const login of logins) marks.set(login, `${marks.get(login)} ${i}`);
      });
      return [...groupBy(marks.keys(), (login) => marks.get(login)).values()];
    });
  }
}
