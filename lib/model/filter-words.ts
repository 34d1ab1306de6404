/** A row filter in words, wherever one is shown away from its policy: alone, combined, or with a person's values. */
import { type ConditionColumn, conditionOf, type RowCondition, sqlOfColumn } from './row-conditions';
import { type Phrase, rowCondition } from './sentence';
import { operandsOf, rewritten, type Sql } from './sql/tree';

type ValuesOf = (attribute: string) => readonly string[];

/** A person's values are compared with the column as text, which the words can leave unsaid. */
const withoutCasts = (tree: Sql): Sql =>
  rewritten(tree, (node) =>
    node.kind === 'in' && node.operand.kind === 'cast' && node.operand.type.name === 'text'
      ? { ...node, operand: node.operand.operand }
      : undefined,
  );

function phraseOf(node: Sql, isNested: boolean): Phrase | undefined {
  if (node.kind !== 'and' && node.kind !== 'or') {
    const condition = conditionOf(node);
    return condition && rowCondition(condition);
  }
  const operands = operandsOf(node, node.kind);
  const parts = operands.map((each) => phraseOf(each, isNested || operands.length > 1));
  if (!parts.every((part) => part !== undefined)) return undefined;
  const words = parts.flatMap((part, at) => (at === 0 ? part : [`, ${node.kind} `, ...part]));
  return isNested && parts.length > 1 ? ['(', ...words, ')'] : words;
}

/** What follows "where". Nothing if some part has no words, and the SQL must be shown. */
export const filterPhrase = (tree: Sql): Phrase | undefined => phraseOf(withoutCasts(tree), false);

const keyOf = (column: ConditionColumn): string =>
  'tag' in column ? sqlOfColumn(column) : column.quoted ? column.name : column.name.toLowerCase();

/** The only values that a condition lets through. Numbers and dates have several spellings, so only words count. */
function wantedBy({ test, given }: RowCondition, valuesOf?: ValuesOf): string[] | undefined {
  const values = test === 'in' ? given : test === 'attribute' ? given.flatMap((name) => valuesOf?.(name) ?? []) : [];
  const areWords = values.length > 0 && values.every((value) => /^\p{L}/u.test(value));
  return areWords ? values.map((value) => value.trimEnd().toLowerCase()) : undefined;
}

/** Why no row can pass, as a clause, if conditions that must all hold want different values in one column. */
export function contradictionIn(tree: Sql, valuesOf?: ValuesOf): string | undefined {
  const left = new Map<string, ReadonlySet<string>>();
  for (const required of operandsOf(withoutCasts(tree), 'and')) {
    const conditions = operandsOf(required, 'or').map(conditionOf);
    const column = conditions[0]?.column;
    if (!column) continue;
    const key = keyOf(column);
    const wanted = conditions.map(
      (each) => each && (keyOf(each.column) === key ? wantedBy(each, valuesOf) : undefined),
    );
    if (!wanted.every((values) => values !== undefined)) continue;
    const common = new Set(wanted.flat().filter((value) => left.get(key)?.has(value) ?? true));
    if (common.size === 0)
      return `no value of ${'tag' in column ? `the column tagged ${column.tag}` : column.name} meets every condition`;
    left.set(key, common);
  }
  return undefined;
}
