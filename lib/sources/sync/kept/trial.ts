import type { State } from '../../../model/state';
import type { Holds } from './holds';

/** The states before and after an import that is not committed yet. */
export interface TrialImport {
  readonly before: State;
  readonly after: State;
  readonly at: number;
  readonly holds: Holds;
  /** Whether what is dropped is known to have gone, and takes its restricting tags up again if it comes back. */
  readonly isDroppingSafe: boolean;
  /** The full names of the views whose sources the database itself has listed. */
  readonly exactViews: ReadonlySet<string>;
}
