import { groupBy, reachable, remember } from '../../../../model/maps';
import type { Audience } from '../../../../targets/intended';
import type { PostgresSession } from '../../session';
import type { BoundTable, Case } from '../cases';
import type { Installed } from '../installed';
import { PUBLIC } from '../names';

const MEMBERSHIPS = 'SELECT roleid AS role, json_agg(member::int8) AS members FROM pg_auth_members GROUP BY roleid';

/** Who can act as which role. */
export class RoleMembers {
  readonly mapped: ReadonlySet<string>;
  private readonly found = new Map<string, readonly string[]>();
  private readonly foundMapped = new Map<string, readonly string[]>();
  private readonly numbers = new Map<Audience, number>();
  private readonly groupings = new Map<string, readonly (readonly string[])[]>();

  private constructor(
    private readonly installed: Installed,
    private readonly members: ReadonlyMap<string, readonly string[]>,
    private readonly logins: readonly string[],
  ) {
    this.mapped = new Set(logins);
  }

  static async read(session: PostgresSession, installed: Installed, logins: readonly string[]): Promise<RoleMembers> {
    const rows = await session.query<{ role: number; members: number[] }>(MEMBERSHIPS);
    const { roleName } = installed;
    const members = new Map(rows.map((row) => [roleName(row.role), row.members.map(roleName)]));
    return new RoleMembers(installed, members, logins);
  }

  /** The logins that are this role or its members, at any depth. One that does not inherit can still `SET ROLE`. */
  loginsIn(role: string): readonly string[] {
    return remember(this.found, role, () => {
      const all =
        role === PUBLIC
          ? this.installed.roles.keys()
          : reachable([role], (name) => this.members.get(name) ?? []).keys();
      return [...all].filter((name) => this.installed.roles.get(name)?.canLogin);
    });
  }

  mappedIn(role: string): readonly string[] {
    return remember(this.foundMapped, role, () => this.loginsIn(role).filter((login) => this.mapped.has(login)));
  }

  /** Undefined for a login that may do nothing with the table. */
  caseOf({ cases }: BoundTable, login: string): Case | undefined {
    return cases.find(({ outcome }) => outcome.audience.has(login));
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
