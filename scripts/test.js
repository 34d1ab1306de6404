// `npm test`: every check, then one line of totals. Only tests count as passed; any step that fails counts as failed.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureChromium } from './chromium.js';
import { findPostgres, NEWEST_POSTGRES, startPostgres } from './postgres.js';
import { readJson, run, runTool } from './project.js';
import { buildCommand, install } from './steps.js';
import { findTrino, launchTrino } from './trino.js';

const totals = { passed: 0, failed: 0, skipped: 0 };
/** @type {string[]} */
const notes = [];
const reports = mkdtempSync(join(tmpdir(), 'tagwarden-reports-'));
let finished = false;

process.on('exit', () => {
  rmSync(reports, { recursive: true });
  if (!finished) totals.failed++;
  const { passed, failed, skipped } = totals;
  console.log(['', ...notes, `${passed} passed, ${failed} failed${skipped ? `, ${skipped} skipped` : ''}`].join('\n'));
  process.exitCode = failed ? 1 : 0;
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit());

/**
 * `count` reads the JSON report that the step writes to the file it is given.
 * @param {string} title
 * @param {(report: string) => Promise<boolean>} work
 * @param {(report: any) => Partial<typeof totals>} [count]
 */
async function step(title, work, count) {
  console.log(`\n== ${title}`);
  const [report, start] = [join(reports, `${title}.json`), Date.now()];
  const succeeded = await work(report);
  const counts = count && existsSync(report) ? count(readJson(report)) : {};
  totals.passed += counts.passed ?? 0;
  totals.skipped += counts.skipped ?? 0;
  totals.failed += Math.max(counts.failed ?? 0, succeeded ? 0 : 1);
  console.log(`== ${title}: ${Math.round((Date.now() - start) / 1000)} s`);
  if (!succeeded) notes.push(`Failed: ${title}`);
  return succeeded;
}

Reflect.deleteProperty(process.env, 'NODE_ENV');
await install();
await buildCommand();
if (!process.env.TEST_DATABASE_URL && !findPostgres()) {
  notes.push('Skipped the tests on a PostgreSQL server: install one, or set TEST_DATABASE_URL.');
}
if (!findPostgres()) notes.push('Skipped the rollouts to PostgreSQL, which start a server of their own: install one.');
else if (process.env.TEST_THOROUGH && !findPostgres(NEWEST_POSTGRES)) {
  notes.push(`Skipped the rollouts to PostgreSQL ${NEWEST_POSTGRES}: install it as docs/development.md says.`);
}
if (process.env.TEST_THOROUGH && !process.env.TEST_TRINO && !findTrino()) {
  notes.push('Skipped the tests on Trino: install it as docs/development.md says, or set TRINO_HOME.');
}
if (!process.env.TEST_THOROUGH)
  notes.push(
    'Skipped Trino, the drills and the longest browser tests, and ran fewer seeds, screens and versions: set TEST_THOROUGH=1.',
  );
if (!process.env.TEST_PACKAGE) notes.push('Skipped installing the package, which takes minutes: set TEST_PACKAGE=1.');

/** Each is a title, a package and its arguments. */
const CHECKS = [
  'Types @typescript/native',
  'Format prettier --check --cache .',
  'Lint eslint --max-warnings=0 --cache --cache-strategy=content --cache-location=node_modules/.cache/eslint/',
  'Imports dependency-cruiser app components lib',
  'Unused knip --no-progress',
];

/** These speak only if they fail. Gives whether the console was built. */
async function checkAndBuild() {
  for (const [title = '', tool = '', ...args] of CHECKS.map((check) => check.split(' ')))
    await step(title, () => runTool(tool, args, { quiet: true }));
  return step('Production build', () => run(process.execPath, ['scripts/build.js'], { quiet: true }));
}

/** @param {string} report */
async function runUnitTests(report) {
  // One of each for all the files that need it, as they are slow to start.
  const postgres = process.env.TEST_DATABASE_URL ? undefined : await startPostgres();
  const trino = process.env.TEST_THOROUGH && !process.env.TEST_TRINO ? await launchTrino() : undefined;
  const env = { ...(postgres && { TEST_DATABASE_URL: postgres.url }), ...(trino && { TEST_TRINO: trino.folder }) };
  const args = ['run', '--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
  return runTool('vitest', args, { env }).finally(() => [postgres, trino].forEach((server) => server?.remove()));
}

// Side by side, as the unit tests leave a core idle while they wait for Trino.
const [isBuilt] = await Promise.all([
  checkAndBuild(),
  step('Unit tests', runUnitTests, ({ numPassedTests: passed, numFailedTests: failed, numTotalTests }) => ({
    passed,
    failed,
    skipped: numTotalTests - passed - failed,
  })),
]);
if (isBuilt) {
  await step(
    'Browser tests',
    async (report) =>
      (await ensureChromium()) &&
      runTool('playwright', ['test', '--reporter=list,json'], { env: { PLAYWRIGHT_JSON_OUTPUT_FILE: report } }),
    ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped }),
  );
}
finished = true;
