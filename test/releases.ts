/** The stores that earlier releases wrote, as scripts/fixtures.js keeps them. */
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { storedTables } from '../lib/store/backup/catalog';
import { fill } from '../lib/store/backup/fill';
import { readBackup } from '../lib/store/backup/format';
import { applyMigrations } from '../lib/store/migrate';
import { connect } from '../lib/store/open';
import { inTransaction } from '../lib/store/transaction';
import { newBareFolder, newPostgresDatabase } from './databases';
import { IS_THOROUGH } from './effort';

/** The last release that kept its generated keys in the database. */
export const KEYS_INSIDE = '0014-3fbbddd';

export const fixtureOf = (release, name) => `test/fixtures/${release}/${name}`;

export const textOfBackup = (file) => gunzipSync(readFileSync(file)).toString();

export function folderOf(release) {
  const location = newBareFolder();
  const input = brotliDecompressSync(readFileSync(fixtureOf(release, 'folder.tar.br')));
  execFileSync('tar', ['-x'], { cwd: location.folder, input });
  return { ...location, isScratch: !IS_THOROUGH };
}

/** A PostgreSQL database with that release's tables and rows. Unlike `restore`, this migrates nothing. */
export async function databaseOf(release) {
  const [location, backup] = [await newPostgresDatabase(), fixtureOf(release, 'store.backup')];
  const [connection, { migrations }] = [await connect(location), await readBackup(backup)];
  await inTransaction(connection.pool, async (client) => {
    await applyMigrations(client, migrations);
    await fill(client, await storedTables(client, migrations), backup);
  }).finally(() => connection.close());
  return location;
}
