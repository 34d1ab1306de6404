import type { Sourced, State } from '../../model/state';
import type { Holds } from './kept/holds';
import type { NameResolver } from './names';
import type { SyncReport } from './report';
import type { SyncOptions } from './result';
import type { Tagging } from './tagging';
import type { Withdrawals } from './withdrawals';

/** What the passes of one sync share. */
export interface SyncSettings extends Required<Pick<SyncOptions, 'at' | 'dropMissing' | 'liftRestrictions'>> {
  /** Every source lists what exists, so what they lack is known to have gone. */
  readonly isSure: boolean;
  readonly holds: Holds;
}

/** What the parts of one pass share. */
export interface SyncContext extends SyncSettings {
  readonly state: State;
  readonly report: SyncReport;
  readonly names: NameResolver;
  readonly tagging: Tagging;
  readonly withdrawals: Withdrawals;
  /** The sources that say all they give in the area at hand, and so take back the rest. */
  readonly completeSources: ReadonlySet<string>;
}

export const isFromCompleteSource = ({ completeSources }: SyncContext, { origins }: Sourced): boolean =>
  origins?.some(({ source }) => completeSources.has(source)) ?? false;
