/** The rows of the rollout worlds, and SQL that puts them into either engine and reads them back. */

const KINDS = {
  varchar: 'text',
  bigint: 'number',
  integer: 'number',
  double: 'number',
  'decimal(18,2)': 'number',
  date: 'date',
  timestamp: 'timestamp',
  'timestamp with time zone': 'instant',
  boolean: 'boolean',
  json: 'json',
};

export const kindOf = (dataType) => KINDS[dataType];

/** Times lie close to a new year, where a wrong time zone shows. */
const TIMES = ['2024-12-31 23:30:00', '2025-01-01 00:00:00', '2025-01-01 02:15:00', '1999-07-04 12:00:00', null];
const BY_TYPE = {
  varchar: ['ann_lee@example.com', 'abcd', '', 'a\\b%c', 'élan 😀 Zoë😀', ' ab  ', "o'clock", null],
  bigint: ['7', '-15', '1234567890123', '0', '25', null],
  integer: ['7', '-15', '2000000', '0', '25', null],
  double: ['0.5', '-2.25', '1000', null],
  'decimal(18,2)': ['12.5', '-12.5', '1000.5', '1000.51', '-45', '0', null],
  date: ['1989-12-31', '1990-01-01', '2004-02-29', '2999-06-15', null],
  timestamp: TIMES,
  'timestamp with time zone': TIMES,
  boolean: ['true', 'false', null],
  json: ['{"a":1}', null],
};
/** Each would mean something else if it were pasted into a string, an array or JSON. */
export const SITES = ['a,b', '{"x"}', 'NULL', "'); --", 'back\\slash\\', '東京 😀', 'a', null];
const REGIONS = ['EU', 'US', 'eu', 'ÎLE', "it's", null];
const BY_NAME = new Map([
  ['site', SITES],
  ['region', REGIONS],
  ['ship_to_region', REGIONS],
  ['status', ['new', 'open', 'waiting', 'closed', null]],
]);

const ROWS = 8;

/** Each column goes round its values from a random start, so that every table holds them all. */
export function rowsFor(d, columns, users) {
  const lists = columns.map(({ name, dataType }) => {
    if (name === 'id') return Array.from({ length: ROWS }, (_, i) => String(i + 1));
    if (name === 'opened_at' && dataType === 'timestamp') return d.shuffled([...TIMES, '2026-10-01 00:00:00']);
    if (name === 'Owner Name') return d.shuffled([...users, null]);
    return d.shuffled((dataType === 'varchar' && BY_NAME.get(name.toLowerCase())) || BY_TYPE[dataType]);
  });
  return Array.from({ length: ROWS }, (_, i) => lists.map((values) => values[i % values.length]));
}

export const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** `engine` is `postgresql` or `trino`. */
const typeIn = (engine, dataType) => (engine === 'postgresql' && dataType === 'double' ? 'double precision' : dataType);

function valueIn(engine, dataType, value) {
  if (value === null) return `CAST(NULL AS ${typeIn(engine, dataType)})`;
  const text = `'${value.replaceAll("'", "''")}${kindOf(dataType) === 'instant' ? ' UTC' : ''}'`;
  return dataType === 'json' ? `JSON ${text}` : `CAST(${text} AS ${typeIn(engine, dataType)})`;
}

/** A query that gives a table's rows, to follow `CREATE TABLE … AS` or `CREATE VIEW … AS`. */
export function rowsQuery(engine, { columns, rows }) {
  const tuples = rows.map(
    (row) => `(${row.map((value, i) => valueIn(engine, columns[i].dataType, value)).join(', ')})`,
  );
  return `SELECT * FROM (VALUES ${tuples.join(', ')}) AS t (${columns.map(({ name }) => quoted(name)).join(', ')})`;
}

/** A select list whose values `canonicalRows` can read. */
export const selectList = (engine, columns) =>
  columns
    .map(({ name, kind }) =>
      engine === 'trino' && kind === 'json' ? `json_format(${quoted(name)})` : `CAST(${quoted(name)} AS varchar)`,
    )
    .join(', ');

function canonical(kind, text) {
  if (text === null) return null;
  if (kind === 'number') return String(Number(text));
  if (kind === 'timestamp') return text.slice(0, 19);
  return kind === 'instant' ? new Date(text).toISOString().slice(0, 19).replace('T', ' ') : text;
}

export const inOrder = (rows) =>
  rows
    .map((row) => JSON.stringify(row))
    .sort()
    .map((row) => JSON.parse(row));

/** An engine's answer to `selectList`, as arrays, in the form and order of `expectedOf`. */
export const canonicalRows = (columns, rows) =>
  inOrder(rows.map((row) => row.map((text, i) => canonical(columns[i].kind, text))));
