import { apply } from '../../changes';
import type { State } from '../../model/state';
import type { Note, SyncOptions, SyncResult } from '../../sources';
import { requireKeptVisible } from '../../sources/visibility';
import type { Requester } from '../requester';
import { type ImportInput, importName, type ImportOptions, readImport } from './read';
import { saveImport } from './reports';

/** Reads the input into a draft and its report. Answers with the import's id. */
export async function draftImport(reader: Requester, input: ImportInput, options: ImportOptions): Promise<number> {
  const { requester, compare } = await readImport(reader, input, options);
  const { live, rights } = requester;
  const { changes, ...report } = await compare(live.state);
  requireKeptVisible(rights, report.notes);

  // Each choice's changes are kept with the report, so that the choice can be made later, without the files.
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

  await options.onStage?.('checking');
  options.signal.throwIfAborted();
  const extras = { drop, lift, both };
  return saveImport(requester, { name: importName(input), mapping: input.mapping, report, changes, extras });
}
