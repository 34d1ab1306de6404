import { apply, loadSqlParser } from '../../changes';
import { runInSlices } from '../../changes/slices';
import { LIMITS } from '../../model/limits';
import { listed } from '../../model/values';
import { syncing } from '../../sources';
import type { ImportStage } from '../../sources/report';
import { type Actor, getStore } from '../../store';
import { type Input, inventoriesOf } from './input';

export interface DraftOptions {
  readonly source?: string;
  readonly catalog?: string;
  readonly signal: AbortSignal;
  readonly onStage: (stage: ImportStage) => Promise<void>;
}

/** For the draft and the history. */
export function importName({ files, connection }: Input): string {
  const names = files.map(({ name }) => name);
  const name = connection === undefined ? `Import ${listed(names, 3)}` : `Import from ${connection}`;
  return name.length > LIMITS.nameLength ? 'Import' : name;
}

/** Reads the input into a draft and its report. Answers with the import's id. */
export async function draftImport(
  actor: Actor,
  metalake: string,
  input: Input,
  options: DraftOptions,
): Promise<number> {
  const { source, signal, onStage } = options;
  const store = await getStore();
  await onStage('reading');
  const inventories = await inventoriesOf(actor, await store.open(actor, metalake), input, options);

  await onStage('comparing');
  await loadSqlParser();
  const live = await store.open(actor, metalake);
  const { changes, ...report } = await runInSlices(syncing(live.state, inventories, { source }), signal);
  // Kept with the report, so that dropping can be asked for once the list has been read, without the files.
  const {
    changes: dropping = [],
    notes = [],
    counts: dropped,
  } = report.gone.some(({ keptBecause }) => keptBecause === undefined)
    ? await runInSlices(syncing(apply(live.state, changes), inventories, { source, dropMissing: true }), signal)
    : {};
  const gone = new Set(report.gone.map(({ fullName }) => fullName));
  report.notes = [...report.notes, ...notes.filter(({ kind, place }) => kind === 'warning' && gone.has(place))];

  await onStage('checking');
  signal.throwIfAborted();
  return store.imports.create(actor, live, {
    name: importName(input),
    mapping: input.mapping,
    report,
    changes,
    dropping,
    dropped,
  });
}
