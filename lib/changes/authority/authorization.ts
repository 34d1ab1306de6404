import type { Task } from '../../engine';
import { isRefusal, type Need } from '../../model/faults';
import { assess, type Attempt, authorize, type KnownDemands } from '.';
import { demandSentence, outermost } from './demand';

/** What a server would say to a write, as plain data. */
export interface Authorization {
  readonly authorized: boolean;
  /** The privileges that either check lacks, except those that an entry for an ancestor covers. */
  readonly missing: readonly Need[];
  /** The write lacks only an approval. */
  readonly proposable: boolean;
  /** A sentence for each reason to refuse the write. */
  readonly refusal: readonly string[];
}

export function* authorizationOf(attempt: Attempt): Task<Authorization> {
  const known: KnownDemands = {};
  try {
    yield* authorize(attempt, known);
    return { authorized: true, missing: [], proposable: false, refusal: [] };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    // A refusal stops at the first check that fails, but one run of the command should report both checks.
    const { privileges, widening } = (yield* assess(attempt, known)).missingFor(attempt.actor);
    const missing = outermost([...privileges, ...widening]);
    return {
      authorized: false,
      missing: missing.map(({ privilege, on }) => ({ privilege, on })),
      proposable: error.proposable ?? false,
      refusal: [error.faults[0]?.message ?? error.message, ...missing.map(demandSentence)],
    };
  }
}
