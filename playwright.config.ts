import { defineConfig } from '@playwright/test';
import { findChromium, findHeadlessShell } from './scripts/chromium.js';
import { IS_THOROUGH } from './test/effort';

/** These start their own servers. The others share their worker's: see e2e/support. */
const ON_THEIR_OWN = ['e2e/{accounts,backups,limits,package,server,worker}.spec.ts', '{security,week}/*.spec.ts'];

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  // A worker keeps its server until it meets other fixtures, so like runs with like. The short tests fill the end.
  projects: [
    { name: 'console', testIgnore: ['api/**', ...ON_THEIR_OWN] },
    { name: 'server', testMatch: ON_THEIR_OWN },
    { name: 'api', testMatch: 'api/*.spec.ts' },
  ],
  grepInvert: IS_THOROUGH || process.env.DEMO ? undefined : /@thorough/,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: process.env.DEMO ? 0 : 180_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  reportSlowTests: null,
  use: {
    viewport: { width: 1280, height: 800 },
    // Animations are drawn in software here, and nobody is watching.
    reducedMotion: process.env.DEMO ? 'no-preference' : 'reduce',
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: (!process.env.DEMO && findHeadlessShell()) || findChromium(),
      args: [
        '--disable-gpu',
        '--disable-quic',
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-sync',
      ],
    },
  },
});
