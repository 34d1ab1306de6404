import { append } from '../../model/maps';
import { columnName } from '../../model/names';
import { objectVerdict } from '../difference';
import { engineOf, type Resource } from '../engine';
import type { ObjectEvaluator } from '../object-evaluator';
import type { Plan, PlanEntry } from '../plan';
import { changedOnColumn, NOT_RENAMED } from '../rewrite-difference';
import type { Task } from '../task';
import { both, minus, UserList, type UserSet } from '../user-set';
import { type RiskKind, risksOf } from './risks';
import { evaluatorOf, type StateAt } from './state-at';

/** Beside the risks: a hidden column that shows masked, and a mask that is replaced, which may show more. */
type Loosening = 'UNHIDDEN' | 'REMASKED';

/** Something that some users see, or may do, and did not before. */
export interface Disclosure {
  readonly kind: 'GAINED' | RiskKind | Loosening;
  readonly objects: readonly string[];
  readonly users: UserList;
}

function* looseningsOn(
  evaluators: readonly [ObjectEvaluator, ObjectEvaluator],
  [old, now]: readonly [Resource, Resource],
  { action }: PlanEntry,
): Generator<readonly [Loosening, string, UserSet]> {
  const [before, after] = evaluators;
  const { fullName, columns } = now.object;
  const earlier = objectVerdict(before, old.context, old.object, action);
  const later = objectVerdict(after, now.context, now.object, action);
  const [was, is] = [earlier.verdict, later.verdict];
  const formerTags = new Map(old.object.columns.map(({ name, tags }) => [name, tags]));
  for (const { name, tags } of columns) {
    const from = before.column(old.context.columnClass(formerTags.get(name)), was);
    if (!from.obscured) continue;
    const to = after.column(now.context.columnClass(tags), is);
    const masked = minus(to.obscured, to.hidden);
    yield ['UNHIDDEN', columnName(fullName, name), both(from.hidden, masked)];
    const stillMasked = both(minus(from.obscured, from.hidden), masked);
    yield [
      'REMASKED',
      columnName(fullName, name),
      both(stillMasked, changedOnColumn(earlier, later, NOT_RENAMED, from, to)),
    ];
  }
}

/** Every way in which the plan of a write that renames nothing shows anyone more, by kind. Empty if it shows nobody more. */
export function* disclosuresOf(
  before: StateAt,
  after: StateAt,
  plan: Plan,
): Task<Map<Disclosure['kind'], Disclosure[]>> {
  const found = new Map<Disclosure['kind'], Disclosure[]>();
  const userIndex = plan.changes[0]?.users.userIndex;
  if (!userIndex) return found;
  for (const { kind, users, objects } of plan.changes)
    if (kind === 'GAINED') append(found, kind, { kind, users, objects });
  for (const { kind, users, object } of yield* risksOf(before, after, plan))
    append(found, kind, { kind, users, objects: [object] });

  const evaluators = [evaluatorOf(before, userIndex), evaluatorOf(after, userIndex)] as const;
  for (const entry of plan.changes.filter(({ kind }) => kind === 'CHANGED')) {
    for (const name of entry.objects) {
      const [old, now] = [engineOf(before.state).locate(name), engineOf(after.state).locate(name)];
      for (const [kind, object, candidates] of old && now ? looseningsOn(evaluators, [old, now], entry) : []) {
        const users = both(candidates, entry.users.set);
        if (users) append(found, kind, { kind, objects: [object], users: new UserList(users, userIndex) });
      }
      yield;
    }
  }
  return found;
}
