/** A target's row filters as conditions joined by `AND` and `OR`. */
import { remember } from '../model/maps';
import { byText } from '../model/names';
import { checkJoinedFilter } from '../model/sql';
import { printSql } from '../model/sql/print';
import type { Sql } from '../model/sql/tree';
import { distinct } from '../model/values';
import type { Access } from './outcomes';
import { cachedByText } from './text-cache';

export const NO_ROWS: Sql = { kind: 'boolean', value: false };

/** A filter that is refused shows no row, as in every engine. */
export const treeOf = cachedByText((filter): Sql => {
  const checked = checkJoinedFilter(filter);
  return typeof checked === 'string' ? NO_ROWS : checked.tree;
});

/** A target's expressions have their tagged columns filled in already. */
export const textOf = (tree: Sql): string => printSql(tree, { columnTagged: (tag) => tag });

export const conjunctsOf = ({ filter, conjuncts }: Access): readonly string[] =>
  conjuncts ?? (filter === null ? [] : [filter]);

const keys = new WeakMap<Sql, string>();
const keyOf = (node: Sql): string => remember(keys, node, () => textOf(node));

const operandKeys = new WeakMap<readonly Sql[], ReadonlySet<string>>();
const isAmong = (node: Sql, operands: readonly Sql[]): boolean =>
  remember(operandKeys, operands, () => new Set(operands.map(keyOf))).has(keyOf(node));

function follows(from: Sql, to: Sql): boolean {
  if ((from.kind === 'boolean' && !from.value) || keyOf(from) === keyOf(to)) return true;
  if (to.kind === 'and') return to.operands.every((one) => follows(from, one));
  if (from.kind === 'or') return from.operands.every((one) => follows(one, to));
  if (to.kind === 'or' && (isAmong(from, to.operands) || to.operands.some((one) => follows(from, one)))) return true;
  return from.kind === 'and' && from.operands.some((one) => follows(one, to));
}

/** Whether `filter` shows every row that all the `conjuncts` show. It is false wherever `AND` and `OR` alone do not tell. */
export function implies(conjuncts: readonly string[], filter: string): boolean {
  if (conjuncts.includes(filter)) return true;
  const [first, ...others] = conjuncts.map(treeOf);
  if (!first) return false;
  return follows(others.length > 0 ? { kind: 'and', operands: [first, ...others] } : first, treeOf(filter));
}

export function allOf(filters: readonly string[]): Pick<Access, 'filter' | 'conjuncts'> {
  const conjuncts = distinct(filters).sort(byText);
  if (conjuncts.length < 2) return { filter: conjuncts[0] ?? null, conjuncts: undefined };
  return { filter: conjuncts.map((filter) => `(${filter})`).join(' AND '), conjuncts };
}
