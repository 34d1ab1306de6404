import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { knownMigrations, sqlOf } from '../lib/store/migrate';
import { ROOT } from '../scripts/project.js';
import { QUICK_WASM } from './node-flags.js';

const CACHE = join(ROOT, 'node_modules/.cache/tagwarden');
const { version } = JSON.parse(readFileSync(join(ROOT, 'node_modules/@electric-sql/pglite/package.json'), 'utf8'));

const INITIALISE = `
  import { readFileSync } from 'node:fs';
  import { PGlite } from '@electric-sql/pglite';
  const database = await PGlite.create(process.argv[1]);
  await database.exec(readFileSync(0, 'utf8'));
  await database.close();`;

/** It appears whole or not at all. Of test processes that make it at once, the first to finish wins. */
function makeTemplate(template: string, sql: string): void {
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${template}-`);
  try {
    const args = [...QUICK_WASM, '--input-type=module', '--eval', INITIALISE, draft];
    execFileSync(process.execPath, args, { cwd: ROOT, input: sql });
    renameSync(draft, template);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(template)) throw error;
  }
}

function copyTemplate(folder: string, sql: string): string {
  const template = join(CACHE, `pglite-${version}-${hash('sha1', sql).slice(0, 12)}`);
  if (!existsSync(template)) makeTemplate(template, sql);
  const path = join(folder, 'database');
  cpSync(template, path, { recursive: true });
  return path;
}

/** Spares a data folder the seconds that PGlite takes to initialise. The copy has no tables: migrations still run. */
export const copyEmptyDatabase = (folder: string): string => copyTemplate(folder, '');

/** Spares it the migrations too. The copy has every table, and no rows in them. */
export function copyMigratedDatabase(folder: string): string {
  const migrations = knownMigrations().map((name) => `${sqlOf(name)};\nINSERT INTO _migrations VALUES ('${name}');`);
  return copyTemplate(folder, ['CREATE TABLE _migrations (name text PRIMARY KEY);', ...migrations].join('\n'));
}
