/** How a filter or mask depends on a user's values, and what is left of it where those are in doubt. */
import { checkMask } from '../model/sql';
import { isValue } from '../model/sql/expression';
import { childrenOf, type Sql } from '../model/sql/tree';
import type { Mask } from '../model/vocabulary';
import { allOf, conjunctsOf, NO_ROWS, textOf, treeOf } from './filter-logic';
import type { Access } from './outcomes';
import { cachedByText } from './text-cache';

/** What one more value does for a user who has some. With `unknown` it may show more or less. */
export type Effect = 'shows' | 'hides' | 'unknown';

export interface AttributeUse {
  readonly attribute: string;
  readonly effect: Effect;
}

const OPPOSITE: Record<Effect, Effect> = { shows: 'hides', hides: 'shows', unknown: 'unknown' };

/** `effect` is what it does when the node becomes true. */
function usesIn(node: Sql, effect: Effect): AttributeUse[] {
  if (node.kind === 'and' || node.kind === 'or') return node.operands.flatMap((one) => usesIn(one, effect));
  if (node.kind === 'not') return usesIn(node.operand, OPPOSITE[effect]);
  // Under a `NOT`, `IS` would show every row to a user who has no value.
  if (node.kind === 'is' && effect === 'shows') return usesIn(node.operand, node.value ? 'shows' : 'hides');
  const inner = childrenOf(node).flatMap((one) => usesIn(one, 'unknown'));
  return node.kind === 'hasAttribute' ? [{ attribute: node.attribute, effect }, ...inner] : inner;
}

const once = (uses: readonly AttributeUse[]): AttributeUse[] => [
  ...new Map(uses.map((use) => [`${use.effect} ${use.attribute}`, use])).values(),
];

/** Most expressions need no parsing to tell. A name in `U&"…"` can be spelt in other ways. */
const MAY_NAME_ATTRIBUTE = /has_attribute|u&/i;

const filterUses = cachedByText((filter) =>
  MAY_NAME_ATTRIBUTE.test(filter) ? once(usesIn(treeOf(filter), 'shows')) : [],
);

const isOfValueAlone = (node: Sql): boolean =>
  node.kind === 'column' ? isValue(node) : node.kind !== 'hasAttribute' && childrenOf(node).every(isOfValueAlone);

/** In `CASE WHEN … THEN value ELSE … END` a condition only shows more, if what `ELSE` gives follows from the value. */
function usesInMask(node: Sql): AttributeUse[] {
  if (node.kind !== 'case' || node.operand || !isOfValueAlone(node.otherwise)) return usesIn(node, 'unknown');
  const isClear = node.branches.every(({ result }) => result.kind === 'column' && isValue(result));
  return isClear ? node.branches.flatMap(({ when }) => usesIn(when, 'shows')) : usesIn(node, 'unknown');
}

const expressionUses = cachedByText((expression) => {
  const checked = checkMask(expression);
  return typeof checked === 'string' ? [] : once(usesInMask(checked.tree));
});

const maskUses = (mask: Mask): AttributeUse[] => (typeof mask === 'string' ? [] : expressionUses(mask.expression));

export function usesOf({ filter, masks }: Access): readonly AttributeUse[] {
  const inFilter = filter === null ? [] : filterUses(filter);
  return masks.size === 0 ? inFilter : [...inFilter, ...[...masks.values()].flatMap(maskUses)];
}

/** Each condition that has such a use is false, which shows no more than any values would. */
function without(node: Sql, isDoubtful: (use: AttributeUse) => boolean): Sql {
  if (node.kind !== 'and' && node.kind !== 'or') return usesIn(node, 'shows').some(isDoubtful) ? NO_ROWS : node;
  const operands = node.operands.map((one) => without(one, isDoubtful)).filter((one) => one !== NO_ROWS);
  const [first = NO_ROWS, second] = operands;
  if (node.kind === 'and' && operands.length < node.operands.length) return NO_ROWS;
  return second ? { ...node, operands } : first;
}

/** The access, less all that depends on an attribute in another way than by `kept`. */
export function withOnlyEffect(access: Access, attribute: string, kept: Effect): Access {
  const isDoubtful = (use: AttributeUse): boolean => use.attribute === attribute && use.effect !== kept;
  if (!usesOf(access).some(isDoubtful)) return access;
  const closed = (filter: string): string =>
    filterUses(filter).some(isDoubtful) ? textOf(without(treeOf(filter), isDoubtful)) : filter;
  return {
    ...access,
    ...allOf(conjunctsOf(access).map(closed)),
    masks: new Map(
      Array.from(access.masks, ([name, mask]) => [name, maskUses(mask).some(isDoubtful) ? 'NULLIFY' : mask]),
    ),
  };
}
