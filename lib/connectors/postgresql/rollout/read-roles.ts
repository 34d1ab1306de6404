import { randomInt } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import { reachable } from '../../../model/maps';
import { byText } from '../../../model/names';
import type { Intended } from '../../../targets/intended';
import type { PostgresSession } from '../session';
import type { OurRole, PgRole, ServerRoles } from './installed';
import { PUBLIC } from './names';
import * as ask from './queries';

const FIRST_SUPERUSER = 10;

type Hashes = { oid: number; high: number; low: number };
type Summary = { oid: number; sum: string; uninherited: number[] | null; isAltered: boolean };

/** The audiences' logins, by the sum that the server would give of a role with just those members. */
function bySum(
  { tables }: Intended,
  hashesOf: ReadonlyMap<string, Hashes | undefined>,
): Map<string, readonly string[]> {
  const found = new Map<string, readonly string[]>();
  for (const { logins } of new Set(tables.flatMap(({ outcomes }) => outcomes.map(({ audience }) => audience)))) {
    let [high, low] = [0, 0];
    for (const login of logins) {
      const hashes = hashesOf.get(login);
      high += hashes?.high ?? NaN;
      low += hashes?.low ?? NaN;
    }
    // No role can have a login that has been dropped.
    if (!Number.isNaN(high)) found.set(String((BigInt(high) << 32n) + BigInt(low)), logins);
  }
  return found;
}

/** Gives a role with its members at any depth, by way of the roles in `among`. One that does not inherit can still `SET ROLE`. */
export async function readMemberships(
  session: PostgresSession,
  { roleName }: ServerRoles,
  among: readonly PgRole[],
): Promise<(role: string) => Set<string>> {
  const rows = await session.query<{ oid: number; members: number[] }>(ask.MEMBERS_OF, [among.map(({ oid }) => oid)]);
  const direct = new Map(rows.map(({ oid, members }) => [roleName(oid), members.map(roleName)]));
  const everyone = among.map(({ name }) => name);
  return (role) => new Set(reachable([role], (name) => (name === PUBLIC ? everyone : (direct.get(name) ?? []))).keys());
}

/**
 * There can be millions of memberships, and most are as they should be. So the server sums a 64-bit hash of each
 * role's members, seeded anew each time, and lists only those of a role whose sum is that of no audience.
 */
export async function readOurRoles(
  session: PostgresSession,
  { prefix, self, roles, roleName, hasRoleAdministrators }: ServerRoles,
  intended: Intended,
  pinned: ReadonlySet<string>,
): Promise<OurRole[]> {
  const ours = [...roles.values()].filter(({ name }) => name.startsWith(prefix));
  if (ours.length === 0) return [];
  const byOid = async <Row extends { oid: number }>(query: string, ...values: unknown[]): Promise<Map<number, Row>> =>
    new Map((await session.query<Row>(query, values)).map((row) => [row.oid, row]));

  const oids = ours.map(({ oid }) => oid);
  const us = roles.get(self);
  // Where roles have administrators, only its grantor revokes a membership, and every superuser grants as the first.
  const grantor = !hasRoleAdministrators ? null : us?.isSuperuser ? FIRST_SUPERUSER : us?.oid;
  const seed = randomInt(2 ** 47);
  const hashes = await byOid<Hashes>(ask.ROLE_HASHES, seed);
  const hashesOf = new Map([...roles.values()].map(({ name, oid }) => [name, hashes.get(oid)]));
  // Our sums wait until the query has been sent, so that both sides add up at the same time.
  const [summaries, audiences] = await Promise.all([
    byOid<Summary>(ask.memberSummaries(hasRoleAdministrators), oids, us?.oid, seed, grantor),
    setImmediate().then(() => bySum(intended, hashesOf)),
  ]);

  const differing = [...summaries.values()].filter((summary) => !audiences.has(summary.sum)).map(({ oid }) => oid);
  const listed = await byOid<{ oid: number; members: string[] }>(ask.MEMBERS, differing, us?.oid);
  const inOthers = await byOid(ask.ROLES_IN_OTHERS, oids);
  const administered = hasRoleAdministrators && !us?.isSuperuser ? await byOid(ask.ADMINISTERED, us?.oid) : undefined;
  return ours.map((role) => {
    const summary = summaries.get(role.oid);
    return {
      name: role.name,
      members: (summary && audiences.get(summary.sum)) ?? listed.get(role.oid)?.members.sort(byText) ?? [],
      uninherited:
        summary?.uninherited
          ?.map(roleName)
          .filter((name) => roles.has(name))
          .sort(byText) ?? [],
      isAdministered: administered?.has(role.oid) ?? true,
      isAltered: Boolean(summary?.isAltered) || inOthers.has(role.oid) || role.hasAttributes,
      isPinned: pinned.has(role.name),
    };
  });
}
