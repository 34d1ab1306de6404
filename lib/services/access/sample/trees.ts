/** What making up rows needs to know of an expression, whatever its kinds of node. */
import { isLiteral, type Sql } from '../../../model/sql/tree';

const isNode = (value: unknown): value is Sql => typeof value === 'object' && value !== null && 'kind' in value;

const nodesAmong = (holder: object): Sql[] =>
  Object.values(holder).flatMap((value: unknown) =>
    isNode(value) ? [value] : typeof value === 'object' && value !== null ? nodesAmong(value) : [],
  );

/** The node and all below it. */
export const nodesIn = (node: Sql): Sql[] => [node, ...nodesAmong(node).flatMap(nodesIn)];

/** A copy in which `replace` has had its turn on each node, from the leaves up. */
export const rewritten = (tree: Sql, replace: (node: Sql) => Sql): Sql =>
  JSON.parse(JSON.stringify(tree), (_, value: unknown) => (isNode(value) ? replace(value) : value)) as Sql;

const TESTS = new Set<Sql['kind']>(['compare', 'in', 'like', 'between', 'isNull', 'hasAttribute']);

/** The outermost tests in an expression, each as all of its nodes. */
export const testsIn = (node: Sql): Sql[][] =>
  TESTS.has(node.kind) ? [nodesIn(node)] : nodesAmong(node).flatMap(testsIn);

const LONGEST_TEXT = 5000;

/**
 * The most characters that it handles on a row of values no longer than `longest`. Infinite if it could build a long
 * text, or search with a large pattern.
 */
export function workOf(tree: Sql, longest: number): number {
  let characters = 0;
  const lengthOf = (node: Sql): number => {
    const length = Math.max(1, boundOf(node, nodesAmong(node).map(lengthOf), longest));
    characters += length > LONGEST_TEXT ? Infinity : length;
    return length;
  };
  lengthOf(tree);
  return characters;
}

const countIn = (node: Sql | undefined): number => (node?.kind === 'number' ? Math.abs(Number(node.value)) : Infinity);

/** A pattern's counted repeats can nest, and the engine writes each of them out. */
const patternSize = (node: Sql | undefined): number =>
  node?.kind === 'text'
    ? [...node.value.matchAll(/(\d+),?\}/g)].reduce((size, [, count]) => size * Math.max(1, Number(count)), 1)
    : Infinity;

/** The most characters that a node's value can have, given those of its parts. */
function boundOf(node: Sql, parts: readonly number[], longest: number): number {
  if (isLiteral(node)) return 'value' in node ? String(node.value).length : 1;
  if (node.kind === 'column') return longest;
  if (TESTS.has(node.kind) || ['and', 'or', 'not'].includes(node.kind)) return 5;
  const [first = 1, , third = 1] = parts;
  const sum = parts.reduce((all, part) => all + part, 0);
  if (node.kind !== 'call') return sum + 16;
  switch (node.name as string) {
    case 'replace':
      return first * third;
    case 'regexp_replace':
      return Math.max((first + 1) * (third + 1), patternSize(node.args[1]));
    case 'repeat':
      // A count that is worked out, as in `repeat('*', length(value))`, is taken to be no more than the longest text.
      return first * Math.min(countIn(node.args[1]), Infinity);
    case 'lpad':
    case 'rpad':
    case 'round':
      return sum + (node.args[1] ? countIn(node.args[1]) : 0);
    default:
      return sum + 64;
  }
}
