// `npm run migration -- NAME` writes the SQL for what changed in prisma/schema.prisma since the last migration.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { refuse, ROOT } from './project.js';
import { diffSchemas } from './schema-diff.js';

const name = process.argv[2] ?? '';
if (!/^[a-z0-9_]+$/.test(name)) refuse('Usage: npm run migration -- NAME (lower-case letters, digits and _)');

const migrations = join(ROOT, 'prisma/migrations');
const snapshot = join(ROOT, 'prisma/migrated.snapshot');
const schema = readFileSync(join(ROOT, 'prisma/schema.prisma'), 'utf8');
const sql = await diffSchemas(existsSync(snapshot) ? readFileSync(snapshot, 'utf8') : undefined, schema);

if (sql.includes('This is an empty migration')) {
  console.log('The schema needs no migration.');
} else {
  const number = Math.max(0, ...readdirSync(migrations).map((folder) => parseInt(folder))) + 1;
  const folder = join(migrations, `${String(number).padStart(4, '0')}_${name}`);
  mkdirSync(folder);
  writeFileSync(join(folder, 'migration.sql'), sql);
  writeFileSync(snapshot, schema);
  console.log(`Wrote ${folder}/migration.sql. Read it before you commit it: a rename comes out as a drop and an add.`);
}
