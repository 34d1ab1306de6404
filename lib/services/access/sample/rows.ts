/** Makes up rows that try a filter from both sides, and chooses the few that tell the most. */
import { isLiteral, type Sql } from '../../../model/sql/tree';
import type { Column } from '../../../model/state';
import { distinct } from '../../../model/values';
import { plausibleValues, type SampleType, sampleType, type Setting, type Value, valuesAround } from './values';

const SAMPLE_ROWS = 6;
const TRIED_ROWS = 120;
/** Of the constants in one test, or the values of one attribute. */
const FEW = 4;
export const LONGEST_VALUE = 100;

export interface SampleColumn {
  readonly type: SampleType;
  /** The values that its tests name, which are likely to decide a row. */
  readonly telling: readonly Value[];
  readonly others: readonly Value[];
}

/** The values of an attribute that the person has, and some that they lack. */
export type ValuesOf = (attribute: string) => { own: readonly string[]; lacked: readonly string[] };

function constantsIn(test: readonly Sql[]): string[] {
  const constants = test.flatMap((node) => (isLiteral(node) && 'value' in node ? String(node.value) : []));
  // The constants of `email = current_user || '@example.com'` match only when they are joined.
  const joined = test.some(({ kind }) => kind === 'append') ? [constants.join('')] : [];
  const all = [...joined, ...constants].slice(0, FEW);
  return test[0]?.kind === 'like' ? all.map((pattern) => pattern.replaceAll('%', 'sample')) : all;
}

/** `tests` are those that read the column. */
export function sampleColumn(
  { name, dataType }: Pick<Column, 'name' | 'dataType'>,
  tests: readonly (readonly Sql[])[],
  valuesOf: ValuesOf,
  setting: Setting,
): SampleColumn {
  const nodes = tests.flat();
  const attributes = nodes.flatMap((node) => (node.kind === 'hasAttribute' ? valuesOf(node.attribute) : []));
  // A function's arguments say nothing of the column's type.
  const direct = tests.filter((test) => test.every(({ kind }) => kind !== 'call')).flat();
  const type = sampleType(name, dataType, attributes.length > 0 ? { kind: 'text', value: '' } : direct.find(isLiteral));
  const typed = (constants: readonly string[]): string[] =>
    constants.filter(({ length }) => length <= LONGEST_VALUE).flatMap((constant) => valuesAround(constant, type));
  const telling = typed([...attributes.flatMap(({ own }) => own.slice(0, FEW)), ...tests.flatMap(constantsIn)]);
  const lacked = typed(attributes.flatMap((values) => values.lacked.slice(0, FEW)));
  // `EU` beside `eu` would look like a mistake.
  const taken = new Set(telling.map((value) => value.toLowerCase()));
  const plausible = plausibleValues(name, type, setting).filter((value) => !taken.has(value.toLowerCase()));
  return {
    type,
    telling: distinct<Value>([...telling, ...(nodes.some(({ kind }) => kind === 'isNull') ? [null] : [])]),
    others: lacked.length > 0 ? lacked : plausible.length > 0 ? plausible : ['other'],
  };
}

/** The value of a column that no filter reads. Every other row gets one that a mask's condition names. */
export function valueAt({ telling, others }: SampleColumn, row: number): Value {
  const isTelling = telling.length > 0 && row % 2 === 0;
  return (isTelling ? telling[(row / 2) % telling.length] : others[row % others.length]) ?? null;
}

/** Combinations of the columns' values, the same each time. They range from only telling values to only others. */
export function triedRows(columns: readonly SampleColumn[]): Value[][] {
  let seed = 1;
  const random = (): number => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  return Array.from({ length: TRIED_ROWS }, (_, row) =>
    columns.map(({ telling, others }) => {
      const values = telling.length > 0 && random() >= (row / TRIED_ROWS) ** 2 ? telling : others;
      return values[Math.floor(random() * values.length)] ?? null;
    }),
  );
}

export interface TriedRow {
  readonly values: readonly Value[];
  /** The policies whose filters it fails. */
  readonly removedBy: readonly string[];
}

/** Those that show the most that is new: first another reason for a removal, then other values. */
function mostTelling(rows: readonly TriedRow[], count: number): TriedRow[] {
  const chosen: TriedRow[] = [];
  const worth = ({ values, removedBy }: TriedRow): number =>
    10 *
      (Number(removedBy.some((policy) => chosen.every((row) => !row.removedBy.includes(policy)))) * 9 -
        removedBy.length) +
    values.filter((value, at) => chosen.every((row) => row.values[at] !== value)).length;
  const left = new Set(rows);
  while (chosen.length < count && left.size > 0) {
    const best = [...left].reduce((one, other) => (worth(other) > worth(one) ? other : one));
    chosen.push(best);
    left.delete(best);
  }
  return chosen;
}

/** The rows that stay come first, and are half of all where there are both kinds. */
export function chosenRows(rows: readonly TriedRow[]): TriedRow[] {
  const kept = rows.filter(({ removedBy }) => removedBy.length === 0);
  const removed = rows.filter(({ removedBy }) => removedBy.length > 0);
  const first = mostTelling(kept, Math.max(SAMPLE_ROWS / 2, SAMPLE_ROWS - removed.length));
  return [...first, ...mostTelling(removed, SAMPLE_ROWS - first.length)];
}
