/** What making up rows needs to know of an expression: what it tests, and how much work it can be. */
import { LIMITS } from '../../../model/limits';
import { childrenOf, isLiteral, nodesIn, type Sql } from '../../../model/sql/tree';

const TESTS = new Set<Sql['kind']>(['compare', 'distinct', 'in', 'like', 'between', 'isNull', 'hasAttribute']);

/** The outermost tests in an expression, each as all of its nodes. A `CASE` within one has tests of its own. */
export function testsIn(node: Sql): Sql[][] {
  if (node.kind === 'case' && node.operand) {
    const list = node.branches.map(({ when }) => when).filter(isLiteral);
    return [nodesIn({ kind: 'in', operand: node.operand, list }), ...childrenOf(node).flatMap(testsIn)];
  }
  if (!TESTS.has(node.kind)) return childrenOf(node).flatMap(testsIn);
  const nodes = nodesIn(node);
  const inner = nodes.find(({ kind }) => kind === 'case');
  return [...(inner ? testsIn(inner) : []), nodes];
}

const LONGEST_TEXT = 20_000;

/** The most characters that it handles on a row of values no longer than `longest`. Infinite if it could build a long text. */
export function workOf(tree: Sql, longest: number): number {
  let characters = 0;
  const lengthOf = (node: Sql): number => {
    const parts = childrenOf(node).map(lengthOf);
    const length = Math.max(1, boundOf(node, parts, longest));
    characters += length > LONGEST_TEXT ? Infinity : length + searchOf(node, parts);
    return length;
  };
  lengthOf(tree);
  return characters;
}

/** A search can try its pattern at each position. Comparing a character counts as a tenth of handling one. */
function searchOf(node: Sql, [text = 1, pattern = 1]: readonly number[]): number {
  const name = node.kind === 'call' ? node.name : node.kind;
  if (name.startsWith('regexp_')) return (text * Math.max(text, pattern)) / 10;
  return ['like', 'replace', 'split_part'].includes(name) ? (text * pattern) / 10 : 0;
}

/** With a larger count, a function gives NULL. */
const countIn = (node: Sql | undefined): number =>
  Math.min(LIMITS.sqlText, node?.kind === 'number' ? Math.abs(Number(node.value)) : Infinity);

/** The most characters that a node's value can have, given those of its parts. */
function boundOf(node: Sql, parts: readonly number[], longest: number): number {
  if (isLiteral(node)) return 'value' in node ? String(node.value).length : 1;
  if (node.kind === 'column') return longest;
  if (TESTS.has(node.kind) || ['and', 'or', 'not', 'is'].includes(node.kind)) return 5;
  const [first = 1, , third = 1] = parts;
  const sum = parts.reduce((all, part) => all + part, 0);
  if (node.kind !== 'call') return sum + 32;
  switch (node.name) {
    case 'replace':
    case 'regexp_replace':
      return (first + 1) * (third + 1);
    case 'repeat':
      return Math.min(LIMITS.sqlText, first * countIn(node.args[1]));
    case 'lpad':
    case 'rpad':
      return countIn(node.args[1]);
    default:
      return sum + 128;
  }
}
