import { counted } from './values';

/**
 * What an import can say of a place.
 *
 * - `kept`: the source no longer gives it, but removing it would lift a restriction.
 * - `renamed`: the database knows it by the same id under a new name.
 * - `taken-over`: it is restricted as the thing was that it may replace.
 * - `changed`: a user's or a group's attributes change, or a user's access is to end.
 * - `skipped`: it is left out.
 * - `warning`: it is imported, but worth a look.
 * - `matched`: it is taken for a name that is spelled otherwise.
 */
export const NOTE_KINDS = ['kept', 'renamed', 'taken-over', 'changed', 'skipped', 'warning', 'matched'] as const;
export type NoteKind = (typeof NOTE_KINDS)[number];

/** How many notes there are of each kind. A kind that is absent has none. */
export type NoteCounts = Readonly<Partial<Record<NoteKind, number>>>;

export function countNotes(notes: readonly { readonly kind: NoteKind }[]): NoteCounts {
  const counts: Partial<Record<NoteKind, number>> = {};
  for (const { kind } of notes) counts[kind] = (counts[kind] ?? 0) + 1;
  return counts;
}

/** What an import does to keep restrictions in place, which its plan does not show. It is empty if that is nothing. */
export function safeguardSentence({ renamed = 0, 'taken-over': taken = 0, kept = 0 }: NoteCounts): string {
  const clauses = [
    renamed > 0 && `follows ${counted(renamed, 'rename')}`,
    taken > 0 && `hands on restrictions in ${counted(taken, 'place')}`,
    kept > 0 && `keeps ${counted(kept, 'thing')} whose removal would lift a restriction`,
  ].filter((clause) => clause !== false);
  return clauses.length > 0 ? `This import ${new Intl.ListFormat('en').format(clauses)}.` : '';
}
