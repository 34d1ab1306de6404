import { Refusal } from '../model/faults';
import type { Inventory, SourceFile } from './inventory';

export interface FileOptions {
  readonly catalog?: string;
  /** For the sheets, whose reader checks it. */
  readonly mapping?: unknown;
}

/** Recognises each file by its content. One inventory for each source: a sheet, a dbt project, all of DataHub's files. */
export async function readFiles(_files: readonly SourceFile[], _options: FileOptions = {}): Promise<Inventory[]> {
  throw new Refusal('invalid', 'Imports are not available yet.');
}
