import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';
import { QUICK_WASM } from './test/node-flags.js';

export default defineConfig({
  resolve: { alias: { '@': fileURLToPath(new URL('.', import.meta.url)) } },
  test: {
    include: ['{lib,components,app,test}/**/*.test.ts'],
    maxWorkers: Math.min(availableParallelism(), 8),
    execArgv: QUICK_WASM,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
