import { execFileSync, fork, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmdirSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { afterAll, onTestFinished } from 'vitest';
import { ROOT } from '../scripts/project.js';
import { QUICK_WASM } from './node-flags.js';

/** As deep as lib/store, so that it finds the migrations. */
const PROGRAM = join(ROOT, `node_modules/.cache/store-process-${randomUUID()}.mjs`);
let isBuilt = false;
afterAll(() => rmSync(PROGRAM, { force: true }));

/** Starts store-process.ts, and resolves once its store is open. It ends with the test. */
export async function startStore(location) {
  if (!isBuilt) {
    // Packages too, but for those that read files of their own: loading them one by one is most of a start.
    buildSync({
      entryPoints: [join(ROOT, 'test/store-process.ts')],
      outfile: PROGRAM,
      bundle: true,
      external: ['@electric-sql/pglite', 'libpg-query'],
      banner: { js: `const require = process.getBuiltinModule('module').createRequire(import.meta.url);` },
      mainFields: ['module', 'main'],
      platform: 'node',
      format: 'esm',
    });
    isBuilt = true;
  }
  const child = fork(PROGRAM, [JSON.stringify(location)], { execArgv: QUICK_WASM });
  const ended = once(child, 'close');
  const waiting = new Map();
  const replyTo = (id) =>
    new Promise((resolve, reject) => {
      waiting.set(id, ({ value, error }) => (error ? reject(Object.assign(new Error(), error)) : resolve(value)));
      void ended.then(() => reject(new Error('The process has ended.')));
    });
  const store = {
    pid: child.pid,
    /** The last revision of `keepWriting` that was reported as stored. */
    acknowledged: 0,
    onAcknowledged: () => {},
    ask(order, ...args) {
      const id = waiting.size;
      child.send({ id, order, args });
      return replyTo(id);
    },
    /** Resolves once all that it sent has been read. */
    kill: () => (child.kill('SIGKILL'), ended),
  };
  child.on('message', ({ id, acknowledged, ...reply }) => {
    if (id !== undefined) return waiting.get(id)(reply);
    store.acknowledged = acknowledged;
    store.onAcknowledged();
  });
  onTestFinished(store.kill);
  await replyTo(0);
  return store;
}

/** A real file system of that size, gone after the test. It skips the test where this user may not mount one. */
export function smallDisk(megabytes, skip) {
  const folder = mkdtempSync(join(tmpdir(), 'tagwarden-disk-'));
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${megabytes}m`, 'tmpfs', folder]).status !== 0) {
    rmdirSync(folder);
    skip('mounting a tmpfs takes a privilege that this user lacks');
  }
  onTestFinished(() => {
    execFileSync('umount', ['--lazy', folder]);
    rmdirSync(folder);
  });
  const filler = join(folder, 'filler');
  return {
    folder,
    fill(leaving = 0) {
      const { bavail, bsize } = statfsSync(folder);
      writeFileSync(filler, Buffer.alloc(bavail * bsize - leaving));
    },
    free: () => rmSync(filler),
  };
}
