import { runInSlices } from '../changes/slices';
import { parseOrRefuse } from '../model/definitions';
import { name as validName } from '../model/definitions/fields';
import { type Fault, isRefusal, Refusal } from '../model/faults';
import { append } from '../model/maps';
import { SheetMapping } from '../model/sheet-mapping';
import { emptyState, type State } from '../model/state';
import { quote } from '../model/values';
import { JSON_FORMATS, JSON_READERS } from './formats';
import type { Inventory, JsonDocument, JsonFormat, SourceFile } from './inventory';
import { knownIn, locatedIn } from './known';
import { recognise } from './recognise';
import { readSheet } from './sheets';
import { checkSizes } from './sizes';

export interface FileOptions {
  readonly catalog?: string;
  /** A `SheetMapping`, which is checked here. */
  readonly mapping?: unknown;
  /** The state that the files are imported into. It lets a patch find its dataset, and keeps a policy from matching more. */
  readonly into?: State;
  /** Wraps each step that reads one file alone. */
  readonly whileReading?: <T>(file: string, read: () => T | Promise<T>) => T | Promise<T>;
}

/**
 * Recognises each file by its content. One inventory for each source: a sheet, a dbt project, all of DataHub's files.
 * A Refusal has the faults of all the files.
 */
export async function readFiles(files: readonly SourceFile[], options: FileOptions = {}): Promise<Inventory[]> {
  checkSizes(files.map(({ bytes }) => bytes.length));
  const catalog = parseOrRefuse(validName.optional(), options.catalog);
  const mapping = parseOrRefuse(SheetMapping.optional(), options.mapping);
  const { into = emptyState(''), whileReading = (_, read) => read() } = options;
  let faults: readonly Fault[] = [];
  async function attempt<T>(read: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!isRefusal(error)) throw error;
      faults = [...faults, ...error.faults];
    }
  }

  const documents = new Map<JsonFormat, JsonDocument[]>();
  const sheets: SourceFile[] = [];
  for (const file of files) {
    const found = await attempt(() => whileReading(file.name, () => recognise(file)));
    if (found?.format === 'sheet') sheets.push(file);
    else if (found) append(documents, found.format, { name: file.name, value: found.value });
  }
  // What is left might be faulted for lacking the file that could not be read.
  if (faults.length > 0) throw new Refusal('invalid', faults);

  const located = locatedIn(into);
  const shared = { catalog, known: knownIn(into, located) };
  const inventories: Inventory[] = [];
  for (const format of JSON_FORMATS) {
    const found = documents.get(format);
    const read = found && (await attempt(() => runInSlices(JSON_READERS[format].read(found, shared))));
    inventories.push(...[read ?? []].flat());
  }
  for (const inventory of inventories) for (const [id, path] of inventory.located) located.set(id, path);
  const unused = new Set(mapping);
  for (const file of sheets) {
    const sheet = await attempt(() => whileReading(file.name, () => readSheet(file, { ...shared, mapping, unused })));
    if (sheet) inventories.push(sheet);
  }
  if (faults.length > 0) throw new Refusal('invalid', faults);
  for (const { header, sheet } of unused) {
    const where = sheet ? `No sheet ${quote(sheet)}` : 'No sheet';
    inventories.at(-1)?.warn('the mapping', `${where} has the header ${quote(header)}, so its entry is not used.`);
  }
  return inventories;
}
