import { explain, type Readers, type Step } from '../../engine';
import type { State } from '../../model/state';
import { fullNameOf } from '../../model/tree';
import { distinct } from '../../model/values';
import { LEAVES, type LeafType, type Mask, type ObjectType } from '../../model/vocabulary';
import { routeSteps } from '../wording';

/** One person's read of one leaf, or of the column that is the scope. */
export interface ReviewRow {
  readonly user: string;
  readonly object: string;
  readonly type: ObjectType;
  /** A sentence that names the rules that give the read. */
  readonly reason: string;
  /** The ways in which those rules take the person in. */
  readonly through: readonly string[];
  readonly filter: string | null;
  readonly masks: readonly { readonly column: string; readonly mask: Mask }[];
  readonly hidden: readonly string[];
  /** The policies behind the filter, the masks and the hidden columns. */
  readonly limitedBy: readonly string[];
  /** Those of the columns with the tag in focus that the person sees as they are. */
  readonly taggedInClear: readonly string[];
}

const stands = (step: Step): boolean => step.kind !== 'policy' || step.status === 'COUNTED';
const allows = (step: Step): boolean => step.kind === 'ownership' || step.effect === 'ALLOW';

/** Words the engine's own explanation. */
export function rowOf(state: State, at: number, readers: Readers, user: string): ReviewRow {
  const object = fullNameOf(readers);
  const action = LEAVES[readers.object.type as LeafType].read;
  const { filter, hidden, explanation } = explain(state, { user, object, action, at });
  const steps = explanation.steps.filter(stands);
  const limited = explanation.columns.filter(({ outcome }) => outcome !== 'CLEAR');
  const limits = [...steps, ...limited.flatMap((column) => column.steps.filter(stands))].filter(
    (step) => !allows(step),
  );
  const unclear = new Set(limited.map(({ name }) => name));
  return {
    user,
    object,
    type: readers.column ? 'COLUMN' : readers.object.type,
    reason: explanation.summary,
    through: distinct(steps.filter(allows).map(({ route }) => routeSteps(route).join(' > ') || 'by name')),
    filter,
    masks: limited.flatMap(({ name, mask }) => (mask ? { column: name, mask } : [])),
    hidden,
    limitedBy: distinct(limits.flatMap((step) => (step.kind === 'policy' ? step.policy : []))),
    taggedInClear: readers.tagged.map(({ name }) => name).filter((name) => !unclear.has(name)),
  };
}

/** By leaf, then by user. A gap follows each leaf, so that a caller can pause among leaves that nobody reads. */
export function* reviewRows(state: State, at: number, leaves: Iterable<Readers>): Iterable<ReviewRow | undefined> {
  for (const readers of leaves) {
    for (const user of readers.users.names()) yield rowOf(state, at, readers, user);
    yield undefined;
  }
}
