/*
 * Trino reads one file, which several targets and the operator share. It is made from the folder beside it,
 * `<file>.d`: a `catalog-….json` for each target, and the operator's `first.json` and `rest.json`.
 */
import { access, constants, readdir, readFile, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { lock } from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { syncFolder } from '../../../disk/sync';
import { isRefusal, Refusal } from '../../../model/faults';
import { LIMITS } from '../../../model/limits';
import { quote } from '../../../model/values';
import { digest } from '../identities';
import { type OwnRules, partShape, rulesShape } from './rules';

const entryShape = z.object({
  metalake: z.string(),
  /** The target's name. */
  target: z.string(),
  /** What the rules were made from: a revision, and a time by the server's clock. */
  revision: z.number(),
  at: z.number(),
  part: partShape,
});
export type Entry = z.output<typeof entryShape>;

const ENTRY = /^catalog-\w+\.json$/;
export const folderOf = (file: string): string => `${file}.d`;
export const entryFile = (file: string, catalog: string): string =>
  join(folderOf(file), `catalog-${digest(catalog)}.json`);

const unlessMissing = (error: NodeJS.ErrnoException): undefined | Promise<never> =>
  error.code === 'ENOENT' ? undefined : Promise.reject(error);
export const realFile = async (path: string): Promise<string> => (await realpath(path).catch(unlessMissing)) ?? path;
export const textOf = (file: string): Promise<string | undefined> => readFile(file, 'utf8').catch(unlessMissing);

/** What the text holds, or a clause that says why it does not fit. */
export function parsed<T>(shape: z.ZodType<T>, text: string): T | string {
  try {
    const { data, error } = shape.safeParse(JSON.parse(text));
    const [issue] = error?.issues ?? [];
    if (issue?.code === 'unrecognized_keys')
      return `it has the section ${quote(issue.keys[0])}, which Tagwarden cannot keep`;
    return data ?? `${issue?.path.length ? quote(issue.path.join('.')) : 'it'} is not as Trino's rules have it`;
  } catch {
    return 'it is not JSON';
  }
}

async function read<T extends object>(shape: z.ZodType<T>, file: string): Promise<T | undefined> {
  const text = await textOf(file);
  const value = text === undefined ? undefined : parsed(shape, text);
  if (typeof value === 'string') throw new Refusal('invalid', `Cannot use ${quote(file)}: ${value}.`);
  return value;
}

/** Writes atomically, keeps the file's mode and owner, and returns once the file is on the disk. */
export async function write(file: string, text: string): Promise<void> {
  await writeFileAtomic(file, text);
  await syncFolder(dirname(file));
}

export async function readOwn(file: string): Promise<OwnRules> {
  const [first, rest] = await Promise.all(
    ['first.json', 'rest.json'].map((name) => read(rulesShape, join(folderOf(file), name))),
  );
  return { first, rest };
}

/** With `onFault`, an entry that cannot be read is left out. */
export async function readEntries(file: string, onFault?: (error: Error) => undefined): Promise<Entry[]> {
  const names = ((await readdir(folderOf(file)).catch(unlessMissing)) ?? []).filter((name) => ENTRY.test(name)).sort();
  const entries = await Promise.all(names.map((name) => read(entryShape, join(folderOf(file), name)).catch(onFault)));
  return entries.filter((entry) => entry !== undefined);
}

/** Waits for other rollouts to the same file. The lock of one that was killed runs out by itself. */
export async function locked<T>(path: string, work: (file: string, assertHeld: () => void) => Promise<T>): Promise<T> {
  try {
    const file = await realFile(path);
    // The lock would wait out its time on a folder that is missing or not ours to write.
    await access(dirname(file), constants.W_OK);
    let isLost = false;
    const release = await lock(file, {
      realpath: false,
      stale: LIMITS.rulesLockSeconds * 500,
      retries: { retries: LIMITS.rulesLockSeconds * 10, factor: 1, minTimeout: 100 },
      onCompromised: () => (isLost = true),
    });
    const assertHeld = (): void => {
      if (isLost) throw new Refusal('unavailable', `Another rollout took over the lock on ${quote(path)}. Try again.`);
    };
    return await work(file, assertHeld).finally(() => isLost || release());
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (isRefusal(error) || !code) throw error;
    const cause = code === 'ELOCKED' ? 'another rollout holds its lock' : message;
    throw new Refusal('unavailable', `Cannot write the rules file ${quote(path)}: ${cause}.`);
  }
}
