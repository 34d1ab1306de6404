/** Expressions that are accepted, but are unlikely to do what their writer meant. */
import type { Column } from '../state';
import { quote } from '../values';
import { refersTo } from './expression';
import { printSql, textLiteral } from './print';
import { nodesIn, rewritten, type Sql } from './tree';

export interface SqlWarning {
  /** Whole sentences. */
  readonly message: string;
  /** The whole expression, written so that the warning no longer holds. */
  readonly rewrite?: string;
}

/** With what should stand in the node's place, if that is plain. */
type Doubt = { readonly message: string; readonly better?: Sql } | undefined;
type Check = (node: Sql, columns: readonly Pick<Column, 'name'>[]) => Doubt;

const USER_MACRO = /\$\{\{ ?USER\._name ?\}\}|\$?\{USER\}|\$\{user\}/;
const ATTRIBUTE_MACRO = /^\$\{\{ ?(?:USER\.([a-z]\w*)|GET_USER_ATTR\(['"](\w+)['"]\)) ?\}\}$/i;
const ANY_MACRO = /\$\{\{[^{}]{1,200}\}\}/;

const negatedIf = (isNegated: boolean, operand: Sql): Sql => (isNegated ? { kind: 'not', operand } : operand);
const isMacro = (node: Sql): boolean =>
  node.kind === 'text' && (USER_MACRO.test(node.value) || ANY_MACRO.test(node.value));

/** `a = b`, `a <> b` or `a IN (b)`, read from either side. */
function equalities(node: Sql): { one: Sql; other: Sql; isNegated: boolean }[] {
  if (node.kind === 'in')
    return node.list.length === 1 ? node.list.map((other) => ({ one: node.operand, other, isNegated: false })) : [];
  if (node.kind !== 'compare' || (node.operator !== '=' && node.operator !== '<>')) return [];
  const isNegated = node.operator === '<>';
  return [
    { one: node.left, other: node.right, isNegated },
    { one: node.right, other: node.left, isNegated },
  ];
}

function withUser(text: string): Sql {
  const parts = text
    .split(USER_MACRO)
    .flatMap((value, i): Sql[] => [
      ...(i > 0 ? [{ kind: 'current_user' } as const] : []),
      ...(value ? [{ kind: 'text', value } as const] : []),
    ]);
  return parts.reduce((left, right) => ({ kind: 'append', left, right }));
}

const plainText = (text: string): string =>
  `${textLiteral(text)} is plain text here: Ranger's macros are not filled in.`;

const macros: Check = (node) => {
  for (const { one, other, isNegated } of equalities(node)) {
    const [text, dotted, called] = (other.kind === 'text' && ATTRIBUTE_MACRO.exec(other.value)) || [];
    const attribute = dotted ?? called;
    if (text && attribute)
      return {
        message: `${plainText(text)} For the person’s values of an attribute, write has_attribute.`,
        better: negatedIf(isNegated, { kind: 'hasAttribute', attribute, operand: one }),
      };
  }
  const found = node.kind === 'in' ? node.list.find(isMacro) : isMacro(node) && node;
  if (!found || found.kind !== 'text') return undefined;
  if (!USER_MACRO.test(found.value))
    return { message: `${plainText(found.value)} Use has_attribute, or the policy’s subjects.` };
  const message = `${plainText(found.value)} For the person’s name, write current_user.`;
  if (node.kind !== 'in') return { message, better: withUser(found.value) };
  // IN takes literals only.
  const rest = node.list.filter((item) => item !== found);
  const test: Sql = { kind: 'compare', operator: '=', left: node.operand, right: withUser(found.value) };
  return { message, better: rest.length > 0 ? { kind: 'or', operands: [test, { ...node, list: rest }] } : test };
};

const doubleQuotes: Check = (node, columns) => {
  const [{ one, other, isNegated } = {}] = equalities(node);
  if (!one || other?.kind !== 'column' || !other.quoted || one.kind !== 'column') return undefined;
  // With no columns to go by, quotes on one side alone are the sign.
  if (columns.length > 0 ? columns.some((column) => refersTo(other, column)) : one.quoted) return undefined;
  return {
    message: `${quote(other.name)} in double quotes is a column. Text goes in single quotes.`,
    better: {
      kind: 'compare',
      operator: isNegated ? '<>' : '=',
      left: one,
      right: { kind: 'text', value: other.name },
    },
  };
};

const nulls: Check = (node) => {
  const test = equalities(node).find(({ other }) => other.kind === 'null');
  if (test)
    return {
      message: 'A comparison with NULL is never true. Write IS NULL or IS NOT NULL.',
      better: negatedIf(test.isNegated, { kind: 'isNull', operand: test.one }),
    };
  if (node.kind !== 'in' || node.list.every(({ kind }) => kind !== 'null')) return undefined;
  const rest = { ...node, list: node.list.filter(({ kind }) => kind !== 'null') };
  return {
    message: 'NULL in a list matches nothing, and makes NOT IN true for no row. Write IS NULL.',
    better:
      rest.list.length > 0 ? { kind: 'or', operands: [rest, { kind: 'isNull', operand: node.operand }] } : undefined,
  };
};

const backslashes: Check = (node) =>
  node.kind === 'like' && node.escape === undefined && node.pattern.kind === 'text' && /\\[%_]/.test(node.pattern.value)
    ? {
        message: "In LIKE, a backslash is a plain character unless ESCAPE '\\' follows.",
        better: { ...node, escape: '\\' },
      }
    : undefined;

const quotedWords: Check = (node) => {
  const [{ one, other, isNegated } = {}] = equalities(node);
  if (!one || other?.kind !== 'text' || !/^(current|session)_user(\(\))?$/i.test(other.value)) return undefined;
  return {
    message: `${textLiteral(other.value)} in quotes is plain text. For the person’s name, leave out the quotes.`,
    better: { kind: 'compare', operator: isNegated ? '<>' : '=', left: one, right: { kind: 'current_user' } },
  };
};

const CHECKS = [macros, doubleQuotes, nulls, backslashes, quotedWords];
const MOST_WARNINGS = 5;

/** The first five. `columns` are those of the tables that it is for, if they are known. */
export function warningsOf(
  { tree }: { readonly tree: Sql },
  columns: readonly Pick<Column, 'name'>[] = [],
): SqlWarning[] {
  const warnings = new Map<string, SqlWarning>();
  const mended = new Set<Sql>();
  for (const node of nodesIn(tree)) {
    for (const check of mended.has(node) ? [] : CHECKS) {
      const { message, better } = check(node, columns) ?? {};
      if (!message) continue;
      if (better) for (const inner of nodesIn(node)) mended.add(inner);
      if (warnings.has(message)) continue;
      const mend = (one: Sql): Sql | undefined => {
        const doubt = check(one, columns);
        return doubt?.message === message ? doubt.better : undefined;
      };
      warnings.set(message, { message, ...(better && { rewrite: printSql(rewritten(tree, mend), {}) }) });
      if (warnings.size === MOST_WARNINGS) return [...warnings.values()];
    }
  }
  return [...warnings.values()];
}
