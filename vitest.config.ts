import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { QUICK_WASM } from './test/node-flags.js';

/** These open no database and change nothing global, so they can share a process, and what it has loaded and compiled. */
const STATELESS =
  '{components,lib/{model,engine,changes,reports,services/{catalog,console,plans},sources/{datahub,dbt,sheets,sync}}}/**/*.test.ts';

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    projects: [
      { extends: true, test: { name: 'rules', include: [STATELESS], isolate: false } },
      { extends: true, test: { name: 'server', include: ['{lib,app,test}/**/*.test.ts'], exclude: [STATELESS] } },
    ],
    maxWorkers: Math.min(availableParallelism(), 8),
    // The properties make much short-lived garbage, which a larger young generation collects less often.
    execArgv: [...QUICK_WASM, '--max-semi-space-size=64'],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
