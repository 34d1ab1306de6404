import { z } from 'zod';
import { lacking, needOn } from '../changes';
import { addressOf, type ConnectionInput, type ConnectionSummary, type Login } from '../model/connections';
import { parseOrRefuse } from '../model/definitions';
import { name as validName } from '../model/definitions/fields';
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { byText, normalize } from '../model/names';
import { notFound } from '../model/nearest';
import { compact, quote } from '../model/values';
import { type Actor, requireAdministrator, rightsIn } from './actor';
import type { Database, Snapshot } from './database';
import type { Connection as Row } from './generated/client';
import { shownLogin } from './secrets';
import type { Store } from './store';

export interface SaveOptions {
  readonly dryRun?: boolean;
  /** Tries the login before anything is stored. */
  readonly check?: (login: Login) => Promise<void>;
}

const Names = z.object({ name: validName, catalog: validName.optional() });

const summaryOf = (row: Row): ConnectionSummary =>
  compact({ name: row.name, kind: addressOf(row).kind, ...shownLogin(row), catalog: row.catalog ?? undefined });

function passwordOf({ sealedPassword, passwordVariable }: Row): string {
  if (passwordVariable !== null) return `the password in ${passwordVariable}`;
  return sealedPassword === null ? 'no password' : 'an encrypted password';
}

/** The server's administrator sets them up. They, and the metalake's owners, may see and use them. */
export class Connections {
  constructor(
    private readonly database: Database,
    private readonly store: Store,
  ) {}

  async list(actor: Actor, live: Snapshot): Promise<ConnectionSummary[]> {
    return (await this.rows(actor, live)).map(summaryOf);
  }

  /** With its password in the clear, for a connector. */
  async open(actor: Actor, live: Snapshot, name: string): Promise<{ connection: ConnectionSummary; login: Login }> {
    const rows = await this.rows(actor, live);
    const row = rows.find((row) => row.name === normalize(name));
    if (row) return { connection: summaryOf(row), login: await this.store.secrets.open(row) };
    const known = rows.map((row) => row.name);
    throw new Refusal('missing', notFound('connection', name, known));
  }

  /** Makes it, or replaces the one of that name. */
  async save(
    actor: Actor,
    live: Snapshot,
    given: ConnectionInput & { readonly name: string },
    { dryRun, check }: SaveOptions = {},
  ): Promise<ConnectionSummary> {
    requireAdministrator(actor, 'set up a connection');
    // A name is shown and logged, and a URL in its place may hold a password.
    if (/:\/\//.test(`${given.name} ${given.catalog}`))
      throw new Refusal('invalid', 'A URL cannot be the name of a connection or of its catalog.');
    const { name, catalog = null } = parseOrRefuse(Names, { name: given.name, catalog: given.catalog || undefined });
    if (/^\.\.?$/.test(name)) throw new Refusal('invalid', `A connection cannot be named ${quote(name)}.`);
    const { metalakeId } = live;
    const rows = await this.rows(actor, live);
    const old = rows.find((row) => row.name === name);
    if (!old && rows.length >= LIMITS.connections)
      throw new Refusal('invalid', `A metalake can have ${LIMITS.connections} connections. Delete one first.`);

    const row = { metalakeId, name, catalog, ...(await this.store.secrets.seal(given, { old })) };
    if (catalog !== null && !addressOf(row).database) {
      const message = 'To give a Trino catalog another name here, end the URL with its name there.';
      throw new Refusal('invalid', [{ message, path: ['catalog'] }]);
    }
    if (check) await check(await this.store.secrets.open(row));
    if (dryRun) return summaryOf(row);
    await this.store.securityLog.recording(async (tx) => {
      await tx.connection.upsert({ where: { metalakeId_name: { metalakeId, name } }, create: row, update: row });
      const detail = `${old ? 'Changed' : 'Made'} ${quote(name)}: ${row.url}, with ${passwordOf(row)}`;
      return [{ kind: 'CONNECTION_SET', metalakeId, actor, detail }];
    });
    return summaryOf(row);
  }

  /** Whether there was one. What was imported from it stays. */
  async delete(actor: Actor, live: Snapshot, name: string, { dryRun }: SaveOptions = {}): Promise<boolean> {
    requireAdministrator(actor, 'delete a connection');
    const row = (await this.rows(actor, live)).find((row) => row.name === normalize(name));
    if (!row || dryRun) return row !== undefined;
    const { metalakeId } = live;
    await this.store.securityLog.recording(async (tx) => {
      await tx.connection.deleteMany({ where: { metalakeId, name: row.name } });
      return [{ kind: 'CONNECTION_DELETED', metalakeId, actor, detail: `${quote(row.name)}: ${row.url}` }];
    });
    return true;
  }

  /** An import shows every name that the login can see, which no privilege short of ownership covers. */
  private async rows(actor: Actor, live: Snapshot): Promise<Row[]> {
    if (!actor.isAdministrator && !rightsIn(actor, live).isOwner)
      throw lacking('see or use a connection', needOn(live.state, 'OWNER'));
    const where = { metalakeId: live.metalakeId };
    const rows = await this.database.use((prisma) => prisma.connection.findMany({ where }));
    return rows.sort((a, b) => byText(a.name, b.name));
  }
}
