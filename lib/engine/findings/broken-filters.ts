import { remember } from '../../model/maps';
import { columnsTagged, missingColumns } from '../../model/sql/expression';
import type { Expression } from '../../model/sql/tree';
import type { Column, FilterPolicy } from '../../model/state';
import type { Action } from '../../model/vocabulary';
import type { Evaluator } from '../evaluator';
import type { PolicyResult } from '../policy-result';
import type { Task } from '../task';
import { both, either, NOBODY, type UserSet } from '../user-set';
import type { FindingCollector } from './collector';
import { namedIn } from './type-mismatches';

type Filters = readonly PolicyResult<FilterPolicy>[];

/** Leaves under the same filters that lack the same of the columns that those name. `columns` are the first leaf's. */
interface Alike {
  readonly columns: readonly Column[];
  readonly action: Action;
  readonly leaves: { readonly users: UserSet; readonly object: number }[];
}

/** Why `column_tagged` fails on a leaf, for each tag for which it does. */
function taggedNotes({ tags }: Pick<Expression, 'tags'>, columns: readonly Column[]): string[] {
  return tags.flatMap(({ id, name }) => {
    const { length } = columnsTagged(columns, id);
    const found =
      length > 1 ? 'several columns have it' : columns.length > 0 ? 'no column has it' : 'no columns are listed';
    return length === 1 ? [] : `It needs exactly one column tagged ${name}, and fails where ${found}.`;
  });
}

/** Gathers the leaves on which filters are broken, so that a filter's columns are looked for once for all that are alike. */
export class BrokenFilters {
  private readonly found = new Map<
    Filters,
    { named: Pick<Expression, 'columns' | 'tags'>; alike: Map<string, Alike> }
  >();

  note(filters: Filters, columns: readonly Column[], action: Action, users: UserSet, object: number): void {
    const { named, alike } = remember(this.found, filters, () => ({
      named: namedIn(filters.map(({ policy }) => policy.sql)),
      alike: new Map(),
    }));
    const key = JSON.stringify([action, missingColumns(named, columns), taggedNotes(named, columns)]);
    remember(alike, key, (): Alike => ({ columns, action, leaves: [] })).leaves.push({ users, object });
  }

  *reportTo(collector: FindingCollector, evaluator: Evaluator): Task<void> {
    for (const [filters, { alike }] of this.found) {
      for (const { columns, action, leaves } of alike.values()) {
        const refused = leaves.reduce((all, { users }) => either(all, users), NOBODY);
        // A user who is refused on every leaf spares the search for the leaves of each filter that they are under.
        const refusedOnAll = leaves.reduce((all, { users }) => both(all, users), refused);
        const objectsOf = (some: Alike['leaves']): number[] => some.map(({ object }) => object);
        const everywhere = objectsOf(leaves);
        for (const { policy, effectiveUsers } of evaluator.perPolicy(filters)) {
          const [details, notes] = [missingColumns(policy.sql, columns), taggedNotes(policy.sql, columns)];
          const users = details.length + notes.length > 0 ? both(effectiveUsers, refused) : NOBODY;
          if (!users) continue;
          const objects = both(users, refusedOnAll)
            ? everywhere
            : objectsOf(leaves.filter((leaf) => both(leaf.users, users)));
          collector.add('BROKEN_FILTER', [policy], { action, details, notes, users, objects });
          yield;
        }
      }
    }
  }
}
