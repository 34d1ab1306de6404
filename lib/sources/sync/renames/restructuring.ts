import type { Change } from '../../../model/change';
import type { Note } from '../../inventory';
import type { Succession } from './succession';

/** What must happen to a state before a source can be compared with it by name. */
export class Restructuring {
  readonly changes: Change[] = [];
  readonly notes: Note[] = [];
  readonly successions: Succession[] = [];
}
