import type { Drift, Report } from '../../../targets/target';

/** A rollout's report. With a severity, `verify` repeats it. */
export interface RolloutNote extends Report {
  readonly severity?: Drift['severity'];
}

export const asDrift = ({ severity, isFault: _isFault, ...report }: RolloutNote): Drift[] =>
  severity ? [{ ...report, severity }] : [];
