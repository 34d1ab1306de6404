import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';

const REFUSED = [
  ['lib/model/x.ts', `export * from '../engine';`, 'layers'],
  ['lib/model/x.ts', `import 'fs';`, 'portable'],
  ['lib/engine/x.ts', `import '../store/store';`, 'layers'],
  ['lib/engine/deep/x.ts', `import '../../model/../changes';`, 'layers'],
  ['lib/engine/x.ts', `import '@/lib/changes';`, 'layers'],
  ['lib/engine/x.ts', `await import('node:fs');`, 'portable'],
  ['lib/engine/x.ts', `import 'react';`, 'portable'],
  ['lib/engine/x.ts', `import '@prisma/client';`, 'portable'],
  ['lib/changes/x.ts', `import '../store';`, 'layers'],
  ['lib/reports/x.ts', `import '../changes';`, 'layers'],
  ['lib/store/x.ts', `import '../auth';`, 'layers'],
  ['lib/auth/x.ts', `import '../engine';`, 'layers'],
  ['lib/services/x.ts', `import '../cli/output';`, 'layers'],
  ['lib/services/x.ts', `import '../server/failure';`, 'layers'],
  ['lib/server/x.ts', `import '../cli/output';`, 'layers'],
  ['lib/cli/x.ts', `import '@/app/layout';`, 'layers'],
  ['components/ui/x.tsx', `import '@/lib/store';`, 'layers'],
  ['components/ui/x.tsx', `export { page } from '@/lib/services/paging';`, 'layers'],
  ['lib/changes/x.ts', `import '../engine/check';`, 'engine-index'],
  ['app/x.ts', `export type { Task } from '@/lib/engine/check';`, 'engine-index'],
  ['lib/disk/first.ts', `import './second';`, 'no-circular'],
];

const ALLOWED = [
  ['lib/engine/deep/x.ts', `import '../../model/state';`],
  ['lib/auth/x.ts', `import '../store';`],
  ['components/ui/x.tsx', `export type { Page } from '@/lib/services/paging';`],
  ['app/x.ts', `import '@/lib/store';`],
  ['lib/changes/x.ts', `import '../engine';`],
  ['lib/engine/x.ts', `import './check';`],
];

/** What the cases import. */
const MODULES = `app/layout lib/auth/index lib/changes/index lib/cli/output lib/engine/check lib/engine/index
  lib/model/state lib/server/failure lib/services/paging lib/store/index lib/store/store`.split(/\s+/);

const CASES = [...REFUSED, ...ALLOWED];

/** Each case has a file of its own, so that one run checks them all. */
const pathOf = (file, code) => file.replace('x.ts', `x${CASES.findIndex(([f, c]) => f === file && c === code)}.ts`);

let violations;
beforeAll(() => {
  const cwd = mkdtempSync(join(tmpdir(), 'tagwarden-imports-'));
  const write = (path, code) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), code);
  };
  for (const file of ['.dependency-cruiser.js', 'package.json', 'tsconfig.json']) copyFileSync(file, join(cwd, file));
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
  for (const path of MODULES) write(`${path}.ts`, '');
  write('lib/disk/second.ts', `import './first';`);
  for (const [file, code] of CASES) write(pathOf(file, code), code);

  const args = [resolve('node_modules/.bin/depcruise'), '--output-type=json', 'app', 'components', 'lib'];
  ({ violations } = JSON.parse(spawnSync(process.execPath, args, { cwd, encoding: 'utf8' }).stdout).summary);
  rmSync(cwd, { recursive: true });
});

const brokenRules = (file, code) =>
  violations.filter(({ from }) => from === pathOf(file, code)).map(({ rule }) => rule.name);

test.each(REFUSED)('%s may not say: %s', (file, code, rule) => expect(brokenRules(file, code)).toEqual([rule]));

test.each(ALLOWED)('%s may say: %s', (file, code) => expect(brokenRules(file, code)).toEqual([]));
