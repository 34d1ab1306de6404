import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../scripts/project.js';

const CACHE = join(ROOT, 'node_modules/.cache/tagwarden');
const { version } = JSON.parse(readFileSync(join(ROOT, 'node_modules/@electric-sql/pglite/package.json'), 'utf8'));
const TEMPLATE = join(CACHE, `pglite-${version}`);

const INITIALISE = `
  import { PGlite } from '@electric-sql/pglite';
  await (await PGlite.create(process.argv[1])).close();`;

/** It appears whole or not at all. Of test processes that make it at once, the first to finish wins. */
function makeTemplate(): void {
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(`${TEMPLATE}-`);
  try {
    execFileSync(process.execPath, ['--input-type=module', '--eval', INITIALISE, draft], { cwd: ROOT });
    renameSync(draft, TEMPLATE);
  } catch (error) {
    rmSync(draft, { recursive: true, force: true });
    if (!existsSync(TEMPLATE)) throw error;
  }
}

/** Spares a data folder the seconds that PGlite takes to initialise. The copy has no tables: migrations still run. */
export function copyEmptyDatabase(folder: string): string {
  if (!existsSync(TEMPLATE)) makeTemplate();
  const path = join(folder, 'database');
  cpSync(TEMPLATE, path, { recursive: true });
  return path;
}
