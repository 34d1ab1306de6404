import type { Drift, Report } from '../../../targets/target';

/** A rollout's report. With a severity, `verify` repeats it. */
export interface Note extends Report {
  readonly severity?: Drift['severity'];
}

export const asReport = ({ severity: _severity, ...report }: Note): Report => report;

export const asDrift = ({ severity, isFault: _isFault, ...report }: Note): Drift[] =>
  severity ? [{ ...report, severity }] : [];
