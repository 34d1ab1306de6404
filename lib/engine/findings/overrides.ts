import { type Assignment, nameOf, type State } from '../../model/state';
import type { ObjectType } from '../../model/vocabulary';
import { type Cohort, columnsOfKind, kindsOf, namesOf } from '../cohort';
import { engineOf } from '../engine';
import { type Matches, partsOf } from '../match';
import { anyBindingMatches, tagsOfBinding } from '../selector';
import { both } from '../user-set';
import type { Ledger } from './ledger';

interface Child {
  readonly type: ObjectType;
  readonly own: readonly Assignment[];
  readonly above: readonly Assignment[];
  readonly blocs: Matches;
}

const retags = (own: readonly Assignment[], above: readonly Assignment[]): boolean =>
  own.length > 0 && above.length > 0 && own.some(({ tag }) => above.some((assignment) => assignment.tag === tag));

/** Finds the restrictions that would not match an object or column if its own values replaced its ancestors'. */
export function traceOverrides(ledger: Ledger, state: State, cohort: Cohort): void {
  const { type, own, parent, assignments, blocs } = cohort.site;
  if (retags(own.tags, parent.assignments)) {
    trace(ledger, state, { type, own: own.tags, above: parent.assignments, blocs }, namesOf(cohort));
  }
  for (const kind of kindsOf(cohort)) {
    if (!retags(kind.tags, assignments)) continue;
    const column: Child = { type: 'COLUMN', own: kind.tags, above: assignments, blocs: kind.blocs };
    trace(ledger, state, column, columnsOfKind(cohort, kind));
  }
}

function trace(ledger: Ledger, state: State, { type, own, above, blocs }: Child, names: readonly string[]): void {
  const objects = ledger.numbered(names);
  const { people } = engineOf(state);
  const retagged = own.map(({ tag }) => tag).filter((tag) => above.some((assignment) => assignment.tag === tag));
  const asRetagged = { type, assignments: [...own, ...above.filter(({ tag }) => !retagged.includes(tag))] };
  for (const bloc of blocs.all) {
    if (bloc.reading === 'allow' || anyBindingMatches(bloc.policy, asRetagged)) continue;
    const named = bloc.policy.bindings.flatMap(tagsOfBinding);
    const details = retagged.filter((tag) => named.includes(tag)).map((tag) => nameOf(state.tags, tag));
    for (const match of partsOf(bloc)) {
      ledger.add('OVERRIDDEN_TAG', [match.policy], {
        users: both(people.reach(match), people.enabled),
        objects,
        details,
      });
    }
  }
}
