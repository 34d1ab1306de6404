import { type Rights, visibleReview } from '../../changes';
import { runInSlices } from '../../changes/slices';
import { recognisedFirst } from '../../changes/suggestions';
import { visiblePart } from '../../changes/visible-definitions';
import { exportedParts, unshared } from '../../model/export';
import type { Need } from '../../model/faults';
import type { State } from '../../model/state';
import { type TagPattern, USUAL_PATTERNS } from '../../model/tag-patterns';
import { isEqual } from '../../model/values';
import { reviewJson, type ReviewJson } from '../../reports';
import type { Preview } from '../../store';

/** The definitions that differ. A plan alone would not show a new comment, or a policy that matches nothing yet. */
export type Edits = Readonly<Record<'added' | 'changed' | 'removed', string[]>>;

type Parts = Map<string, unknown>;

const KIND_OF_LIST = { users: 'user', groups: 'group', roles: 'role', tests: 'test', guardrails: 'guardrail' } as const;

const visibleParts = (rights: Rights, state: State): Parts =>
  exportedParts(state, (list, part) =>
    Object.hasOwn(KIND_OF_LIST, list)
      ? visiblePart(rights, state, KIND_OF_LIST[list as keyof typeof KIND_OF_LIST], part)
      : part,
  );

function editsOf(rights: Rights, before: State, after: State): Edits {
  const edits: Edits = { added: [], changed: [], removed: [] };
  const [old, now] = unshared(before, after).map((state) => visibleParts(rights, state)) as [Parts, Parts];
  for (const [part, def] of now) {
    if (!old.has(part)) edits.added.push(part);
    else if (!isEqual(old.get(part), def)) edits.changed.push(part);
  }
  for (const part of old.keys()) if (!now.has(part)) edits.removed.push(part);
  return edits;
}

/** What `plan --json` prints, with the edits and the revision that they start from. */
export interface DryRun extends ReviewJson {
  readonly revision: number;
  readonly edits: Edits;
  /** The caller may not see everyone's access: the lists and totals hold only what they may. */
  readonly partial: boolean;
  /** False if the write would be refused until someone approves it. `missing` says what the caller lacks. */
  readonly authorized: boolean;
  readonly missing: readonly Need[];
  /** The targets whose access it changes, of those that the caller may see. */
  readonly targets?: readonly string[];
  /** The lists that were too long for a caller who asked to shorten them, and are empty here. */
  readonly omitted?: readonly LongList[];
}

const LONG_LISTS = ['risks', 'moves', 'newColumns', 'changes'] as const;
type LongList = (typeof LONG_LISTS)[number];

interface Options {
  readonly signal?: AbortSignal;
  readonly mostNames?: number;
  /** The metalake's tag patterns. */
  readonly patterns?: readonly TagPattern[];
}

export async function dryRunOf(
  { before, after, revision, rights, refusal }: Preview,
  { signal, mostNames = Infinity, patterns = USUAL_PATTERNS }: Options,
): Promise<DryRun> {
  const at = Date.now();
  const reviewed = await runInSlices(visibleReview(rights, { state: before, at }, { state: after, at }), signal);
  const newColumns = await runInSlices(recognisedFirst(reviewed.newColumns, patterns), signal);
  const whole = {
    revision,
    edits: editsOf(rights, before, after),
    partial: reviewed.partial,
    authorized: !refusal,
    missing: refusal?.missing ?? [],
    ...reviewJson({ ...reviewed, newColumns }),
  };
  const lists = {
    risks: reviewed.risks,
    moves: reviewed.moves.flatMap(({ reads }) => reads),
    newColumns,
    changes: reviewed.plan.changes,
  };
  const isTooLong = (list: LongList): boolean => {
    let names = 0;
    return lists[list].some(({ users }) => (names += users.size) > mostNames);
  };
  const omitted = LONG_LISTS.filter(isTooLong);
  return omitted.reduce<DryRun>((plan, list) => ({ ...plan, omitted, [list]: [] }), whole);
}
