import { apply, loadSqlParser } from '../../changes';
import { runInSlices } from '../../changes/slices';
import { LIMITS } from '../../model/limits';
import type { State } from '../../model/state';
import { listed } from '../../model/values';
import { type Note, syncing, type SyncOptions, type SyncResult } from '../../sources';
import type { ImportStage } from '../../sources/report';
import { requireKeptVisible } from '../../sources/visibility';
import { type Actor, getStore, rightsIn } from '../../store';
import { type Input, inventoriesOf } from '../../server/imports/input';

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
  const dropped = await store.dropped.list(live.metalakeId);
  const compare = (state: State, choices?: SyncOptions): Promise<SyncResult> =>
    runInSlices(syncing(state, inventories, { source, dropped, ...choices }), signal);
  const { changes, ...report } = await compare(live.state);
  requireKeptVisible(rightsIn(actor, live), report.notes);

  // These are kept with the report, so that they can be asked for once its lists have been read, without the files.
  let imported: State | undefined;
  const extra = (choices: SyncOptions): Promise<SyncResult> =>
    compare((imported ??= apply(live.state, changes)), choices);
  const keeps = report.notes.some(({ kind }) => kind === 'kept');
  const mayDrop = report.gone.some(({ keptBecause }) => keptBecause === undefined);
  const lift = keeps ? await extra({ liftRestrictions: true }) : undefined;
  const drop = mayDrop ? await extra({ dropMissing: true }) : undefined;
  const both =
    drop && (keeps || drop.gone.some(({ isRestricted }) => isRestricted))
      ? await extra({ dropMissing: true, liftRestrictions: true })
      : undefined;
  if (drop) {
    const gone = new Set(drop.gone.map(({ fullName }) => fullName));
    const said = new Set(report.notes.map(({ place, reason }) => `${place}\0${reason}`));
    const isNews = ({ kind, place, reason }: Note): boolean =>
      kind === 'warning' && gone.has(place) && !said.has(`${place}\0${reason}`);
    report.notes = [...report.notes, ...(both ?? drop).notes.filter(isNews)];
    report.gone = drop.gone;
  }

  await onStage('checking');
  signal.throwIfAborted();
  return store.imports.create(actor, live, {
    name: importName(input),
    mapping: input.mapping,
    report,
    changes,
    extras: { drop, lift, both },
  });
}
