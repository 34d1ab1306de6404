import { Records, type Transaction } from './database';

/** The sessions that have begun and not ended, each by the hash of the id in its cookie. */
export class Sessions extends Records {
  async begin(tx: Transaction, hash: string, expiresAt: Date): Promise<void> {
    await tx.session.deleteMany({ where: { expiresAt: { lte: new Date() } } });
    await tx.session.createMany({ data: { hash, expiresAt } });
  }

  async isOpen(hash: string): Promise<boolean> {
    const where = { hash, expiresAt: { gt: new Date() } };
    return (await this.prisma.session.count({ where })) > 0;
  }

  async end(tx: Transaction, hash: string): Promise<void> {
    await tx.session.deleteMany({ where: { hash } });
  }

  async allowLinking(hash: string, linkUntil: Date): Promise<void> {
    await this.prisma.session.updateMany({ where: { hash }, data: { linkUntil } });
  }

  /** Whether the session had asked to link an identity. Asking holds once. */
  async takeLinking(hash: string): Promise<boolean> {
    const where = { hash, linkUntil: { gt: new Date() } };
    return (await this.prisma.session.updateMany({ where, data: { linkUntil: null } })).count > 0;
  }
}
