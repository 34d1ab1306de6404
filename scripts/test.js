// `npm test`: every check, then one line of totals. Only tests count as passed; any step that fails counts as failed.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureChromium } from './chromium.js';
import { findPostgres, NEWEST_POSTGRES } from './postgres.js';
import { run, runTool } from './project.js';
import { buildCommand, install } from './steps.js';
import { findTrino, launchTrino } from './trino.js';

const totals = { passed: 0, failed: 0, skipped: 0 };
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

/** `count` reads the JSON report that the step writes to the file it is given. */
async function step(title, work, count) {
  console.log(`\n== ${title}`);
  const report = join(reports, `${title}.json`);
  const succeeded = await work(report);
  const { passed = 0, failed = 0, skipped = 0 } = existsSync(report) ? count(JSON.parse(readFileSync(report))) : {};
  totals.passed += passed;
  totals.skipped += skipped;
  totals.failed += Math.max(failed, succeeded ? 0 : 1);
  if (!succeeded) notes.push(`Failed: ${title}`);
  return succeeded;
}

delete process.env.NODE_ENV;
await install();
await buildCommand();
if (!process.env.TEST_DATABASE_URL && !findPostgres()) {
  notes.push('Skipped the tests on a PostgreSQL server: install one, or set TEST_DATABASE_URL.');
}
if (!findPostgres()) notes.push('Skipped the rollouts to PostgreSQL, which start a server of their own: install one.');
else if (!findPostgres(NEWEST_POSTGRES)) {
  notes.push(`Skipped the rollouts to PostgreSQL ${NEWEST_POSTGRES}: install it as docs/development.md says.`);
}
if (!process.env.TEST_TRINO && !findTrino()) {
  notes.push('Skipped the tests on Trino: install it as docs/development.md says, or set TRINO_HOME.');
}
if (!process.env.TEST_THOROUGH)
  notes.push('Skipped the slowest drills, and ran fewer seeds and screens: set TEST_THOROUGH=1.');
if (!process.env.TEST_PACKAGE) notes.push('Skipped installing the package, which takes minutes: set TEST_PACKAGE=1.');

// Each uses one core, and speaks only if it fails.
await Promise.all([
  step('Format', () => runTool('prettier', ['--check', '.'], { quiet: true })),
  step('Lint', () => runTool('eslint', ['--max-warnings=0'], { quiet: true })),
  step('Imports', () => runTool('dependency-cruiser', ['app', 'components', 'lib'], { quiet: true })),
  step('Types', () => runTool('typescript', [], { quiet: true })),
]);
await step(
  'Unit tests',
  async (report) => {
    // One for all the files that need it, as it is slow to start.
    const trino = process.env.TEST_TRINO ? undefined : await launchTrino();
    const args = ['run', '--reporter=default', '--reporter=json', `--outputFile.json=${report}`];
    return runTool('vitest', args, { env: trino && { TEST_TRINO: trino.folder } }).finally(trino?.remove);
  },
  ({ numPassedTests: passed, numFailedTests: failed, numTotalTests }) => ({
    passed,
    failed,
    skipped: numTotalTests - passed - failed,
  }),
);
if (await step('Production build', () => run(process.execPath, ['scripts/build.js']))) {
  await step(
    'Browser tests',
    async (report) =>
      (await ensureChromium()) &&
      runTool('playwright', ['test', '--reporter=list,json'], { env: { PLAYWRIGHT_JSON_OUTPUT_FILE: report } }),
    ({ stats }) => ({ passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped }),
  );
}
finished = true;
