/** A target's row filters as conditions joined by `AND` and `OR`. */
import { byText } from '../model/names';
import { checkJoinedFilter } from '../model/sql';
import { printSql } from '../model/sql/print';
import type { Sql } from '../model/sql/tree';
import { distinct, isMapping } from '../model/values';
import type { Access } from './outcomes';
import { cachedByText } from './text-cache';

export const NO_ROWS: Sql = { kind: 'boolean', value: false };

export const isNode = (part: unknown): part is Sql => isMapping(part) && 'kind' in part;

/** A filter that is refused shows no row, as in every engine. */
export const treeOf = cachedByText((filter): Sql => {
  const checked = checkJoinedFilter(filter);
  return typeof checked === 'string' ? NO_ROWS : checked.tree;
});

/** A target's expressions have their tagged columns filled in already. */
export const textOf = (tree: Sql): string => printSql(tree, { columnTagged: (tag) => tag });

export const conjunctsOf = ({ filter, conjuncts }: Access): readonly string[] =>
  conjuncts ?? (filter === null ? [] : [filter]);

export function allOf(filters: readonly string[]): Pick<Access, 'filter' | 'conjuncts'> {
  const conjuncts = distinct(filters).sort(byText);
  if (conjuncts.length < 2) return { filter: conjuncts[0] ?? null, conjuncts: undefined };
  return { filter: conjuncts.map((filter) => `(${filter})`).join(' AND '), conjuncts };
}
