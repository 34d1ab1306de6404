import { name as validName } from '../model/definitions/fields';
import { editedIn } from '../model/edited';
import { hasEnded, isEnabledAt } from '../model/enabled';
import { Refusal } from '../model/faults';
import type { State } from '../model/state';
import type { Account } from './actor';
import { Records, type Snapshot, type Transaction } from './database';

export type SettingName = 'administratorPassword';

export interface StoredPassword extends Account {
  readonly name: string;
  readonly hash: string;
  readonly generation: number;
}

/** For a user's row, by the server's clock. */
export const isEnabledNow = (row: { enabled: boolean; validUntil: number | null }): boolean =>
  isEnabledAt({ enabled: row.enabled, validUntil: row.validUntil ?? undefined }, Date.now());

/** Password hashes. They are no part of a state, so changing one makes no revision. */
export class Credentials extends Records {
  async setting(name: SettingName): Promise<string | undefined> {
    return (await this.prisma.setting.findUnique({ where: { name } }))?.value;
  }

  /** Returns whether this call set the value. Of several processes that try at once, one does. */
  async initializeSetting(name: SettingName, value: string): Promise<boolean> {
    const data = { name, value };
    return (await this.prisma.setting.createMany({ data, skipDuplicates: true })).count > 0;
  }

  async changeSetting(tx: Transaction, name: SettingName, value: string): Promise<void> {
    await tx.setting.upsert({ where: { name }, create: { name, value }, update: { value } });
  }

  /** Searches every metalake. */
  async usersNamed(name: string): Promise<{ metalakeId: number; enabled: boolean }[]> {
    if (!validName.safeParse(name).success) return [];
    const users = await this.prisma.user.findMany({ where: { name } });
    return users.map((user) => ({ metalakeId: user.metalakeId, enabled: isEnabledNow(user) }));
  }

  /** The passwords of enabled users: those of one name in any metalake, or those of given accounts. */
  async passwords(of: string | readonly Account[]): Promise<StoredPassword[]> {
    if (typeof of === 'string' && !validName.safeParse(of).success) return [];
    const which =
      typeof of === 'string' ? { name: of } : { OR: of.map(({ metalakeId, userId }) => ({ metalakeId, id: userId })) };
    const users = await this.prisma.user.findMany({
      where: which,
      orderBy: { metalakeId: 'asc' },
      select: { name: true, enabled: true, validUntil: true, password: true },
    });
    return users.filter(isEnabledNow).flatMap(({ name, password }) => (password ? { name, ...password } : []));
  }

  async hasPassword({ metalakeId, userId }: Account): Promise<boolean> {
    return (await this.prisma.password.count({ where: { metalakeId, userId } })) > 0;
  }

  /** It also voids the user's one-time link. */
  async setPassword(tx: Transaction, { metalakeId, userId }: Account, hash: string): Promise<void> {
    const key = { metalakeId, userId };
    await tx.passwordLink.deleteMany({ where: key });
    await tx.password.upsert({ where: { metalakeId_userId: key }, create: { ...key, hash }, update: { hash } });
  }

  /** Refuses if it has been reset or changed since `old` was read. */
  async replacePassword(tx: Transaction, { name, ...old }: StoredPassword, hash: string): Promise<void> {
    if ((await tx.password.updateMany({ where: old, data: { hash } })).count > 0) return;
    throw new Refusal('stale', 'The password has just been changed or reset. Sign in again.');
  }
}

/**
 * Holds the user's row until the transaction ends. A write that disables them then comes wholly before, and this
 * refuses, or wholly after, and takes along what was stored here.
 */
export async function holdUser(tx: Transaction, { metalakeId, userId }: Account): Promise<void> {
  const held = await tx.$queryRaw<unknown[]>`SELECT id FROM users
    WHERE "metalakeId" = ${metalakeId} AND id = ${userId} AND enabled
      AND ("validUntil" IS NULL OR "validUntil" > ${Date.now()}::float8) FOR NO KEY UPDATE`;
  if (held.length === 0) throw new Refusal('stale', 'The user has just been disabled or deleted.');
}

/**
 * Ends the sessions, tokens and links of the users whom a write disables, so that enabling them again revives none.
 * No write comes with an end date, so those of a user who has ended go with the next change to that user.
 */
export async function endSessions(tx: Transaction, { metalakeId, state }: Snapshot, after: State): Promise<void> {
  const at = Date.now();
  const disabled = editedIn(state.users, after.users).flatMap(({ old, now }) =>
    old && now && (hasEnded(old, at) || !isEnabledAt(now, at)) ? old.id : [],
  );
  if (disabled.length === 0) return;
  for (const statement of [
    'UPDATE passwords SET generation = generation + 1',
    'UPDATE identities SET stamp = gen_random_uuid()',
    'DELETE FROM password_links',
    'DELETE FROM tokens',
  ]) {
    await tx.$executeRawUnsafe(
      `${statement} WHERE "metalakeId" = $1 AND "userId" = ANY($2::int[])`,
      metalakeId,
      disabled,
    );
  }
}
