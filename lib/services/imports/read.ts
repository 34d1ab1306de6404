/** What every import does first, from the console or through REST: read its input, and compare that with the metalake. */
import { loadSqlParser } from '../../changes';
import { requireImporter } from '../../changes/importer';
import { runInSlices } from '../../changes/slices';
import { readLive, readLiveValues } from '../../connectors';
import { Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { SheetMapping } from '../../model/sheet-mapping';
import type { State } from '../../model/state';
import { listed } from '../../model/values';
import { type Inventory, readFiles, type SourceFile, syncing, type SyncOptions, type SyncResult } from '../../sources';
import type { ImportStage } from '../../sources/report';
import { requirePeopleVisible } from '../../sources/visibility';
import type { Requester } from '../requester';
import { openConnection } from './connections';
import { usersOfLogins } from './logins';

export interface ImportInput {
  readonly files: readonly SourceFile[];
  readonly connection?: string;
  readonly mapping?: SheetMapping;
}

export interface ImportOptions {
  readonly source?: string;
  readonly catalog?: string;
  readonly signal: AbortSignal;
  readonly onStage?: (stage: ImportStage) => Promise<void>;
}

/** Someone who could make no part of an import is refused before `receive` reads what they sent. */
export async function admitInput({ rights }: Requester, receive: () => Promise<ImportInput>): Promise<ImportInput> {
  await runInSlices(requireImporter(rights));
  const input = await receive();
  if (input.files.length > 0 === (input.connection !== undefined))
    throw new Refusal('invalid', 'Give either files or the name of a connection.');
  if (input.connection !== undefined && input.mapping)
    throw new Refusal('invalid', 'A mapping is for sheets, not for a connection.');
  return input;
}

/** What the import is called in its draft and in the history. */
export function importName({ files, connection }: ImportInput): string {
  const names = files.map(({ name }) => name);
  const name = connection === undefined ? `Import ${listed(names, 3)}` : `Import from ${connection}`;
  return name.length > LIMITS.nameLength ? 'Import' : name;
}

async function inventoriesOf(
  requester: Requester,
  { files, connection: name, mapping }: ImportInput,
  { catalog, signal }: ImportOptions,
): Promise<Inventory[]> {
  if (name === undefined) {
    const inventories = await readFiles(files, { catalog, mapping, into: requester.state });
    requirePeopleVisible(requester.rights, inventories);
    return inventories;
  }
  const { connection, login } = await openConnection(requester, name);
  const listing = await readLive(login, { name: connection.name, catalog: catalog ?? connection.catalog, signal });
  const { entitlements } = connection;
  if (!entitlements) return [listing];
  const usersOf = await usersOfLogins(requester, login, listing);
  return [listing, await readLiveValues(login, listing, { entitlements, usersOf, signal })];
}

interface ReadImport {
  /** Reading can take minutes, so this is the requester at the revision that was current afterwards. */
  readonly requester: Requester;
  /** Compares the input with a state. `choices.dropped` adds to the dropped objects that the store remembers. */
  compare(state: State, choices?: SyncOptions): Promise<SyncResult>;
}

export async function readImport(reader: Requester, input: ImportInput, options: ImportOptions): Promise<ReadImport> {
  const { source, signal, onStage } = options;
  await onStage?.('reading');
  const inventories = await inventoriesOf(reader, input, options);
  await onStage?.('comparing');
  await loadSqlParser();
  const requester = await reader.reopen();
  const remembered = await requester.store.listDropped(requester.metalakeId);
  return {
    requester,
    compare: (state, { dropped = [], ...choices } = {}) =>
      runInSlices(syncing(state, inventories, { source, dropped: [...remembered, ...dropped], ...choices }), signal),
  };
}
