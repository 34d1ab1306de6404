/** What is kept of a verification's drift, and how it is read back: by cause. */
import { LIMITS } from '../../model/limits';
import { groupBy } from '../../model/maps';
import { type Displayed, type Drift, type DriftCause, shown } from '../../model/targets';
import { byCause, type Cause } from '../../targets/causes';
import type { KeptDrift } from '../../store';
import type { Requester } from '../requester';
import { openTarget } from './opening';

/** The first findings of all, and a few of each cause beyond those, so that no kept cause is without an example. */
export function keptOf(causes: readonly DriftCause[], drift: readonly Drift[]): KeptDrift {
  const examples = new Set(
    [...groupBy(drift, ({ cause }) => cause)].flatMap(([id = 0, findings]) =>
      id <= LIMITS.keptDrift ? findings.slice(0, LIMITS.keptDriftExamples) : [],
    ),
  );
  return {
    causes: causes.slice(0, LIMITS.keptDrift),
    drift: drift.filter((one, at) => at < LIMITS.keptDrift || examples.has(one)),
  };
}

const UNKNOWN: Cause = {
  title: 'Found before causes were recorded',
  cure: 'Verify again to see each cause and its cure.',
};

export interface CauseWithFindings extends DriftCause {
  /** Those that were kept, which may be fewer than the cause counts. */
  readonly findings: readonly Displayed<Drift>[];
}

/** The causes of the last verification's drift, the worst first. */
export async function driftOf(requester: Requester, name: string): Promise<CauseWithFindings[]> {
  const { store, target } = await openTarget(requester, name);
  const kept = await store.targets.keptDrift(target.id);
  const { causes = [], drift } = kept.causes ? kept : byCause(kept.drift.map((one) => ({ ...one, cause: UNKNOWN })));
  const findings = groupBy(drift, ({ cause }) => cause);
  return causes.map((cause) => ({ ...cause, findings: (findings.get(cause.id) ?? []).map(shown) }));
}
