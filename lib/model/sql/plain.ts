/**
 * The parts of an expression that PostgreSQL would not run as they are written, or not with the same meaning. The columns'
 * types are not known here, so each form serves all the types that the part takes.
 */
import { searchOf } from './calls';
import { countOf } from './counts';
import { between, PLACES, rangeOf, truthOf } from './forms';
import { calculated, called, inCalendar, moved, naming, parsed, rounded, searched } from './postgres-forms';
import { type Arithmetic, type Call, type Cast, isFromClock, NUMERIC_FUNCTIONS, resultsOf, type Sql } from './tree';

/** Gives SQL that needs no brackets. */
type Print = (node: Sql) => string;

/** What decides whether a number is of a whole type: false if it cannot be, or else the columns that must all be. */
function wholeIf(node: Sql): (Sql | false)[] {
  if (node.kind === 'column' || node.kind === 'taggedColumn') return [node];
  if (node.kind === 'number' || node.kind === 'text') return /[.e]/i.test(node.value) ? [false] : [];
  if (node.kind === 'cast') return node.type.name === 'decimal' ? [false] : [];
  if (node.kind === 'arithmetic') return [node.left, node.right].flatMap(wholeIf);
  if (node.kind === 'call' && NUMERIC_FUNCTIONS.has(node.name)) return node.args.slice(0, 1).flatMap(wholeIf);
  return (node.kind === 'call' && node.name === 'nullif' ? node.args : (resultsOf(node) ?? [])).flatMap(wholeIf);
}

function arithmetic(node: Arithmetic, print: Print): string {
  const operands = [node.left, node.right].map((side) =>
    side.kind === 'arithmetic' ? print(side) : rounded(print(side), PLACES),
  );
  const result = ([left = '', right = '']: readonly string[], isWhole: boolean): string =>
    calculated(node.operator, left, right, isWhole);
  const needs = node.operator === '/' ? wholeIf(node) : [];
  const columns = needs.filter((one) => one !== false);
  const tests = new Set(columns.map((one) => `CAST(pg_typeof(${print(one)}) AS text) ~ '^(smallint|integer|bigint)$'`));
  const exact =
    needs.includes(false) || needs.length === 0
      ? result(operands, needs.length === 0)
      : naming([...operands, `(${[...tests].join(' AND ')})`], (names) =>
          [`CASE WHEN ${names[2]} THEN`, result(names, true), 'ELSE', result(names, false), 'END'].join(' '),
        );
  return `trim_scale(${rounded(exact, PLACES)})`;
}

/** PostgreSQL makes a timestamp of a date that is moved or cut. */
const isMovedTime = (node: Sql): boolean =>
  node.kind === 'shift' || (node.kind === 'call' && node.name === 'date_trunc') || !!resultsOf(node)?.some(isMovedTime);

/** Of the times, only a date can be made text. */
export const plainText = (node: Sql, print: Print): string =>
  `CAST(${isMovedTime(node) ? `CAST(${print(node)} AS date)` : print(node)} AS text)`;

function cast({ operand, type }: Cast, print: Print): string {
  if (type.name === 'text') return plainText(operand, print);
  const text = `CAST(${print(operand)} AS text)`;
  if (type.name === 'boolean') return truthOf(`lower(btrim(${text}))`);
  if (type.name === 'date' || type.name === 'timestamp') return `CAST(${parsed(text, 'time')} AS ${type.name})`;
  const { places, outside } = rangeOf(type);
  const number = rounded(parsed(text, 'number'), places);
  const fitted = outside ? between(number, ...outside) : number;
  return type.digits ? fitted : `trim_scale(${fitted})`;
}

/** A time that is in quotes, or NULL, has no type of its own. */
function time(node: Sql, print: Print): string {
  if (node.kind === 'text' || node.kind === 'null') return inCalendar(`CAST(${print(node)} AS timestamp)`);
  return isFromClock(node) ? print(node) : inCalendar(print(node));
}

function call(node: Call, print: Print): string | undefined {
  const { name, args } = node;
  const [first = { kind: 'null' }, second = first] = args;
  if (name === 'coalesce' || name === 'nullif') return undefined;
  if (name === 'date_trunc') return `date_trunc(${print(first)}, ${time(second, print)})`;
  if (name.startsWith('regexp_')) return searched(name, print(first), searchOf(node));
  if (name === 'concat')
    return called(
      name,
      args.map((arg) => (arg.kind === 'text' ? print(arg) : plainText(arg, print))),
    );
  if (NUMERIC_FUNCTIONS.has(name))
    return `trim_scale(${called(name, [`CAST(${print(first)} AS numeric)`, ...args.slice(1).map(print)])})`;
  return called(
    name,
    args.map((arg, i) => countOf(node, i, (count) => rounded(print(count), 0)) ?? print(arg)),
  );
}

/** Nothing where the node's own form is plain PostgreSQL already. What it gives needs no brackets. */
export function plainForm(node: Sql, print: Print): string | undefined {
  if (node.kind === 'arithmetic') return arithmetic(node, print);
  if (node.kind === 'cast') return cast(node, print);
  if (node.kind === 'call') return call(node, print);
  if (node.kind === 'shift' && !isFromClock(node)) return inCalendar(moved(time(node.operand, print), node));
  if (node.kind !== 'append') return undefined;
  const isText = (side: Sql): boolean => side.kind === 'text' || side.kind === 'append';
  const sides = [node.left, node.right];
  if (sides.some(isText) && !sides.some((side) => isMovedTime(side))) return undefined;
  return `(${sides.map((side) => plainText(side, print)).join(' || ')})`;
}
