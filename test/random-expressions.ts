import { createHash } from 'node:crypto';

/**
 * Seeded expressions over every function, each with what docs/sql.md says that it means, in plain JavaScript. It shares no
 * code with the product. An expression is `{ sql, of(row) }`. A value is null, a string, a boolean, a number as
 * `{ units, places }` in units of 10⁻²⁰, or a time as milliseconds in UTC.
 */
const ONE = 10n ** 20n;
const DAY = 86_400_000;
const LONGEST = 4000;
export const USER = "o'brien";

function number(text) {
  const [whole, part = ''] = text.replace(/^[-+]/, '').split('.');
  const units = BigInt(whole + part.slice(0, 20).padEnd(20, '0'));
  return { units: text.startsWith('-') ? -units : units, places: part.length };
}

const magnitude = (units) => (units < 0n ? -units : units);

function numberText({ units, places }) {
  const part = String(magnitude(units) % ONE).padStart(20, '0');
  const shown = places === undefined ? part.replace(/0+$/, '') : part.slice(0, places);
  return `${units < 0n ? '-' : ''}${magnitude(units) / ONE}${shown && `.${shown}`}`;
}

function roundedTo(units, places) {
  const step = 10n ** BigInt(20 - places);
  return ((magnitude(units) + step / 2n) / step) * step * (units < 0n ? -1n : 1n);
}

const time = (text) => Date.parse(`${text.length === 10 ? `${text}T00:00` : text.replace(' ', 'T')}Z`);
const iso = (ms) => new Date(ms).toISOString();
const midnight = (ms) => Math.floor(ms / DAY) * DAY;
const inCalendar = (ms) => (ms >= time('0001-01-01') && ms < time('9999-12-31') + DAY ? ms : null);
const letters = (text) => [...text];
const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

const TEXTS = [
  '',
  'a',
  'ab',
  ' ',
  '.',
  '@',
  'a.b.c',
  'Ann.Lee@Example.com',
  '  x y ',
  'élan 😀 Zoë😀',
  'ÎLE',
  'Straße',
];
const ODD = [
  'ΟΔΟΣ',
  'İstanbul',
  'a\nb\n',
  'a\\b%c_$1',
  "o'brien",
  '٣4 ',
  'aaa',
  'TRUE',
  ' f ',
  'x'.repeat(LONGEST + 1),
];
const NUMERALS = [
  '12',
  ' -7 ',
  '+2.5',
  '.5',
  '5.',
  '1e3',
  '32768',
  '-2147483648',
  '9223372036854775808',
  '1'.repeat(20),
];
const DATES = ['2024-02-29', '2023-02-29', '0000-01-01', '2024-12-31T23:30', '2025-01-01 02:15:00Z', '2025-01-01\n'];
const TIMES = [
  '2024-12-31 23:30:00',
  '2025-01-01 00:00:00',
  '2024-03-31 01:30:59',
  '1969-07-20 20:17:40',
  '9999-12-31 23:59:59',
];

/** Name, type, the type of its values here, and the values. */
export const COLUMNS = [
  ['s', 'varchar', 'text', [...TEXTS, ...ODD]],
  ['t', 'varchar', 'text', [...NUMERALS, ...DATES, '0.1234567894999999999999', '1', '0']],
  ['i', 'integer', 'whole', ['0', '1', '-1', '2', '7', '-7', '15', '2147483647', '-2147483648', '4001']],
  ['b', 'bigint', 'whole', ['0', '3', '-1', '25', '1234567890123', '9223372036854775807', '-9223372036854775808']],
  [
    'n',
    'decimal(18,2)',
    'decimal',
    ['0.00', '12.50', '-12.50', '0.01', '3.00', '1000.51', '-0.50', '9999999999999999.99'],
  ],
  ['f', 'boolean', 'truth', ['true', 'false']],
  [
    'd',
    'date',
    'date',
    ['2024-02-29', '2023-01-31', '1969-12-31', '0001-01-01', '9999-12-31', '2025-01-01', '1582-10-10'],
  ],
  ['ts', 'timestamp', 'timestamp', TIMES],
  ['tz', 'timestamp with time zone', 'timestamp', TIMES.toReversed()],
];

const READ = {
  text: String,
  whole: number,
  decimal: number,
  truth: (text) => text === 'true',
  date: time,
  timestamp: time,
};

/** As text, by column. Each column goes round its values and NULL. */
export function rowsOf(d, count) {
  const lists = COLUMNS.map(([, , , values]) => d.shuffled([...values, null]));
  return Array.from({ length: count }, (_, i) => lists.map((values) => values[i % values.length]));
}

const valueOf = (type, text) => (text === null ? null : READ[type](text));

export const rowFrom = (texts) =>
  Object.fromEntries(COLUMNS.map(([name, , type], i) => [name, valueOf(type, texts[i])]));

/** One spelling for each value of a type. */
export function shown(type, value) {
  if (value === null) return null;
  if (type === 'whole' || type === 'decimal') return numberText({ units: value.units });
  return type === 'date' || type === 'timestamp' ? iso(value) : String(value);
}

/** An engine's text for a value, as `shown` gives it. */
export const shownFrom = (type, text) =>
  shown(type, valueOf(type, text?.replace(type === 'text' ? /^$/ : /( UTC|\+00)$/, '') ?? null));

const loose = (sql, parts, mean) => ({ sql, of: (row) => mean(...parts.map((part) => part.of(row))) });
const strict = (sql, parts, mean) => loose(sql, parts, (...values) => (values.includes(null) ? null : mean(...values)));
const call = (name, parts, mean, make = strict) =>
  make(`${name}(${parts.map(({ sql }) => sql).join(', ')})`, parts, mean);
const constant = (sql, value) => ({ sql, of: () => value });
const text = (value) => constant(quoted(value), value);
const numeral = (digits) => constant(digits.startsWith('-') ? `(${digits})` : digits, number(digits));
const not = (value) => (value === null ? null : !value);
const all = (...values) => (values.includes(false) ? false : values.includes(null) ? null : true);
const any = (...values) => not(all(...values.map(not)));

function order(a, b) {
  if (typeof a === 'string') return Buffer.compare(Buffer.from(a), Buffer.from(b));
  return Math.sign(Number(typeof a === 'object' ? a.units - b.units : a - b));
}
const compared = (test) => (a, b) => (a === null || b === null ? null : test(order(a, b)));
const COMPARISONS = {
  '=': compared((sign) => sign === 0),
  '<>': compared((sign) => sign !== 0),
  '<': compared((sign) => sign < 0),
  '>=': compared((sign) => sign >= 0),
};
const equal = COMPARISONS['='];

/** Letter case changes one character at a time. */
const upper = (value) =>
  letters(value)
    .map((c) => (letters(c.toUpperCase()).length === 1 ? c.toUpperCase() : c))
    .join('');
const lower = (value) =>
  letters(value)
    .map((c) => letters(c.toLowerCase())[0])
    .join('');

function isLike(value, pattern) {
  const parts = letters(pattern).map((c) => ({ '%': '.*', _: '.' })[c] ?? `\\u{${c.codePointAt(0).toString(16)}}`);
  return new RegExp(`^${parts.join('')}$`, 'su').test(value);
}

function fitted(units, places, limit = 10n ** 19n, least = -limit + 1n) {
  const value = roundedTo(units, places);
  return value < limit * ONE && value > (least - 1n) * ONE ? value : null;
}

function calculate(operator, isWhole, ...operands) {
  const [a, b] = operands.map(({ units }) => fitted(units, 9));
  if (a === null || b === null || (b === 0n && '/%'.includes(operator))) return null;
  const quotient = () => (isWhole ? (a / b) * ONE : (a * ONE) / b);
  const exact = { '+': () => a + b, '-': () => a - b, '*': () => (a * b) / ONE, '/': quotient, '%': () => a % b }[
    operator
  ]();
  const units = fitted(exact, 9);
  return units === null ? null : { units };
}

function moved(ms, count, unit) {
  const months = { year: 12, month: 1 }[unit];
  if (!months)
    return inCalendar(ms + count * { week: 7 * DAY, day: DAY, hour: 3_600_000, minute: 60_000, second: 1000 }[unit]);
  const [date, day] = [new Date(ms), new Date(ms).getUTCDate()];
  date.setUTCMonth(date.getUTCMonth() + count * months + 1, 0);
  return inCalendar(date.setUTCDate(Math.min(day, date.getUTCDate())));
}

function truncated(unit, ms) {
  const step = { day: DAY, hour: 3_600_000, minute: 60_000, second: 1000 }[unit];
  if (step) return Math.floor(ms / step) * step;
  const date = new Date(midnight(ms));
  if (unit === 'week') return midnight(ms) - ((date.getUTCDay() + 6) % 7) * DAY;
  return date.setUTCMonth(date.getUTCMonth() - (date.getUTCMonth() % { year: 12, quarter: 3, month: 1 }[unit]), 1);
}

function readTime(value) {
  const [, date, clock = '00:00'] =
    /^ *(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?))?(?:Z|\+00)? *$/.exec(value) ?? [];
  return date && iso(time(date) || 0).startsWith(date) ? inCalendar(time(`${date} ${clock}`)) : null;
}

const readNumber = (value) => (/^ *[-+]?(\d{1,19}|\d{0,19}\.\d+) *$/.test(value) ? number(value.trim()) : null);

const ATOMS = [
  'a',
  'b',
  'e',
  '.',
  '.',
  '\\.',
  '@',
  '[a-z]',
  '[A-Za-z]',
  '[^@]',
  '[^.a]',
  '\\d',
  '\\w',
  '\\W',
  '\\s',
  '\\S',
  '😀',
  '[é\\]\\\\-]',
];

function patternFrom(d) {
  const atom = () => d.pick(ATOMS) + d.pick(['', '', '*', '+', '?', '{2}', '{0,3}', '{2,}']);
  const pattern = d.pick([
    () => `(${atom()})`,
    () => `^(${atom()})${atom()}${atom()}`,
    () => `${atom()}(${atom()})`,
    () => `(${atom()})${atom()}$`,
    () => `(^${atom()})(?:${atom()})$`,
  ])();
  // Only ASCII has digits and spaces.
  const source = pattern.replaceAll('\\s', '[\\t-\\r ]').replaceAll('\\S', '[^\\t-\\r ]');
  return { pattern, regex: (flags = '') => new RegExp(source, `su${flags}`) };
}

export const TYPES = ['text', 'whole', 'decimal', 'truth', 'date', 'timestamp'];

/** Gives a function from a type and a depth to an expression. */
export function expressions(d) {
  const LITERALS = {
    text: () => d.pick([text(d.pick(TEXTS)), text(d.pick(TEXTS)), constant('CAST(NULL AS text)', null)]),
    whole: () => numeral(d.pick(['0', '1', '2', '3', '-2', '10', '4000', '3000000000'])),
    decimal: () => numeral(d.pick(['0.0', '1.5', '-0.25', '3.000', '0.0000000005', '100000.1'])),
    truth: () => d.pick([constant('TRUE', true), constant('FALSE', false), constant('CAST(NULL AS boolean)', null)]),
    date: () =>
      d.pick([constant("DATE '2024-01-31'", time('2024-01-31')), constant("'2025-1-1'::date", time('2025-01-01'))]),
    timestamp: () => constant("TIMESTAMP '2025-01-01 00:00:00'", time('2025-01-01')),
  };

  function make(type, depth) {
    if (depth > 0)
      return d.pick(d.chance(0.15) ? choices(type) : FORMS[type])((inner) =>
        make(inner, d.chance(0.3) ? 0 : depth - 1),
      );
    if (d.chance(0.25)) return LITERALS[type]();
    const [name] = d.pick(COLUMNS.filter((column) => column[2] === type));
    return { sql: name, of: (row) => row[name] };
  }

  const choices = (type) => [
    (e) => call('coalesce', [e(type), e(type)], (a, b) => a ?? b, loose),
    (e) => call('nullif', [e(type), e(type)], (a, b) => (equal(a, b) ? null : a), loose),
    (e) => call('IF', [e('truth'), e(type), e(type)], (test, a, b) => (test ? a : b), loose),
    (e, [p, a, q, b] = [e('truth'), e(type), e('truth'), e(type)]) =>
      loose(`CASE WHEN ${p.sql} THEN ${a.sql} WHEN ${q.sql} THEN ${b.sql} END`, [p, a, q, b], (p, a, q, b) =>
        p ? a : q ? b : null,
      ),
    (e, of = d.pick(TYPES), [x, y, a, b] = [e(of), e(of), e(type), e(type)]) =>
      loose(`CASE ${x.sql} WHEN ${y.sql} THEN ${a.sql} ELSE ${b.sql} END`, [x, y, a, b], (x, y, a, b) =>
        equal(x, y) ? a : b,
      ),
  ];

  const cast = (x, type, mean) =>
    strict(d.pick([`CAST(${x.sql} AS ${type})`, `(${x.sql})::${type}`, `try_cast(${x.sql} as ${type})`]), [x], mean);
  const infix = (a, operator, b, mean, how = strict) => how(`(${a.sql} ${operator} ${b.sql})`, [a, b], mean);
  const numeric = (e) => e(d.pick(['whole', 'decimal']));

  /** A function whose last `counts` arguments are whole numbers, and give NULL when they are far too large. */
  const counted = (name, parts, mean) =>
    call(name, parts, (...values) => {
      const plain = values.map((value) =>
        typeof value === 'object' ? Number(roundedTo(value.units, 0) / ONE) : letters(value),
      );
      const result = plain.some((value) => typeof value === 'number' && Math.abs(value) > 2 ** 30)
        ? null
        : mean(...plain);
      return result?.join('') ?? null;
    });
  const count = (e) => (d.chance(0.5) ? numeral(d.pick(['1', '2', '3', '-1', '-2', '0', '9'])) : numeric(e));
  const start = (e) => infix(count(e), '+', numeral('0'), (a, b) => calculate('+', false, a, b));
  const padded = (name, join) => (e) =>
    counted(name, [e('text'), count(e), ...(d.chance(0.7) ? [e('text')] : [])], (value, length, fill = [' ']) => {
      if (length > LONGEST) return null;
      const padding = Array.from({ length: fill.length && length - value.length }, (_, i) => fill[i % fill.length]);
      return join(value.slice(0, Math.max(length, 0)), padding);
    });
  const searching = (name, rest, mean) => (e) => {
    const { pattern, regex } = patternFrom(d);
    return call(name, [e('text'), text(pattern), ...rest()], (value, _, more) =>
      letters(value).length > LONGEST ? null : mean(value, regex, more),
    );
  };
  const hash = (name) => (value) => createHash(name).update(value).digest('hex');
  const spelt = (e, type = d.pick(['text', 'whole', 'decimal', 'truth', 'date']), x = e(type)) =>
    strict(x.sql, [x], { whole: numberText, decimal: numberText, date: (ms) => iso(ms).slice(0, 10) }[type] ?? String);

  const arithmetic = (isWhole) => (e) => {
    const [a, b] = isWhole ? [e('whole'), e('whole')] : d.shuffled([e('decimal'), numeric(e)]);
    const operator = d.pick(['+', '-', '*', '/', '/', '%']);
    return infix(a, operator, b, (a, b) => calculate(operator, isWhole, a, b));
  };
  const numberForms = (type) => [
    arithmetic(type === 'whole'),
    arithmetic(type === 'whole'),
    arithmetic(type === 'whole'),
    (e, x = e(type)) =>
      strict(`(- ${x.sql})`, [x], (a) =>
        x.sql.match(/^\(?-?[\d.]+\)?$/) ? { ...a, units: -a.units } : calculate('-', false, number('0'), a),
      ),
    (e) => call('abs', [e(type)], ({ units }) => ({ units: magnitude(units) })),
    (e) => call('floor', [e(type)], ({ units }) => ({ units: units - (((units % ONE) + ONE) % ONE) })),
    (e) => call('ceil', [e(type)], ({ units }) => ({ units: units + (((-units % ONE) + ONE) % ONE) })),
    (e, places = d.pick([0, 1, 3, -1, -2])) =>
      call('round', [e(type), constant(String(places), places)], ({ units }) => ({ units: roundedTo(units, places) })),
  ];
  const castToNumber = (name, places, limit, least) => (e) =>
    cast(e(d.pick(['text', 'whole', 'decimal'])), name, (value) => {
      const read = typeof value === 'string' ? readNumber(value) : value;
      const units = read && fitted(read.units, places, limit, least);
      return units === null ? null : { units, places: name === 'numeric' ? undefined : places };
    });

  const shift = (from, units) => (e) => {
    const [x, unit, amount, sign] = [e(from), d.pick(units), d.pick([1, 13, 90]), d.pick([1, -1])];
    const interval =
      unit !== 'week' && d.chance(0.5) ? `INTERVAL '${amount}' ${unit.toUpperCase()}` : `interval '${amount} ${unit}s'`;
    return strict(`(${x.sql} ${sign > 0 ? '+' : '-'} ${interval})`, [x], (ms) => moved(ms, sign * amount, unit));
  };
  const DAYS = ['year', 'month', 'week', 'day'];
  const CLOCK = ['hour', 'minute', 'second'];
  const trunc = (type) => (e) => call('date_trunc', [text(d.pick([...DAYS, 'quarter', ...CLOCK])), e(type)], truncated);
  const castToTime = (name, settle) => (e) =>
    cast(d.pick([e('date'), e('timestamp'), { sql: 't', of: (row) => row.t }]), name, (value) => {
      const ms = typeof value === 'string' ? readTime(value) : value;
      return ms === null ? null : settle(ms);
    });
  const pair = (e, types = d.pick([['text'], ['whole', 'decimal'], ['date', 'timestamp'], ['truth']])) =>
    [0, 0, 0].map(() => e(d.pick(types)));

  const FORMS = {
    text: [
      (e) => call('upper', [e('text')], upper),
      (e) => call('lower', [e('text')], lower),
      (e) => call('trim', [e('text')], (value) => value.replace(/^ +| +$/g, '')),
      (e) => call('ltrim', [e('text')], (value) => value.replace(/^ +/, '')),
      (e) => call('rtrim', [e('text')], (value) => value.replace(/ +$/, '')),
      (e) => counted('left', [e('text'), count(e)], (value, n) => value.slice(0, n)),
      (e) => counted('right', [e('text'), count(e)], (value, n) => (n === 0 ? [] : value.slice(-n))),
      (e) => counted('substr', [e('text'), start(e)], (value, from) => value.slice(Math.max(from - 1, 0))),
      (e) =>
        counted('substr', [e('text'), start(e), count(e)], (value, from, n) =>
          n < 0 ? null : value.filter((_, i) => i + 1 >= from && i + 1 < from + n),
        ),
      (e) =>
        call('replace', [e('text'), e('text'), LITERALS.text()], (value, from, to) =>
          from ? value.split(from).join(to) : value,
        ),
      (e) =>
        counted(
          'split_part',
          [e('text'), d.chance(0.7) ? text(d.pick(['.', 'aa', '😀', ''])) : e('text'), count(e)],
          (value, by, n) =>
            n === 0
              ? null
              : [(by.length > 0 ? value.join('').split(by.join('')) : [value.join('')]).at(n > 0 ? n - 1 : n) ?? ''],
        ),
      (e) =>
        counted('repeat', [e('text'), count(e)], (value, n) =>
          n > LONGEST || n * value.length > LONGEST ? null : [value.join('').repeat(Math.max(n, 0))],
        ),
      padded('lpad', (value, padding) => [...padding, ...value]),
      padded('rpad', (value, padding) => [...value, ...padding]),
      searching(
        'regexp_replace',
        () => [text(d.pick(['', '#', '<$1>', '\\1\\\\0', '$0\\$']))],
        (value, regex, to) =>
          value.replace(
            regex('g'),
            (whole, group) => ({ '<$1>': `<${group}>`, '\\1\\\\0': `${group}\\0`, '$0\\$': `${whole}$` })[to] ?? to,
          ),
      ),
      searching(
        'regexp_extract',
        () => [numeral(d.pick(['0', '1']))],
        (value, regex, group) => regex().exec(value)?.[Number(group.units / ONE)] ?? null,
      ),
      (e) => call(d.pick(['sha256', 'sha2']), [e('text')], hash('sha256')),
      (e) => call('sha512', [e('text')], hash('sha512')),
      (e) => call('concat', [spelt(e), spelt(e)], (a, b) => (a ?? '') + (b ?? ''), loose),
      (e) => infix(spelt(e), '||', spelt(e), (a, b) => a + b),
      (e) => cast(spelt(e), d.pick(['text', 'varchar']), String),
      (e) => cast(spelt(e), 'varchar(3)', (value) => letters(value).slice(0, 3).join('')),
      () => constant(d.pick(['current_user', 'current_user()', 'session_user', 'SESSION_USER ( )']), USER),
    ],
    whole: [
      ...numberForms('whole'),
      (e) => call('length', [e('text')], (value) => number(String(letters(value).length))),
      castToNumber('smallint', 0, 2n ** 15n, -(2n ** 15n)),
      castToNumber('integer', 0, 2n ** 31n, -(2n ** 31n)),
      castToNumber('bigint', 0, 2n ** 63n, -(2n ** 63n)),
    ],
    decimal: [
      ...numberForms('decimal'),
      castToNumber('numeric', 9),
      castToNumber('decimal(5,1)', 1, 10_000n),
      castToNumber('decimal(38,18)', 18),
    ],
    truth: [
      (e, [a, b] = pair(e), operator = d.pick(Object.keys(COMPARISONS))) =>
        infix(a, operator, b, COMPARISONS[operator]),
      (e, [a, b] = pair(e)) => infix(a, 'IS DISTINCT FROM', b, (a, b) => !(equal(a, b) ?? a === b), loose),
      (e, [a, b] = pair(e)) => infix(a, 'IS NOT DISTINCT FROM', b, (a, b) => equal(a, b) ?? a === b, loose),
      (e, [x, a, b] = pair(e)) =>
        loose(`(${x.sql} BETWEEN ${a.sql} AND ${b.sql})`, [x, a, b], (x, a, b) =>
          all(COMPARISONS['>='](x, a), COMPARISONS['>='](b, x)),
        ),
      (e) => infix(e('truth'), 'AND', e('truth'), all, loose),
      (e) => infix(e('truth'), 'OR', e('truth'), any, loose),
      (e, x = e('truth')) => loose(`(NOT ${x.sql})`, [x], not),
      (e, x = e(d.pick(TYPES))) => loose(`(${x.sql} IS NULL)`, [x], (value) => value === null),
      (
        e,
        x = e('truth'),
        [word, wanted] = d.pick([
          ['TRUE', true],
          ['FALSE', false],
          ['UNKNOWN', null],
        ]),
        isNot = d.chance(0.5),
      ) => loose(`(${x.sql} IS ${isNot ? 'NOT ' : ''}${word})`, [x], (value) => (value === wanted) !== isNot),
      (e, x = e('text')) =>
        strict(`(${x.sql} = ANY (ARRAY['a', 'ÎLE', '']))`, [x], (value) => ['a', 'ÎLE', ''].includes(value)),
      (e, x = e('whole')) =>
        strict(`(${x.sql} <> ALL (ARRAY[0, 7]))`, [x], ({ units }) => units !== 0n && units !== 7n * ONE),
      (e) => infix(e('text'), 'LIKE', text(d.pick(['a%', '%\\%', '%Zoë_', 'a_b_', '_', '%.%.%'])), isLike),
      (e) =>
        infix(e('text'), 'ILIKE', text(d.pick(['ann%', 'île', 'STRASSE', 'οδοσ', 'i%', '%A%'])), (a, b) =>
          isLike(lower(a), lower(b)),
        ),
      searching(
        'regexp_like',
        () => [],
        (value, regex) => regex().test(value),
      ),
      (e) =>
        cast(
          e('text'),
          'boolean',
          (value) =>
            ({ true: true, t: true, 1: true, false: false, f: false, 0: false })[
              lower(value).replace(/^ +| +$/g, '')
            ] ?? null,
        ),
      // The tests' times are either long past or far ahead.
      (
        e,
        now = d.pick(['now()', 'current_timestamp', 'current_date - 3', "current_date() + INTERVAL '1 day 2 hours'"]),
      ) => infix(make(d.pick(['date', 'timestamp']), 0), '<', constant(now, Date.now()), COMPARISONS['<']),
    ],
    date: [shift('date', DAYS), trunc('date'), castToTime('date', midnight)],
    timestamp: [
      shift('timestamp', [...DAYS, ...CLOCK]),
      shift('date', CLOCK),
      trunc('timestamp'),
      castToTime('timestamp', Number),
    ],
  };
  return make;
}
