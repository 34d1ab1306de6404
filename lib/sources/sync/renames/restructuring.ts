import type { Change } from '../../../model/change';
import { columnName } from '../../../model/names';
import type { RenamePair } from '../../../model/renames';
import { quote } from '../../../model/values';
import type { Note } from '../../inventory';
import type { Succession } from './succession';

/** What must happen to a state before a source can be compared with it by name. */
export class Restructuring {
  readonly changes: Change[] = [];
  /** The renames of the step at hand, which are made all at once after its other changes. */
  readonly renames: RenamePair[] = [];
  readonly notes: Note[] = [];
  readonly successions: Succession[] = [];

  /** `was` is the old name as a person knows it, and `keeps` what stays with the thing. */
  noteRename(place: string, was: string, keeps: string): void {
    this.notes.push({ kind: 'renamed', place, reason: `It was ${quote(was)}, and keeps its ${keeps}.` });
  }

  renameLeaf(from: string, to: string): void {
    this.renames.push([from, to]);
    this.noteRename(to, from, 'tags, owners and grants');
  }

  renameColumn(leaf: string, from: string, to: string): void {
    this.renames.push([columnName(leaf, from), columnName(leaf, to)]);
    this.noteRename(columnName(leaf, to), from, 'tags');
  }
}
