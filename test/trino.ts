import { randomInt, randomUUID } from 'node:crypto';
import { readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { afterAll } from 'vitest';
import { connectTrino, trinoName, trinoText } from '../lib/connectors/trino/session';
import { findTrino, launchTrino, REFRESH_MS, trinoIn } from '../scripts/trino.js';
import { IS_THOROUGH } from './effort';

const hasTrino = Boolean(process.env.TEST_TRINO || (IS_THOROUGH && findTrino()));

/** Everyone may do everything, and `admin` may create catalogs. */
export const OPEN_RULES = { catalogs: [{ user: 'admin', allow: 'owner' }, { allow: 'all' }] };

const cleanups = [];
afterAll(async () => {
  for (const cleanup of cleanups.toReversed()) await cleanup();
});

/**
 * A real Trino with no catalog but `system` and with OPEN_RULES, for this file alone. Await it once, at the top of the file.
 * It waits its turn on that of TEST_TRINO, or else a thorough run starts one if it is installed. Otherwise it is undefined.
 */
export async function startTrino() {
  if (!hasTrino) return undefined;
  const own = process.env.TEST_TRINO ? undefined : await launchTrino();
  const folder = own?.folder ?? process.env.TEST_TRINO;
  const turn = { stale: 60_000, retries: { retries: 3_600, factor: 1, minTimeout: 500 } };
  cleanups.push(own?.remove ?? (await lock(join(folder, 'url'), turn)));
  const { url, rulesFile } = trinoIn(folder);

  const urlOf = (user: string, catalog = '') =>
    `${url.replace('//', `//${encodeURIComponent(user)}@`)}${catalog && `/${encodeURIComponent(catalog)}`}`;
  /** As `user`, who signs in as themselves. */
  const query = (sql: string, user = 'admin') => connectTrino({ url: urlOf(user) }, { connectSeconds: 60 }).query(sql);
  /** Waits until Trino has dropped the rules that it read before now. */
  const reloaded = () => sleep(REFRESH_MS + 50);

  async function setRules(rules: object | string) {
    writeFileSync(`${rulesFile}.next`, typeof rules === 'string' ? rules : JSON.stringify(rules));
    renameSync(`${rulesFile}.next`, rulesFile);
    await reloaded();
  }

  /** The connectors are `memory`, `iceberg`, `tpch` and `postgresql`. The name must be plain: Trino 434 would keep its quotes. */
  async function createCatalog(name: string, connector = 'memory', properties: Record<string, string> = {}) {
    // With the same settings, Trino would bring back a dropped catalog of that name, tables and all.
    const fresh = {
      memory: { 'memory.max-data-per-node': `${2 ** 27 + randomInt(2 ** 27)}B` },
      iceberg: {
        'iceberg.catalog.type': 'TESTING_FILE_METASTORE',
        'hive.metastore.catalog.dir': `file://${join(folder, 'warehouses', randomUUID())}`,
      },
    }[connector];
    const given = Object.entries({ ...fresh, ...properties }).map(
      ([key, value]) => `${trinoName(key)} = ${trinoText(value)}`,
    );
    await query(`CREATE CATALOG ${name} USING ${connector}${given.length ? ` WITH (${given})` : ''}`);
  }

  async function reset() {
    await setRules(OPEN_RULES);
    const beside = readdirSync(dirname(rulesFile)).map((name) => join(dirname(rulesFile), name));
    for (const file of beside) if (file !== rulesFile) rmSync(file, { recursive: true });
    for (const [name] of await query('SHOW CATALOGS')) if (name !== 'system') await query(`DROP CATALOG ${name}`);
  }

  await reset();
  return { urlOf, rulesFile, query, reloaded, setRules, createCatalog, reset };
}
