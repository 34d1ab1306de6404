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
  ["seen < TIMESTAMP '2025-01-01 00:00:00'", (row) => known(row.seen, (v) => v < '2025')],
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
  ['region IS NULL OR id >= 5', (row) => row.region === null || Number(row.id) >= 5],
  ["sent >= DATE '2025-01-01'", (row) => known(row.sent, (v) => v >= '2025')],
  ["region = '''); DROP TABLE t; --\\' OR id = 2", (row) => row.id === '2'],
  ["region <> ALL (ARRAY['EU', 'US'])", (row) => known(row.region, (v) => v !== 'EU' && v !== 'US')],
  ["concat(coalesce(\"pay$ (net)\", 0)) IN ('12.50', '0')", (row) => ['12.5', null].includes(row['pay$ (net)'])],
  ['id / 2 * 2 = id OR 100 % count = 2', (row) => row.id % 2 === 0 || row.count === '7'],
  ['floor("pay$ (net)" / count) + ceil(id * 0.5) IS NULL', (row) => row['pay$ (net)'] === null || !Number(row.count)],
  ["CASE lower(region) WHEN 'eu' THEN id > 0 WHEN 'us' THEN NULL END IS NOT TRUE", (row) => !/^eu$/i.test(row.region)],
  [
    "IF(region ILIKE 'î%', TRUE, region = ANY (ARRAY['US', 'it''s']))",
    (row) => ['ÎLE', 'US', "it's"].includes(row.region),
  ],
  ['"Owner Name" IS DISTINCT FROM session_user', (row, user) => row['owner name'] !== user],
  ["date_trunc('year', sent + INTERVAL '1' HOUR) = '2025-01-01'", (row) => known(row.sent, (v) => v > '2024')],
  [
    "born + interval '30 years' < now() - INTERVAL '90' DAY AND born < '2000-01-01'",
    (row) => known(row.born, (v) => v < '2000'),
  ],
  [
    'CAST(left(seen::date::text, 4) AS integer) = 2025 OR region::integer = 1',
    (row) => known(row.seen, (v) => v >= '2025'),
  ],
  ['regexp_like("e.mail", \'^[a-z]\\w+\')', (row) => known(row['e.mail'], (v) => /^[a-z]\w/.test(v))],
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
    ["regexp_replace(value, '[a-z]([a-z]?)', '*$1')", strict((v) => v.replace(/[a-z]([a-z]?)/g, '*$1'))],
    [
      "repeat('#', length(value) - 3) || split_part(value, '@', 2)",
      strict((v) => '#'.repeat(Math.max(letters(v).length - 3, 0)) + (v.split('@')[1] ?? '')),
    ],
    [
      "rpad(lpad(regexp_extract(ltrim(rtrim(value)), '[a-z]+'), 3, '0'), 4, '.')",
      strict((v) => /[a-z]{1,3}/.exec(v)?.[0].padStart(3, '0').concat('.') ?? null),
    ],
    [
      'IF(current_user() = value, value, sha512(value))',
      strict((v, user) => (v === user ? v : createHash('sha512').update(v).digest('hex'))),
    ],
  ]),
  number: new Map([
    ['round(value, -1)', strict((v) => String(Math.sign(+v) * Math.round(Math.abs(+v) / 10) * 10 + 0))],
    ['0', () => '0'],
    ['value - value % 10', strict((v) => String(Math.trunc(v / 10) * 10 + 0))],
  ]),
  date: new Map([
    ["DATE '1970-01-01'", () => '1970-01-01'],
    ["date_trunc('month', value)", strict((v) => `${v.slice(0, 8)}01`)],
  ]),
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
