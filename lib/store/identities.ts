import { randomUUID } from 'node:crypto';
import type { Identity } from '../model/accounts';
import { refusalAt } from '../model/faults';
import { quote } from '../model/values';
import type { Account } from './actor';
import { holdUser, isEnabledNow } from './credentials';
import { Records, type Transaction } from './database';

export interface LinkedUser extends Account, Identity {
  readonly name: string;
  /** False from their end date too. */
  readonly enabled: boolean;
  readonly metalake: string;
  /** Changes when the sessions that this link began must end. */
  readonly stamp: string;
}

/** Which user an identity at an OpenID Connect provider is, in each metalake. */
export class Identities extends Records {
  /** The users of one identity, or those of these accounts that have any. */
  async linked(of: Identity | readonly Account[]): Promise<LinkedUser[]> {
    const where =
      'subject' in of
        ? { issuer: of.issuer, subject: of.subject }
        : { OR: of.map(({ metalakeId, userId }) => ({ metalakeId, userId })) };
    const include = {
      user: { select: { name: true, enabled: true, validUntil: true, metalake: { select: { name: true } } } },
    };
    const rows = await this.prisma.identity.findMany({ where, include, orderBy: { metalakeId: 'asc' } });
    return rows.map(({ user, ...row }) => ({
      ...row,
      name: user.name,
      enabled: isEnabledNow(user),
      metalake: user.metalake.name,
    }));
  }

  /** The names of the metalakes in which a synced group follows any of these values of the claim. */
  async metalakesSyncing(values: readonly string[]): Promise<string[]> {
    const among = { in: [...values] };
    const where = {
      groups: { some: { synced: true, OR: [{ claimValue: among }, { claimValue: null, name: among }] } },
    };
    const rows = await this.prisma.metalake.findMany({ where, select: { name: true } });
    return rows.map(({ name }) => name);
  }

  /** Replaces the user's previous identity. */
  async link(tx: Transaction, { metalakeId, userId }: Account, { issuer, subject }: Identity): Promise<void> {
    await holdUser(tx, { metalakeId, userId });
    await this.unlink(tx, { metalakeId, userId });
    const data = { metalakeId, userId, issuer, subject, stamp: randomUUID() };
    if ((await tx.identity.createMany({ data, skipDuplicates: true })).count > 0) return;
    const message = `The subject ${quote(subject)} is linked to another user of this metalake. Unlink it there first.`;
    throw refusalAt('subject', message);
  }

  /** Returns whether the user had an identity. */
  async unlink(tx: Transaction, { metalakeId, userId }: Account): Promise<boolean> {
    return (await tx.identity.deleteMany({ where: { metalakeId, userId } })).count > 0;
  }
}
