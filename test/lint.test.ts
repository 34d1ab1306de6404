import { ESLint } from 'eslint';
import { expect, test } from 'vitest';

const eslint = new ESLint();

async function brokenRules(filePath, code) {
  const [result] = await eslint.lintText(code, { filePath });
  return result.messages.map(({ ruleId }) => ruleId);
}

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
