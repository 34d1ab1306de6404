import type { Cause, FoundDrift } from '../../../targets/causes';
import type { Report } from '../../../targets/target';

/** A rollout's report. With a severity, `verify` repeats it. */
export type RolloutNote = FoundDrift | (Report & { readonly severity?: undefined });

export const asDrift = ({ isFault: _isFault, ...note }: RolloutNote): FoundDrift[] => (note.severity ? [note] : []);

export const LEFT_BEHIND: Cause = {
  title: 'A role, view or schema of Tagwarden’s could not be removed or used',
  cure: 'Each finding says what holds it. Have the database’s administrator clear that, and roll out again.',
};
