import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint();

async function brokenRules(filePath, code) {
  const [result] = await eslint.lintText(code, { filePath });
  return result.messages.map(({ ruleId }) => ruleId);
}

test.each([
  ['lib/model/x.ts', `export * from '../engine';`],
  ['lib/model/x.ts', `import 'fs';`],
  ['lib/engine/x.ts', `import '../store/store';`],
  ['lib/engine/deep/x.ts', `import '../../model/../changes';`],
  ['lib/engine/x.ts', `import '@/lib/changes';`],
  ['lib/engine/x.ts', `await import('node:fs');`],
  ['lib/engine/x.ts', `import 'react';`],
  ['lib/engine/x.ts', `import '@prisma/client';`],
  ['lib/changes/x.ts', `import '../store';`],
  ['lib/reports/x.ts', `import '../changes';`],
  ['lib/store/x.ts', `import '../auth';`],
  ['lib/auth/x.ts', `import '../engine';`],
  ['lib/services/x.ts', `import '../cli/output';`],
  ['lib/server/x.ts', `import '../cli/output';`],
  ['lib/cli/x.ts', `import '@/app/layout';`],
  ['components/ui/x.tsx', `import '@/lib/store';`],
  ['components/ui/x.tsx', `export { page } from '@/lib/services/paging';`],
])('%s may not say: %s', async (file, code) => {
  expect(await brokenRules(file, code)).toEqual(['tagwarden/arrows']);
});

test.each([
  ['lib/engine/deep/x.ts', `import '../../model/state';`],
  ['lib/auth/x.ts', `import '../store';`],
  ['components/ui/x.tsx', `export type { Page } from '@/lib/services/paging';`],
  ['app/x.ts', `import '@/lib/store';`],
])('%s may say: %s', async (file, code) => {
  expect(await brokenRules(file, code)).toEqual([]);
});

test('the engine may not read the clock', async () => {
  expect(await brokenRules('lib/engine/x.ts', 'export const times = [Date.now(), new Date(), new Date(0)];')).toEqual([
    'no-restricted-properties',
    'no-restricted-syntax',
  ]);
});

test('an exported function states its return type', async () => {
  expect(await brokenRules('lib/model/x.ts', 'export const one = () => 1;')).toEqual([
    '@typescript-eslint/explicit-module-boundary-types',
  ]);
});
