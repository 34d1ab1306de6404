import { readFile, stat } from 'node:fs/promises';
import { loadBundle } from '../changes/load';
import type { Change } from '../model/change';
import { parseOrRefuse } from '../model/definitions';
import { faultIn, isRefusal, Refusal, type Fault } from '../model/faults';
import { LIMITS } from '../model/limits';
import { SheetMapping } from '../model/sheet-mapping';
import type { State } from '../model/state';
import { mebibytes } from '../model/values';
import type { SourceFile } from '../sources';
import { checkSizes } from '../sources/sizes';
import { whileReading } from './child';

const WHY = new Map([
  ['ENOENT', 'There is no such file.'],
  ['EISDIR', 'This is a folder, not a file.'],
  ['EACCES', 'You may not read this file.'],
  ['ERR_ENCODING_INVALID_ENCODED_DATA', 'This is not UTF-8 text. Save it as UTF-8.'],
]);

async function reading<T>(file: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw faultIn(file, WHY.get(code) ?? message);
  }
}

export const readText = (file: string): Promise<string> =>
  reading(file, async () => {
    const { size } = await stat(file);
    if (size > LIMITS.jsonBytes) throw new Error(`The file is larger than ${mebibytes(LIMITS.jsonBytes)}.`);
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(file));
  });

/** The files of one import. Too many bytes are refused before any is read. */
export async function readSourceFiles(names: readonly string[]): Promise<SourceFile[]> {
  checkSizes(await Promise.all(names.map(async (name) => (await reading(name, () => stat(name))).size)));
  const files: SourceFile[] = [];
  for (const name of names) files.push({ name, bytes: await reading(name, () => readFile(name)) });
  return files;
}

/** What the headers of sheets mean, as a JSON list. */
export async function readMapping(file: string): Promise<SheetMapping> {
  const text = await readText(file);
  return reading(file, async () => parseOrRefuse(SheetMapping, JSON.parse(text)));
}

export const readBundleFile = (
  file: string,
  onto?: State,
): Promise<{ text: string; state: State; changes: Change[] }> =>
  whileReading(file, async () => {
    const text = await readText(file);
    return { ...(await loadBundle(text, file, onto)), text };
  });

export const loadFile = async (file: string, onto?: State): Promise<State> => (await readBundleFile(file, onto)).state;

/** The state of each file, or a Refusal with the faults of all. `chained` loads each onto the one before. */
export async function loadFiles(files: readonly string[], { chained = false } = {}): Promise<State[]> {
  const states: State[] = [];
  let faults: Fault[] = [];
  for (const file of files) {
    try {
      states.push(await loadFile(file, chained ? states.at(-1) : undefined));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      faults = [...faults, ...error.faults];
    }
  }
  if (faults.length > 0) throw new Refusal('invalid', faults);
  return states;
}
