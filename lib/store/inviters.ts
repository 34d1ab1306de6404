import type { Id } from '../model/state';
import type { Account } from './actor';
import { Records, type Transaction } from './database';

/** Who invited a user, where that was not the administrator, until the administrator confirms the user. */
export class Inviters extends Records {
  /** The accounts, each with its inviter if it has one. */
  async addTo(accounts: readonly Account[]): Promise<Account[]> {
    const where = { OR: accounts.map(({ metalakeId, userId }) => ({ metalakeId, userId })) };
    const rows = await this.prisma.inviter.findMany({ where });
    return accounts.map((account) => rows.find(({ metalakeId }) => metalakeId === account.metalakeId) ?? account);
  }

  /** Each unconfirmed user of a metalake, with their inviter. */
  async pairs(metalakeId: number): Promise<[user: Id, inviter: Id][]> {
    const rows = await this.prisma.inviter.findMany({ where: { metalakeId }, orderBy: { userId: 'asc' } });
    return rows.map(({ userId, inviterId }) => [userId, inviterId]);
  }

  async add(tx: Transaction, { metalakeId, userId }: Account, inviterId: Id): Promise<void> {
    await tx.inviter.createMany({ data: { metalakeId, userId, inviterId } });
  }

  async has(tx: Transaction, { metalakeId, userId }: Account): Promise<boolean> {
    return (await tx.inviter.count({ where: { metalakeId, userId } })) > 0;
  }

  /** Returns whether the user had an inviter. */
  async remove(tx: Transaction, { metalakeId, userId }: Account): Promise<boolean> {
    return (await tx.inviter.deleteMany({ where: { metalakeId, userId } })).count > 0;
  }

  /** Whether the user has no way in, has no link from the administrator, and has left no sign of ever having had a way in. */
  async isNewcomer({ metalakeId, userId }: Account, tx: Transaction = this.prisma): Promise<boolean> {
    const none = { password: null, identity: null, reset: null, inviter: null, tokens: { none: {} } };
    const noReset = { OR: [{ link: null }, { link: { inviterId: { not: null } } }] };
    if (!(await tx.user.count({ where: { metalakeId, id: userId, ...none, ...noReset } }))) return false;
    const select = { metalakeId: true };
    return !(
      (await tx.draft.findFirst({ where: { metalakeId, authorId: userId }, select })) ??
      (await tx.proposal.findFirst({ where: { metalakeId, proposerId: userId }, select })) ??
      (await tx.logEntry.findFirst({
        where: { metalakeId, OR: [{ actorId: userId }, { approverId: userId }] },
        select,
      }))
    );
  }
}
