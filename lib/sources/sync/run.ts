import type { Sourced, State } from '../../model/state';
import type { Holds } from './kept/holds';
import type { Names } from './names';
import type { Report } from './report';
import type { Tagging } from './tagging';
import type { Withdrawals } from './withdrawals';

/** What the passes of one sync share. */
export interface Setting {
  readonly at: number;
  readonly liftRestrictions: boolean;
  readonly holds: Holds;
}

/** What the parts of one pass share. */
export interface Run extends Setting {
  readonly state: State;
  readonly report: Report;
  readonly names: Names;
  readonly tagging: Tagging;
  readonly withdrawals: Withdrawals;
  /** The sources that say all they give in the area at hand, and so take back the rest. */
  readonly renewed: ReadonlySet<string>;
}

export const isRenewed = ({ renewed }: Run, { origins }: Sourced): boolean =>
  origins?.some(({ source }) => renewed.has(source)) ?? false;
