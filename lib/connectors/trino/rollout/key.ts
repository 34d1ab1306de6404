/*
 * The key of the HASH mask cannot stand in a rule, as EXPLAIN shows a mask's text. It is in a table of a catalog of its
 * own, which the rules keep from every user, and a mask reads it with the rights of a user whom nobody can act as.
 */
import { createHmac, randomUUID } from 'node:crypto';
import type { Target } from '../../../targets/target';
import { isLoopback } from '../../postgresql/tls';
import { canImpersonate, digest, identitiesFor, isGoverned } from '../identities';
import { trinoErrorOf, trinoName, type TrinoSession, trinoText } from '../session';

export const KEY_CATALOG = 'tagwarden_keys';

export const ADD_KEY_CATALOG = `put connector.name=memory in etc/catalog/${KEY_CATALOG}.properties on each node, and restart Trino`;

/** The names of a catalog's tables in that one begin so. */
export const keyPrefix = (catalog: string): string => `key_${digest(catalog)}_`;

/** SQL that gives the key, or else a sentence that says what to set up. `isEarly` means that the next rules mend it. */
export type Hashing =
  | { readonly key: string; readonly advice?: undefined; readonly isEarly?: undefined }
  | { readonly key?: undefined; readonly advice: string; readonly isEarly?: boolean };

export const NO_KEY: Hashing = { advice: 'Tagwarden has no key for it' };

const WORD_BYTES = 8;
const SAMPLE = 'Is this the key?';

export class KeyTable {
  private readonly keeper: string;

  constructor(
    private readonly session: TrinoSession,
    private readonly catalog: string,
    private readonly target: Pick<Target, 'hashKey' | 'password'>,
  ) {
    this.keeper = identitiesFor(catalog).keeper;
  }

  /** Changes nothing. Returns undefined where the key could be stored, but is not yet. */
  async look(): Promise<Hashing | undefined> {
    const { hashKey, password } = this.target;
    if (!hashKey) return NO_KEY;
    if (!password && !isLoopback(new URL(this.session.address.url).hostname.replace(/[[\]]/g, ''))) {
      return { advice: 'A Trino that asks for no password cannot keep the key: give the target an https URL and one' };
    }
    if (!(await isGoverned(this.session, this.catalog)) || !(await canImpersonate(this.session, this.keeper))) {
      return { advice: 'The next rollout, once Trino has loaded these rules, stores its key', isEarly: true };
    }
    const key = `(SELECT secret FROM ${this.tableOf(hashKey)})`;
    try {
      const hash = await this.value(`SELECT lower(to_hex(hmac_sha256(to_utf8(${trinoText(SAMPLE)}), ${key})))`);
      return hash === createHmac('sha256', hashKey).update(SAMPLE).digest('hex') ? { key } : undefined;
    } catch (error) {
      if (!trinoErrorOf(error)) throw error;
      if (trinoErrorOf(error) !== 'CATALOG_NOT_FOUND') return undefined;
      return {
        advice: `Trino needs a place for its key: ${ADD_KEY_CATALOG}`,
      };
    }
  }

  /** Stores the key if Trino lacks it, as after a restart. */
  async ensure(): Promise<Hashing> {
    const found = await this.look();
    if (found || !this.target.hashKey) return found ?? NO_KEY;
    const fault = await this.store(this.target.hashKey).catch((error) => trinoErrorOf(error) ?? Promise.reject(error));
    // Another rollout may have stored it at the same moment.
    return (await this.look()) ?? { advice: `Trino did not store its key in ${KEY_CATALOG} (${fault ?? 'no row'})` };
  }

  private tableOf(key: Buffer): string {
    return this.named(digest(key.toString('hex')));
  }

  private named(suffix: string): string {
    return trinoName(KEY_CATALOG, 'default', keyPrefix(this.catalog) + suffix);
  }

  private async value(sql: string): Promise<unknown> {
    return (await this.session.query(sql, { user: this.keeper, readsRows: true }))[0]?.[0];
  }

  /** Trino logs statements and not their results, so the key is sent under a one-time pad that Trino itself has drawn. */
  private async store(key: Buffer): Promise<undefined> {
    const [table, pads] = [this.tableOf(key), this.named(randomUUID())];
    const random = Array(3).fill('CAST(uuid() AS varbinary)').join(' || ');
    await this.value(`CREATE TABLE ${pads} AS SELECT sha256(${random}) pad`);
    try {
      const pad = Buffer.from(String(await this.value(`SELECT to_hex(pad) FROM ${pads}`)), 'hex');
      const words = Array.from({ length: key.length / WORD_BYTES }, (_, i) => {
        const at = i * WORD_BYTES;
        const padded = key.readBigInt64BE(at) ^ pad.readBigInt64BE(at);
        return `to_big_endian_64(bitwise_xor(BIGINT '${padded}', from_big_endian_64(substr(pad, ${at + 1}, ${WORD_BYTES}))))`;
      });
      await this.value(`DROP TABLE IF EXISTS ${table}`);
      await this.value(`CREATE TABLE ${table} AS SELECT ${words.join(' || ')} secret FROM ${pads}`);
    } finally {
      await this.value(`DROP TABLE ${pads}`);
    }
  }
}
