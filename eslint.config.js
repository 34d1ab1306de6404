import { isBuiltin } from 'node:module';
import { dirname, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import next from 'eslint-config-next/core-web-vitals';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const ROOT = fileURLToPath(new URL('.', import.meta.url));
const TESTS = ['**/*.test.ts', 'e2e/**', 'test/**'];

const RULES = ['lib/model', 'lib/engine', 'lib/changes'];

/** What each folder may import of ours, beside itself. `app` may import anything. */
const ARROWS = {
  'lib/model': { to: [], isPure: true },
  'lib/engine': { to: ['lib/model'], isPure: true },
  'lib/changes': { to: ['lib/model', 'lib/engine'] },
  'lib/reports': { to: ['lib/model', 'lib/engine'] },
  'lib/library': { to: [...RULES, 'lib/reports'], isPure: true },
  'lib/operations': { to: ['lib/model', 'lib/engine', 'lib/store'] },
  'lib/disk': { to: [] },
  'lib/store': { to: [...RULES, 'lib/connectors', 'lib/disk'], typesFrom: ['lib/sources'] },
  'lib/auth': { to: ['lib/model', 'lib/changes', 'lib/store'] },
  'lib/sources': { to: RULES },
  'lib/targets': { to: RULES },
  'lib/connectors': { to: [...RULES, 'lib/sources', 'lib/targets', 'lib/disk'] },
  'lib/services': { to: ['lib'], but: ['lib/cli'] },
  'lib/server': { to: ['lib', 'package.json'], but: ['lib/cli'] },
  'lib/cli': { to: ['lib', 'package.json'] },
  components: {
    to: ['lib/model'],
    typesFrom: ['lib/engine', 'lib/services', 'lib/sources', 'lib/server/rest/openapi'],
  },
};

/** A pure folder runs in a browser as well as on the server. */
const isImpure = (name) => isBuiltin(name) || /^(react|react-dom|next|next-auth|prisma|@prisma|pg)(\/|$)/.test(name);

const isIn = (path, folders) => folders.some((folder) => `${path}/`.startsWith(`${folder}/`));
const fromRoot = (path) => relative(ROOT, path).replaceAll(sep, '/');

/** Paths are resolved, not matched as text, so that no spelling of one gets past. */
const arrows = {
  meta: { type: 'problem', schema: [] },
  create(context) {
    const folder = Object.keys(ARROWS).find((folder) => isIn(fromRoot(context.filename), [folder]));
    if (!folder) return {};
    const { to, but = [], typesFrom = [], isPure } = ARROWS[folder];

    function check(node) {
      const name = node.source?.value;
      if (typeof name !== 'string') return;
      const refuse = () => context.report({ node, message: `${folder} may not import "${name}".` });
      if (!/^(\.|@\/)/.test(name)) return isPure && isImpure(name) && refuse();
      const path = name.startsWith('@/') ? resolve(ROOT, name.slice(2)) : resolve(dirname(context.filename), name);
      const isType = (node.importKind ?? node.exportKind) === 'type';
      if (isIn(fromRoot(path), but) || !isIn(fromRoot(path), [folder, ...to, ...(isType ? typesFrom : [])])) refuse();
    }
    return { 'ImportDeclaration, ImportExpression, ExportAllDeclaration, ExportNamedDeclaration': check };
  },
};

const NO_CLOCK = 'The engine has no clock: take the time as an argument.';

export default defineConfig(
  globalIgnores(['.next*/', 'dist/', 'data/', 'lib/store/generated/', 'test-results/', 'playwright-report/']),
  next,
  typescript.configs.recommended,
  {
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
      eqeqeq: ['error', 'smart'],
    },
  },
  {
    ignores: TESTS,
    plugins: { tagwarden: { rules: { arrows } } },
    rules: { 'tagwarden/arrows': 'error' },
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
  // Playwright's fixtures call a function named `use`.
  { files: ['e2e/**'], rules: { 'react-hooks/rules-of-hooks': 'off' } },
);
