import { execFileSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

test('no two migrations have one number', () => {
  const numbers = readdirSync('prisma/migrations').map((name) => parseInt(name));
  expect(numbers).toEqual([...new Set(numbers)]);
});

test('a new migration is numbered after the highest, though a number is left out', () => {
  const copy = mkdtempSync(join(tmpdir(), 'tagwarden-migration-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  for (const path of ['package.json', 'scripts', 'prisma']) cpSync(path, join(copy, path), { recursive: true });
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  mkdirSync(join(copy, 'prisma/migrations/0500_highest'));
  appendFileSync(join(copy, 'prisma/schema.prisma'), '\nmodel Note {\n  id Int @id\n}\n');

  execFileSync(process.execPath, ['scripts/migration.js', 'notes'], { cwd: copy });
  expect(readFileSync(join(copy, 'prisma/migrations/0501_notes/migration.sql'), 'utf8')).toContain('TABLE "Note"');
});
