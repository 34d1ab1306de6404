import { byText, columnName } from '../../model/names';
import type { Assignment, Id } from '../../model/state';
import { type Action, LEAVES } from '../../model/vocabulary';
import { type Former, formerSelf, renamesBetween } from '../counterparts';
import { bearsOnColumn } from '../coverage';
import { objectVerdict } from '../difference';
import { engineOf, type Resource } from '../engine';
import type { ObjectEvaluator } from '../object-evaluator';
import type { Plan } from '../plan';
import { bindingMatches, columnOf, tagsOfBinding } from '../selector';
import type { ResourceContext } from '../resource-context';
import { sortInSteps, type Task } from '../task';
import { both, minus, NOBODY, UserList, type UserSet } from '../user-set';
import { inferences, readsColumns } from './inferences';
import { newRows } from './new-rows';
import { alignedWith, evaluatorOf, type StateAt } from './state-at';

/** Riskiest first. */
export const RISK_KINDS = ['UNMASKED', 'EXPOSED', 'UNFILTERED', 'VIEW_OPENED', 'NEW_ROWS', 'INFERABLE'] as const;
export type RiskKind = (typeof RISK_KINDS)[number];

export const RISK_TITLES: Readonly<Record<RiskKind, string>> = {
  UNMASKED: 'A masked or hidden column becomes clear',
  EXPOSED: 'New readers get a protected column in clear',
  UNFILTERED: 'A row filter is lifted',
  VIEW_OPENED: 'A view that was refused for its sources opens',
  NEW_ROWS: 'A row filter may let other rows through',
  INFERABLE: 'The condition of a mask reads a masked or hidden column',
};

export interface Risk {
  readonly kind: RiskKind;
  /** A column; for `UNFILTERED`, `NEW_ROWS` and `VIEW_OPENED`, a table or view. */
  readonly object: string;
  readonly action: Action;
  readonly users: UserList;
}

type Evaluators = readonly [before: ObjectEvaluator, after: ObjectEvaluator];
type RiskCandidate = readonly [kind: RiskKind, object: string, users: UserSet];

/** Whether a mask or a deny matches this column through a tag of the column's own, whomever it is for. */
function isProtected(leaf: ResourceContext, own: readonly Assignment[]): boolean {
  const isOwn = (used: Id): boolean => own.some(({ tag }) => tag === used);
  return leaf
    .columnClass(own)
    .policyGroups.all.some(
      ({ policy }) =>
        bearsOnColumn(policy, leaf.type) &&
        policy.bindings.some(
          (binding) =>
            tagsOfBinding(binding).some(isOwn) && bindingMatches(binding, columnOf(leaf, own), 'restriction'),
        ),
    );
}

/** The risks for the users who gain a leaf. */
function* exposures(
  [before, after]: Evaluators,
  old: Former | undefined,
  { context, object }: Resource,
): Generator<RiskCandidate> {
  if (old?.object.reads)
    yield ['VIEW_OPENED', object.fullName, before.read(old.context, old.object).refusedForSources()];
  const columns = object.columns.filter(({ tags }) => tags.length > 0 && isProtected(context, tags));
  if (columns.length === 0) return;
  const read = after.read(context, object);
  for (const column of columns) yield ['EXPOSED', columnName(object.fullName, column.name), read.inClear(column)];
}

/** The risks for the users who read a leaf in both states. */
function* liftedRestrictions(
  [before, after]: Evaluators,
  old: Former,
  now: Resource,
  action: Action,
): Generator<RiskCandidate> {
  const [was, is] = [before.read(old.context, old.object), after.read(now.context, now.object)];
  const { fullName, columns } = now.object;
  yield ['UNFILTERED', fullName, minus(was.filtered(), is.filtered())];
  if (both(was.filtered(), is.filtered())) {
    const renamed = renamesBetween(before.engine.state, after.engine.state).columnsOf(old.object.fullName);
    const earlier = objectVerdict(before, old.context, old.object, action);
    yield ['NEW_ROWS', fullName, newRows(earlier, objectVerdict(after, now.context, now.object, action), renamed)];
  }
  for (const column of columns) {
    const counterpart = old.columnBefore(column);
    const users = counterpart ? minus(is.inClear(column), was.inClear(counterpart)) : NOBODY;
    if (users !== NOBODY) yield ['UNMASKED', columnName(fullName, column.name), users];
  }
}

/** The risks of a plan, by kind, and within a kind those that affect most users first. */
export function* risksOf(before: StateAt, after: StateAt, { changes }: Plan): Task<Risk[]> {
  const userIndex = changes[0]?.users.userIndex;
  if (!userIndex) return [];
  const evaluators = [evaluatorOf(alignedWith(after, before), userIndex), evaluatorOf(after, userIndex)] as const;
  const risks: Risk[] = [];
  const hasConditions = engineOf(after.state).root.policyIndex.policies.some(readsColumns);

  for (const { kind: change, action, users: affected, objects } of changes) {
    if (change === 'LOST' || (action !== LEAVES.TABLE.read && action !== LEAVES.VIEW.read)) continue;
    for (const name of objects) {
      const now = engineOf(after.state).locate(name);
      if (!now) continue;
      const mayMatter = hasConditions || change === 'CHANGED' || action === LEAVES.VIEW.read;
      const old = mayMatter ? formerSelf(before.state, after.state, now.object) : undefined;
      const hits =
        old && change === 'CHANGED'
          ? liftedRestrictions(evaluators, old, now, action)
          : exposures(evaluators, old, now);
      for (const [kind, object, candidates] of hasConditions
        ? [...hits, ...inferences(evaluators, old, now, action)]
        : hits) {
        const set = both(candidates, affected.set);
        if (!set) continue;
        // The columns of one table, and the tables of one entry, often reach the very same people.
        const last = risks[risks.length - 1]?.users;
        risks.push({ kind, object, action, users: set === last?.set ? last : new UserList(set, userIndex) });
      }
      yield;
    }
  }
  const rank = ({ kind }: Risk): number => RISK_KINDS.indexOf(kind);
  return yield* sortInSteps(
    risks,
    (a, b) => rank(a) - rank(b) || b.users.size - a.users.size || byText(a.object, b.object),
  );
}
