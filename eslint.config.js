import next from 'eslint-config-next/core-web-vitals';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.ts', 'e2e/**', 'test/**'];

const NO_CLOCK = 'The engine has no clock: take the time as an argument.';

export default defineConfig(
  globalIgnores([
    '.next*/',
    'dist/',
    'data/',
    'lib/store/generated/',
    'test-results/',
    'playwright-report/',
    'next-env.d.ts',
  ]),
  // React's and Next's rules take half of the time, and have nothing to say elsewhere.
  { files: ['{app,components}/**', 'instrumentation*.ts'], extends: [next] },
  typescript.configs.recommended,
  {
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      eqeqeq: ['error', 'smart'],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: TESTS,
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  {
    files: ['lib/engine/**'],
    ignores: TESTS,
    rules: {
      'no-restricted-globals': ['error', 'process', 'fetch', { name: 'performance', message: NO_CLOCK }],
      'no-restricted-properties': ['error', { object: 'Date', property: 'now', message: NO_CLOCK }],
      'no-restricted-syntax': [
        'error',
        { selector: 'NewExpression[callee.name="Date"][arguments.length=0]', message: NO_CLOCK },
        { selector: 'CallExpression[callee.name="Date"]', message: NO_CLOCK },
      ],
    },
  },
  {
    ignores: ['components/ui/link.tsx'],
    rules: { 'no-restricted-imports': ['error', { name: 'next/link', message: 'Use components/ui/link.' }] },
  },
);
