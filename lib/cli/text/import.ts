import { countNotes, type NoteKind, safeguardSentence } from '../../model/import-notes';
import { listed, quote } from '../../model/values';
import type { ImportReport } from '../../sources/report';
import { indented, section } from './words';

const HEADINGS: Readonly<Record<NoteKind, string>> = {
  changed: 'Attributes and end dates that change',
  skipped: 'Skipped',
  warning: 'Warnings',
  matched: 'Taken for names that are spelled otherwise',
  renamed: 'Renamed',
  'taken-over': 'Restricted as what they may replace',
  kept: 'Kept without --lift-restrictions',
};

const number = (value: number): string => value.toLocaleString('en');

/** What an import read, and every note and thing that has gone. */
export function* reportLines(
  { sources, counts, notes, gone }: ImportReport,
  { dropMissing = false } = {},
): Generator<string> {
  yield `Read ${listed(sources.map(quote))}:`;
  yield* indented(
    Object.entries(counts)
      .filter(([, { read, removed }]) => read + removed > 0)
      .map(
        ([what, { read, added, removed }]) =>
          `${what}: ${number(read)} read, ${number(added)} new, ${number(removed)} removed`,
      ),
  );
  for (const [kind, heading] of Object.entries(HEADINGS)) {
    const lines = notes.filter((note) => note.kind === kind).map(({ place, reason }) => `${place}: ${reason}`);
    yield* section(`${heading} (${number(lines.length)})`, lines);
  }
  yield* section(
    `Gone from the source (${number(gone.length)}), ${dropMissing ? 'and dropped' : 'and kept without --drop-missing'}`,
    gone.map(
      ({ type, fullName, keptBecause }) => `${type} ${fullName}${keptBecause ? ` (stays: ${keptBecause})` : ''}`,
    ),
  );
  const safeguards = safeguardSentence(countNotes(notes));
  if (safeguards) yield* ['', safeguards];
}
