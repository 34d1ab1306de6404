import type { Account } from './actor';
import { holdUser } from './credentials';
import { Records, type Transaction } from './database';

export interface PasswordLink extends Account {
  readonly user: string;
  readonly metalake: string;
}

const unexpired = (): { expiresAt: { gt: Date } } => ({ expiresAt: { gt: new Date() } });

/** The one-time links of invitations and resets, each by the hash of its secret. A user has at most one. */
export class PasswordLinks extends Records {
  /** It takes the place of the user's last link, and of their password. Gives whether they had a password. */
  async issue(
    tx: Transaction,
    { metalakeId, userId, inviterId }: Account,
    hash: string,
    expiresAt: Date,
  ): Promise<boolean> {
    const where = { metalakeId, userId };
    await holdUser(tx, where);
    await tx.passwordLink.deleteMany({ where });
    await tx.passwordLink.createMany({ data: { ...where, hash, expiresAt, inviterId } });
    return (await tx.password.deleteMany({ where })).count > 0;
  }

  async find(hash: string): Promise<PasswordLink | undefined> {
    const include = { user: { select: { name: true, metalake: { select: { name: true } } } } };
    const link = await this.prisma.passwordLink.findFirst({ where: { hash, ...unexpired() }, include });
    if (!link) return undefined;
    const { metalakeId, userId, inviterId, user } = link;
    return { metalakeId, userId, inviterId: inviterId ?? undefined, user: user.name, metalake: user.metalake.name };
  }

  /** Returns whether the link still existed. Of several callers at once, only one gets true. */
  async useUp(tx: Transaction, account: Account, hash: string): Promise<boolean> {
    await holdUser(tx, account);
    return (await tx.passwordLink.deleteMany({ where: { hash, ...unexpired() } })).count > 0;
  }

  /** When the user's link expires, if they have one that works. */
  async expiryOf({ metalakeId, userId }: Account): Promise<number | undefined> {
    const where = { metalakeId, userId, ...unexpired() };
    return (await this.prisma.passwordLink.findFirst({ where }))?.expiresAt.getTime();
  }
}
