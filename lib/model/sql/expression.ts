import { byText } from '../names';
import type { Column, Id } from '../state';
import type { CheckedSql, ColumnRef, Expression, Sql } from './tree';

const folded = ({ name, quoted }: ColumnRef): string => (quoted ? name : name.toLowerCase());

/** Whether a mask's expression means its own column by this name. */
export const isValue = (ref: ColumnRef): boolean => folded(ref) === 'value';

/** A tag for which `idOf` gives nothing is left out. */
export function expressionOf({ tagNames, ...sql }: CheckedSql, idOf: (tag: string) => Id | undefined): Expression {
  const tags = tagNames.flatMap((name) => {
    const id = idOf(name);
    return id === undefined ? [] : { name, id };
  });
  const shape = JSON.stringify(sql.tree, (_, node: Sql | undefined) => {
    if (node?.kind === 'column') return { ...node, name: folded(node) };
    return node?.kind === 'taggedColumn' ? { ...node, tag: tagNames.indexOf(node.tag) } : node;
  });
  return { ...sql, tags, shape, key: shape + tags.map(({ id }) => id).join() };
}

/** Whether it uses `has_attribute` or `column_tagged`, so that it is filled in for each user or leaf. */
export const isTemplate = ({ attributes, tags }: Expression): boolean => attributes.length + tags.length > 0;

export const refersTo = (ref: ColumnRef, { name }: Pick<Column, 'name'>): boolean =>
  folded({ name, quoted: ref.quoted }) === folded(ref);

/** The columns that an expression names and the leaf lacks. A leaf that lists no columns is not checked. */
export function missingColumns(sql: Pick<Expression, 'columns'>, columns: readonly Column[]): string[] {
  if (columns.length === 0) return [];
  return sql.columns.filter((ref) => !columns.some((column) => refersTo(ref, column))).map(({ name }) => name);
}

/** The columns that have the tag of their own. */
export const columnsTagged = (columns: readonly Column[], id: Id): Column[] =>
  columns.filter(({ tags }) => tags.some(({ tag }) => tag === id));

/** The tags for which `column_tagged` finds no column, or several. */
export const unresolvedTags = (sql: Pick<Expression, 'tags'>, columns: readonly Column[]): string[] =>
  sql.tags
    .filter(({ id }) => columnsTagged(columns, id).length !== 1)
    .map(({ name }) => name)
    .sort(byText);

/** Whether a leaf has every column that the expression needs. If not, a filter is broken and a mask gives `NULL`. */
export const fitsColumns = (sql: Expression, columns: readonly Column[]): boolean =>
  missingColumns(sql, columns).length === 0 && (sql.tags.length === 0 || unresolvedTags(sql, columns).length === 0);
