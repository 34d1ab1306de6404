import { remember } from '../../model/maps';
import { columnName } from '../../model/names';
import { columnsTagged, fitsColumns, refersTo } from '../../model/sql/expression';
import type { Expression } from '../../model/sql/tree';
import { misfitOf } from '../../model/sql/misfit';
import type { Column } from '../../model/state';
import { type Match, partsOf } from '../match';
import type { People } from '../people';
import type { Rewrite } from '../policy-types';
import { columnClassesOf } from '../resource-class';
import type { ResourceClass } from '../resource-context';
import type { Task } from '../task';
import { both } from '../user-set';
import type { FindingCollector } from './collector';

type Rewrites = readonly Match<Rewrite>[];
type Named = Pick<Expression, 'columns' | 'tags'>;

/** Leaves, or masked columns, on which the same filters or masks meet the same types. `columns` are the first leaf's. */
interface Alike {
  readonly columns: readonly Column[];
  readonly masked: Column | undefined;
  readonly names: string[];
}

/** All the columns that some expressions name, each once. */
export function namedIn(all: readonly Expression[]): Named {
  const once = <T>(refs: readonly T[]): T[] => [...new Map(refs.map((ref) => [JSON.stringify(ref), ref])).values()];
  return { columns: once(all.flatMap((sql) => sql.columns)), tags: once(all.flatMap((sql) => sql.tags)) };
}

const typesOf = ({ columns: refs, tags }: Named, columns: readonly Column[]): unknown[] =>
  [
    ...refs.map((ref) => columns.filter((column) => refersTo(ref, column))),
    ...tags.map(({ id }) => columnsTagged(columns, id)),
  ].map((found) => found.map(({ name, dataType }) => [name, dataType]));

const hasSql = ({ policy }: Match<Rewrite>): boolean => policy.sql !== undefined;

/** Gathers the filters and mask expressions by the types that they meet, so that each is checked once for those. */
export class TypeMismatches {
  private readonly found = new Map<Rewrites, { named: Named; alike: Map<string, Alike> }>();

  trace(resourceClass: ResourceClass): void {
    const { context, objects } = resourceClass;
    const { filters } = context.policyGroups;
    const isMasked = columnClassesOf(resourceClass).some(({ policyGroups }) => policyGroups.masks.some(hasSql));
    if (filters.length === 0 && !isMasked) return;
    for (const { fullName, columns } of objects) {
      if (columns.every(({ dataType }) => dataType === undefined)) continue;
      if (filters.length > 0) this.note(filters, fullName, columns);
      for (const { name, dataType, tags } of isMasked ? columns : []) {
        const { masks } = context.columnClass(tags).policyGroups;
        if (masks.some(hasSql))
          this.note(masks, columnName(fullName, name), columns, { name: 'value', dataType, tags });
      }
    }
  }

  *reportTo(collector: FindingCollector, people: People, at: number): Task<void> {
    for (const [rewrites, { alike }] of this.found) {
      for (const { columns, masked, names } of alike.values()) {
        let objects: number[] | undefined;
        for (const policyGroup of rewrites) {
          const { sql } = policyGroup.policy;
          // A filter that lacks a column is broken, and such a mask gives `NULL`, whatever the types.
          const misfit = sql && fitsColumns(sql, columns) && misfitOf(sql, columns, masked);
          yield;
          if (!misfit) continue;
          for (const match of partsOf(policyGroup)) {
            const users = both(people.reach(match), people.enabledAt(at));
            objects ??= collector.numbered(names);
            collector.add('TYPE_MISMATCH', [match.policy], { users, objects, notes: [sentenceOf(misfit)] });
          }
        }
      }
    }
  }

  private note(rewrites: Rewrites, name: string, columns: readonly Column[], masked?: Column): void {
    const { named, alike } = remember(this.found, rewrites, () => ({
      named: namedIn(rewrites.flatMap(({ policy }) => policy.sql ?? [])),
      alike: new Map(),
    }));
    const key = JSON.stringify([masked?.dataType, typesOf(named, columns)]);
    remember(alike, key, (): Alike => ({ columns, masked, names: [] })).names.push(name);
  }
}

const sentenceOf = (clause: string): string => `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;
