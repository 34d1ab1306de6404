import { isValue } from './expression';
import { childrenOf, isLiteral, type Sql } from './tree';

/** A `has_attribute` call that hides data from those for whom it holds. Without `value`, any value can make it hold. */
export interface HidingUse {
  readonly attribute: string;
  readonly value?: string;
}

const isBoolean = (node: Sql, value: boolean): boolean => node.kind === 'boolean' && node.value === value;
const showsAll = (node: Sql): boolean => isBoolean(node, true) || (node.kind === 'column' && isValue(node));
const showsNothing = (node: Sql): boolean => isLiteral(node) && !showsAll(node);

function negates(node: Sql): boolean {
  if (node.kind === 'is') return !node.value;
  if (node.kind !== 'compare' && node.kind !== 'distinct') return node.kind === 'not' || node.kind === 'isNull';
  const isEqual = node.kind === 'compare' && node.operator === '=';
  return childrenOf(node).some((side) => isBoolean(side, !isEqual));
}

function* usesIn(node: Sql, hides: boolean): Generator<HidingUse> {
  if (node.kind === 'hasAttribute' && hides)
    yield { attribute: node.attribute, value: node.operand.kind === 'text' ? node.operand.value : undefined };
  if (node.kind !== 'case') {
    for (const child of childrenOf(node)) yield* usesIn(child, hides !== negates(node));
    return;
  }
  const results = [...node.branches.map(({ result }) => result), node.otherwise];
  for (const result of results) yield* usesIn(result, hides);
  if (node.operand) yield* [...usesIn(node.operand, true), ...usesIn(node.operand, false)];
  // Whoever stops meeting a condition gets one of the later results in place of its own.
  for (const [at, { when, result }] of node.branches.entries()) {
    const later = results.slice(at + 1);
    if (!showsAll(result) && !later.every(showsNothing)) yield* usesIn(when, !hides);
    if (!showsNothing(result) && !later.every(showsAll)) yield* usesIn(when, hides);
  }
}

/** The calls through which losing a value can show more, as in `NOT has_attribute('blocked', client)`. */
export const hidingUsesIn = (tree: Sql): HidingUse[] => [...usesIn(tree, false)];
