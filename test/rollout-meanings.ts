import { createHash, createHmac } from 'node:crypto';

/**
 * What each filter and mask of the rollout worlds means, written out in JavaScript. It shares no parser and no
 * printer with the product. A value is text in the form that `canonical` gives, or null.
 */
const known = (value, test) => value !== null && test(value);
const strict = (change) => (value, user) => (value === null ? null : change(value, user));
const letters = (text) => [...text];
const today = () => new Date().toISOString().slice(0, 10);

/** Each takes the row, by lower-case column name, and the user's name. */
const SAMPLE_FILTERS = new Map([
  ['erased_on IS NULL', (row) => row.erased_on === null],
  ["opened_at >= DATE '2026-10-01'", (row) => row.opened_at !== null && row.opened_at >= '2026-10-01'],
  ["status IN ('new', 'open', 'waiting')", (row) => ['new', 'open', 'waiting'].includes(row.status)],
]);

export const FILTERS = new Map([
  ["REGION = 'EU'", (row) => row.region === 'EU'],
  ["region NOT IN ('EU', 'it''s')", (row) => known(row.region, (v) => v !== 'EU' && v !== "it's")],
  ['region IS NULL OR id >= 5', (row) => row.region === null || Number(row.id) >= 5],
  // By code point, capitals come before small letters.
  ["region < 'a'", (row) => known(row.region, (v) => v < 'a')],
  ["lower(region) <> 'île'", (row) => known(row.region, (v) => v.toLowerCase() !== 'île')],
  ["concat(region, '-', id) LIKE '-%'", (row) => row.region === null],
  ["NOT (region || 'x' = 'EUx')", (row) => known(row.region, (v) => v !== 'EU')],
  ['"Owner Name" = current_user', (row, user) => row['owner name'] === user],
  ['coalesce("Owner Name", \'\') <> current_user', (row, user) => row['owner name'] !== user],
  ['"e.mail" LIKE \'%\\_%\'', (row) => known(row['e.mail'], (v) => /\\./.test(v))],
  ["\"e.mail\" LIKE '%!_%' ESCAPE '!'", (row) => known(row['e.mail'], (v) => v.includes('_'))],
  ['length(trim("e.mail")) > 4', (row) => known(row['e.mail'], (v) => letters(v.replace(/^ +| +$/g, '')).length > 4)],
  ['"pay$ (net)" BETWEEN -20 AND 1000.5', (row) => known(row['pay$ (net)'], (v) => +v >= -20 && +v <= 1000.5)],
  ['abs(round("pay$ (net)")) = 13', (row) => known(row['pay$ (net)'], (v) => Math.round(Math.abs(+v)) === 13)],
  ["born >= DATE '1990-01-01' AND born < current_date", (row) => known(row.born, (v) => v >= '1990' && v < today())],
  ["born < '2000-01-01'", (row) => known(row.born, (v) => v < '2000')],
  ["seen < TIMESTAMP '2025-01-01 00:00:00'", (row) => known(row.seen, (v) => v < '2025')],
  ["sent >= DATE '2025-01-01'", (row) => known(row.sent, (v) => v >= '2025')],
  ["region = '''); DROP TABLE t; --\\' OR id = 2", (row) => row.id === '2'],
]);

const initial = (value) => `${(letters(value ?? '')[0] ?? '').toUpperCase()}.`;
const SAMPLE_EXPRESSION = "concat(upper(substr(value, 1, 1)), '.')";

/** By the kind of column that each is made for. */
export const EXPRESSIONS = {
  text: new Map([
    [SAMPLE_EXPRESSION, initial],
    ['sha256(value)', strict((v) => createHash('sha256').update(v, 'utf8').digest('hex'))],
    ["left(value, 2) || '…'", strict((v) => `${letters(v).slice(0, 2).join('')}…`)],
    ["right(replace(value, '', 'x'), 3)", strict((v) => letters(v).slice(-3).join(''))],
    ["coalesce(nullif(value, current_user), 'me')", (v, user) => (v === null || v === user ? 'me' : v)],
  ]),
  number: new Map([
    ['round(value, -1)', strict((v) => String(Math.sign(+v) * Math.round(Math.abs(+v) / 10) * 10 + 0))],
    ['0', () => '0'],
  ]),
  date: new Map([["DATE '1970-01-01'", () => '1970-01-01']]),
};

export const HASH_KEY = createHash('sha256').update('only for the tests').digest();

const ON_TEXT = {
  REDACT: () => '****',
  HASH: (value) => createHmac('sha256', HASH_KEY).update(value, 'utf8').digest('hex'),
  LAST_4: (value) => `****${letters(value).length > 4 ? letters(value).slice(-4).join('') : ''}`,
};

export function masked(mask, kind, value, user) {
  if (mask.expression) return EXPRESSIONS[kind].get(mask.expression)(value, user);
  if (value === null) return null;
  if (kind === 'text' && mask in ON_TEXT) return ON_TEXT[mask](value);
  if (mask !== 'YEAR' || !['date', 'timestamp', 'instant'].includes(kind)) return null;
  return `${value.slice(0, 4)}-01-01${kind === 'date' ? '' : ' 00:00:00'}`;
}

export function passes(filter, columns, row, user) {
  const named = Object.fromEntries(columns.map(({ name }, i) => [name.toLowerCase(), row[i]]));
  return (FILTERS.get(filter) ?? SAMPLE_FILTERS.get(filter))(named, user);
}
