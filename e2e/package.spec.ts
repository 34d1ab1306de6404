/** Installs the project as its users do, and runs it from there. It is slow and needs the registry, so it must be asked for. */
import { execFile, spawn } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from '@playwright/test';
import { unprivileged } from '../scripts/postgres.js';
import { ROOT } from '../scripts/project.js';
import { Operator } from './support/operator';
import { TestServer } from './support/server';

test.skip(!process.env.TEST_PACKAGE, 'TEST_PACKAGE is not set');
test.describe.configure({ timeout: 900_000 });

const SAMPLE = 'node_modules/tagwarden/public/sample-company.yaml';
const READ = { user: 'alice.moreau', action: 'SELECT_TABLE', object: 'lakehouse.finance.orders' };
const WITH_THE_LIBRARY = `
  import { readFileSync } from 'node:fs';
  import { check, load } from 'tagwarden';
  console.log(JSON.stringify(check(await load(readFileSync('${SAMPLE}', 'utf8')), ${JSON.stringify(READ)})));`;

// The user's own store stays out of it. Without the last, Prisma's install script downloads an engine that we never run.
const env = {
  ...process.env,
  DATABASE_URL: '',
  TAGWARDEN_DATA: './data',
  PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
};
const run = async (program, args, options) => (await promisify(execFile)(program, args, { env, ...options })).stdout;

let scratch;
test.beforeEach(() => {
  scratch = mkdtempSync(join(tmpdir(), 'tagwarden-package-'));
  chmodSync(scratch, 0o755);
});
test.afterEach(async () => {
  await run('chmod', ['-R', 'u+w', scratch]);
  rmSync(scratch, { recursive: true });
});

async function packed() {
  const [{ filename }] = JSON.parse(await run('npm', ['pack', '--json', '--pack-destination', scratch], { cwd: ROOT }));
  return join(scratch, filename);
}

/** A repository of the files as they are now, committed or not. */
async function committed() {
  const repository = join(scratch, 'tagwarden.git');
  const settings = ['user.name=test', 'user.email=', 'commit.gpgSign=false'].flatMap((setting) => ['-c', setting]);
  const git = (...args) => run('git', ['--git-dir', repository, '--work-tree', ROOT, ...settings, ...args]);
  await run('git', ['init', '--bare', repository]);
  await git('add', '--all', ROOT);
  await git('commit', '--quiet', '--message', 'Test');
  return `git+${pathToFileURL(repository)}`;
}

/** Gives a new folder that has the package in a read-only node_modules. */
async function installed(source) {
  const cwd = join(scratch, 'a project');
  mkdirSync(cwd);
  chmodSync(cwd, 0o777);
  // Else npm would look for a project in the folders above.
  writeFileSync(join(cwd, 'package.json'), '{}');
  await run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', source], { cwd });
  await run('chmod', ['-R', 'a+rX,a-w', 'node_modules'], { cwd });
  return cwd;
}

const changedSince = (time, folder) =>
  readdirSync(folder, { recursive: true }).filter((name) => lstatSync(join(folder, name)).mtimeMs > time);

for (const [from, sourceOf] of [
  ['npm pack', packed],
  ['a git URL', committed],
]) {
  test(`installed from ${from}, the command, the library and the console work`, async ({ page }) => {
    const cwd = await installed(await sourceOf());
    const installedAt = Date.now();
    const tagwarden = join(cwd, 'node_modules/.bin/tagwarden');
    // Root could write to a read-only folder.
    const asUser = { cwd, ...unprivileged() };
    expect(readdirSync(join(cwd, 'node_modules/tagwarden/.next'))).not.toContain('cache');

    const flags = Object.entries(READ).flatMap(([name, value]) => [`--${name}`, value]);
    const decision = JSON.parse(await run(tagwarden, ['check', SAMPLE, ...flags, '--json'], asUser));
    expect(decision).toMatchObject({ allowed: true, reason: 'ALLOWED' });
    const { explanation: _, ...plain } = decision;
    expect(JSON.parse(await run('node', ['--input-type=module', '--eval', WITH_THE_LIBRARY], asUser))).toEqual(plain);
    expect(existsSync(join(cwd, 'node_modules/tagwarden/lib/library/tagwarden.d.ts'))).toBe(true);

    const server = new TestServer({
      data: join(cwd, 'data'),
      env: { TAGWARDEN_ADMIN_PASSWORD: '' },
      run: (_, options) => spawn(tagwarden, ['serve', '--port', '0'], { ...options, ...asUser }),
    });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('response', (response) => response.status() >= 400 && faults.push(response.url()));
    try {
      await server.start();
      await expect.poll(() => server.output).toContain('only this once');
      expect(server.output).toContain(join(cwd, 'data'));
      const me = new Operator(page, server);
      await me.signInByForm('admin', /Password: +(\S+)/.exec(server.output)[1]);
      // The sample is an asset, goes through a server action, and has filters for the SQL parser.
      await me.click('Load the sample company');
      await page.waitForURL(/\/m\/larkspur/);
      await me.newTag('packaged');
      await expect(await me.explain(READ.user, READ.object)).toContainText('Allowed');
      expect(await page.evaluate(() => [...document.fonts].some(({ status }) => status === 'loaded'))).toBe(true);
      await page.goto('about:blank');
      expect(await server.stop()).toBe(0);
      expect(server.output).not.toMatch(/"level":"(warn|error)"/);

      await server.start();
      expect((await page.request.get(`${server.url}/api/metalakes/larkspur/tags/packaged`)).status()).toBe(200);
      await run(tagwarden, ['backup', 'data/store.backup'], asUser);
      expect(lstatSync(join(cwd, 'data/store.backup')).size).toBeGreaterThan(10_000);
    } finally {
      await server.dispose();
    }
    expect(faults).toEqual([]);
    expect(changedSince(installedAt, join(cwd, 'node_modules'))).toEqual([]);
    expect(readdirSync(cwd).sort()).toEqual(['data', 'node_modules', 'package-lock.json', 'package.json']);
  });
}
