// What the entry scripts share. Node built-ins only: they run before anything is installed.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** @param {string} path */
export const readJson = (path) => JSON.parse(readFileSync(resolve(ROOT, path), 'utf8'));

/** @type {(message: string, status?: number) => never} */
export function refuse(message, status = 2) {
  console.error(message);
  process.exit(status);
}

const NO_TELEMETRY = { NEXT_TELEMETRY_DISABLED: '1', CHECKPOINT_DISABLE: '1' };

/** @typedef {Omit<import('node:child_process').SpawnOptions, 'env'> & { env?: object, quiet?: boolean }} RunOptions */

/**
 * Runs a program in the project's folder, and resolves to whether it succeeded. It ends when this process does.
 * A `quiet` one shows its output only if it fails.
 * @type {(program: string, args: string[], options?: RunOptions) => Promise<boolean>}
 */
export function run(program, args, { env, quiet, ...options } = {}) {
  const child = spawn(program, args, {
    cwd: ROOT,
    stdio: quiet ? ['ignore', 'pipe', 'pipe'] : 'inherit',
    env: { ...process.env, ...NO_TELEMETRY, ...env },
    ...options,
  });
  /** @type {Buffer[]} */
  const said = [];
  if (quiet) for (const stream of [child.stdout, child.stderr]) stream?.on('data', (chunk) => said.push(chunk));
  const stop = () => child.kill();
  process.once('exit', stop);
  return new Promise((done) => {
    child.once('error', (error) => console.error(error.message));
    child.once('close', (status) => {
      process.off('exit', stop);
      if (status !== 0) process.stderr.write(Buffer.concat(said));
      done(status === 0);
    });
  });
}

/**
 * Runs the command of an installed package.
 * @type {typeof run}
 */
export function runTool(packageName, args, options) {
  const folder = join(ROOT, 'node_modules', packageName);
  const { bin } = readJson(join(folder, 'package.json'));
  const script = typeof bin === 'string' ? bin : Object.values(bin)[0];
  return run(process.execPath, [join(folder, script), ...args], options);
}

/**
 * The path of the first of `names` that is in one of `folders`, or else on PATH.
 * @type {(names: string[], folders?: string[]) => string | undefined}
 */
export function findProgram(names, folders = []) {
  const places = [...folders, ...(process.env.PATH ?? '').split(delimiter)];
  return names.flatMap((name) => places.map((folder) => join(folder, name))).find(existsSync);
}

/** Tests reach no build, and the generated client is large and follows from the schema. */
const NOT_A_SOURCE = /\.test\.tsx?$|^lib.store.generated$/;

/** @type {(path: string) => Generator<string>} */
function* filesAt(path) {
  if (NOT_A_SOURCE.test(path)) return;
  const found = statSync(join(ROOT, path), { throwIfNoEntry: false });
  if (found?.isDirectory()) for (const name of readdirSync(join(ROOT, path)).sort()) yield* filesAt(join(path, name));
  else if (found) yield path;
}

/** @param {string[]} paths */
function hashOf(paths) {
  const hash = createHash('sha256');
  for (const file of paths.flatMap((path) => [...filesAt(path)])) {
    hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}

/**
 * Calls `make` unless the folder `output` was made from `sources` as they are now. Exits if `make` gives false.
 * @type {(step: { output: string, sources: string[] }, make: () => Promise<boolean>) => Promise<void>}
 */
export async function whenStale({ output, sources }, make) {
  const stamp = resolve(ROOT, output, '.sources');
  const hash = hashOf(sources);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === hash) return;
  // Half a result must not pass for the old one.
  rmSync(stamp, { force: true });
  if (!(await make())) refuse(`Could not make ${output}.`, 1);
  writeFileSync(stamp, hash);
}
