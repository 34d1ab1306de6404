/** The arguments of functions that are counts or positions. */
import { LIMITS } from '../limits';
import { between, LARGEST_POSITION } from './forms';
import type { Call, Sql } from './tree';

type Range = readonly [least: number, most: number];

const ANY: Range = [-LARGEST_POSITION, LARGEST_POSITION];
const BUILT: Range = [-LARGEST_POSITION, LIMITS.sqlText];

/** By the argument's index. Outside its range, the function gives NULL. */
const RANGES: Partial<Record<Call['name'], Readonly<Record<number, Range>>>> = {
  substr: { 1: ANY, 2: [0, LARGEST_POSITION] },
  left: { 1: ANY },
  right: { 1: ANY },
  split_part: { 2: ANY },
  repeat: { 1: BUILT },
  lpad: { 1: BUILT },
  rpad: { 1: BUILT },
};

/**
 * An argument as an integer that the function cannot fail on, or nothing if it is not a count.
 * `whole` prints it, rounded to a whole number.
 */
export function countOf({ name, args }: Call, index: number, whole: (node: Sql) => string): string | undefined {
  const [range, node] = [RANGES[name]?.[index], args[index]];
  if (!range || !node) return undefined;
  const [least, most] = range;
  const value = node.kind === 'number' ? Number(node.value) : NaN;
  const isSafe = Number.isInteger(value) && value >= least && value <= most;
  const count = isSafe ? String(value) : `CAST(${between(whole(node), least - 1, most + 1)} AS integer)`;
  return name === 'split_part' && !(isSafe && value !== 0) ? `NULLIF(${count}, 0)` : count;
}
