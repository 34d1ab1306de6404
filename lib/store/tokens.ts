import type { TokenSummary } from '../model/accounts';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { ADMINISTRATOR_NAME, type Account, type Actor } from './actor';
import { holdUser } from './credentials';
import { Records, type Transaction } from './database';
import { within } from './deadline';
import type { TokenModel } from './generated/models';

const summaryOf = ({ id, name, createdBy, createdAt, expiresAt, lastUsedAt }: TokenModel): TokenSummary => ({
  id,
  name,
  createdBy,
  createdAt: createdAt.getTime(),
  expiresAt: expiresAt.getTime(),
  lastUsedAt: lastUsedAt?.getTime(),
});

interface Used extends Required<Omit<Account, 'inviterId'>> {
  readonly inviterId: number | null;
  readonly id: number;
  readonly user: string;
  readonly expiresAt: number;
  /** The end date of its user. */
  readonly validUntil: number | null;
  lastUsedAt: number | null;
}

const NOTING_SECONDS = 0.1;

/** Times come as milliseconds, as the driver would read them in the local zone. */
const USED = `SELECT tokens.id, tokens."metalakeId", tokens."userId", "inviterId", "asAdministrator", users.name AS "user",
    "validUntil",
    round(extract(epoch FROM "expiresAt") * 1000)::float8 AS "expiresAt",
    round(extract(epoch FROM "lastUsedAt") * 1000)::float8 AS "lastUsedAt"
  FROM tokens JOIN users ON (users."metalakeId", users.id) = (tokens."metalakeId", tokens."userId")
    LEFT JOIN inviters ON (inviters."metalakeId", inviters."userId") = (users."metalakeId", users.id)
  WHERE hash = $1 AND enabled`;

/** Only a token's hash is stored. This class does no authorization. */
export class Tokens extends Records {
  /** Also deletes the user's expired tokens. */
  async add(
    tx: Transaction,
    maker: Actor,
    account: Account,
    token: { name: string; hash: string; expiresAt: Date },
  ): Promise<TokenSummary> {
    const { metalakeId, userId, asAdministrator = false } = account;
    const [createdAt, parentId] = [new Date(), maker.token?.id];
    await holdUser(tx, account);
    await tx.token.deleteMany({ where: { metalakeId, userId, expiresAt: { lte: createdAt } } });
    if ((await tx.token.count({ where: { metalakeId, userId } })) >= LIMITS.tokensPerUser) {
      throw new Refusal('invalid', `A user can have ${LIMITS.tokensPerUser} tokens. Revoke one first.`);
    }
    if (parentId && !(await tx.$executeRaw`SELECT FROM tokens WHERE id = ${parentId} FOR KEY SHARE`)) {
      throw new Refusal('unauthenticated', 'The token that you sent has just been revoked.');
    }
    const data = { ...token, metalakeId, userId, asAdministrator, parentId, createdAt, createdBy: maker.name };
    return summaryOf(await tx.token.create({ data }));
  }

  /** The newest first. */
  async list({ metalakeId, userId }: Account): Promise<TokenSummary[]> {
    const rows = await this.prisma.token.findMany({ where: { metalakeId, userId }, orderBy: { id: 'desc' } });
    return rows.map(summaryOf);
  }

  /** Removes a token and the tokens that it made. Returns its name, if it existed. */
  async remove(tx: Transaction, { metalakeId, userId }: Account, id: number): Promise<string | undefined> {
    const [removed] = await tx.$queryRaw<{ name: string }[]>`DELETE FROM tokens
      WHERE id = ${id} AND "metalakeId" = ${metalakeId} AND "userId" = ${userId} RETURNING name`;
    return removed?.name;
  }

  /** Removes all of a user's tokens and the tokens that they made. Returns their names. */
  async removeAll(tx: Transaction, { metalakeId, userId }: Account): Promise<string[]> {
    const removed = await tx.$queryRaw<{ name: string }[]>`DELETE FROM tokens
      WHERE "metalakeId" = ${metalakeId} AND "userId" = ${userId} RETURNING name`;
    return removed.map(({ name }) => name);
  }

  /** Whether the administrator made it, or made the token that it comes from. */
  async isFromAdministrator(id: number): Promise<boolean> {
    const found = await this.prisma.$queryRaw<unknown[]>`WITH RECURSIVE chain AS (
        SELECT * FROM tokens WHERE id = ${id}
        UNION ALL SELECT tokens.* FROM tokens JOIN chain ON tokens.id = chain."parentId"
      ) SELECT id FROM chain WHERE "createdBy" <> ${ADMINISTRATOR_NAME} AND "parentId" IS NULL`;
    // A token that has just been revoked is not found, and so cannot pass for its user's own.
    return found.length === 0;
  }

  /** Whom the token stands for now. One read, and a write only if its last use is no longer recent. */
  async use(hash: string): Promise<Actor | undefined> {
    const { database } = this;
    const row = await database.lookUp(`token ${hash}`, async (pool) => (await pool.query<Used>(USED, [hash])).rows[0]);
    const now = Date.now();
    // The row may be cached from before either time, so the query cannot test them.
    if (!row || Math.min(row.expiresAt, row.validUntil ?? Infinity) <= now) return undefined;
    const { id, metalakeId, userId, asAdministrator, inviterId, lastUsedAt, user } = row;
    if ((user === ADMINISTRATOR_NAME) !== asAdministrator) return undefined;
    if (!lastUsedAt || now - lastUsedAt >= LIMITS.tokenUseSeconds * 1000) {
      // Those who share the row then leave the write to this caller.
      row.lastUsedAt = now;
      // A long write may hold the token's row, or the embedded database's one session. The caller waits for neither.
      const noted = this.prisma.$executeRaw`UPDATE tokens SET "lastUsedAt" = ${new Date(now)}
        WHERE id = (SELECT id FROM tokens WHERE id = ${id} FOR NO KEY UPDATE SKIP LOCKED)`;
      // A database that takes no writes, as on a full disk, must still answer those who read.
      await within(NOTING_SECONDS, noted).catch(() => {});
    }
    return {
      name: user,
      isAdministrator: false,
      accounts: [{ metalakeId, userId, asAdministrator, inviterId: inviterId ?? undefined }],
      viaToken: true,
      token: { id, expiresAt: row.expiresAt },
    };
  }
}
