import type { Sql } from '../../../model/sql/tree';
import { isMapping } from '../../../model/values';

/** A `has_attribute` call that hides data from those for whom it holds. Without `value`, any value can make it hold. */
export interface HidingUse {
  readonly attribute: string;
  readonly value?: string;
}

function* usesIn(part: unknown, hides: boolean): Generator<HidingUse> {
  if (!isMapping(part) && !Array.isArray(part)) return;
  const node = part as Sql;
  if (node.kind === 'hasAttribute' && hides)
    yield { attribute: node.attribute, value: node.operand.kind === 'text' ? node.operand.value : undefined };
  const turns = node.kind === 'not' || node.kind === 'isNull';
  for (const inner of Object.values(part)) yield* usesIn(inner, hides !== turns);
}

/** The calls through which losing a value shows more, as in `NOT has_attribute('blocked', client)`. */
export const hidingUsesIn = (tree: Sql): HidingUse[] => [...usesIn(tree, false)];
