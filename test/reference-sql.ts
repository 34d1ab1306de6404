/**
 * The reference evaluator's SQL, as plain text. It knows only the expressions that the random worlds write: none holds
 * AND or OR. Each filter, and each mask that is filled in, is spelt as the engine prints it, but for spacing, letter case and
 * brackets. test/random-expressions.ts says what the functions mean.
 */
const HAS_ATTRIBUTE = /has_attribute\('(\w+)', ((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))+)\)/g;
const COLUMN_TAGGED = /column_tagged\('(\w+)'\)/g;
const WORDS = /^(case|when|then|else|end|is|not|null|true|value|ilike|escape|numeric|interval|day|current_date)$/i;

/** Without the spacing, the brackets and the letter case of what is not in quotes. */
export const normalSql = (text) =>
  text.replace(/'[^']*'|"[^"]*"|[^'"]+/g, (part) =>
    /^['"]/.test(part) ? part : part.toLowerCase().replace(/[\s()]/g, ''),
  );

const taggedIn = (columns, tag) => columns.filter(({ tags }) => tags.some((text) => text.split('=')[0] === tag));

export function fitsLeaf(text, columns) {
  if ([...text.matchAll(COLUMN_TAGGED)].some(([, tag]) => taggedIn(columns, tag).length !== 1)) return false;
  const names = [...text.replace(/'[^']*'/g, '').matchAll(/"(\w+)"|\b([a-z]\w*)\b(?!\()/gi)];
  const exists = ([, quoted, word]) =>
    quoted
      ? columns.some(({ name }) => name === quoted)
      : WORDS.test(word) || columns.some(({ name }) => name.toLowerCase() === word.toLowerCase());
  return columns.length === 0 || names.every(exists);
}

const literals = (values) => values.map((value) => `'${value.replaceAll("'", "''")}'`).join(', ');

/** The expression as a decision gives it. */
export const filledIn = (text, columns, me) =>
  text
    .replace(HAS_ATTRIBUTE, (_, attribute, operand) =>
      me.values(attribute).length > 0
        ? `CAST(${operand} AS text) IN (${literals(me.values(attribute))})`
        : 'CAST(NULL AS boolean)',
    )
    .replace(COLUMN_TAGGED, (_, tag) => `"${taggedIn(columns, tag)[0].name}"`);

/** What a plan compares: the expression itself, with the values that it reads and its columns by their first names. */
export const outcomeOf = (text, columns, me) =>
  [
    text,
    ...[...text.matchAll(HAS_ATTRIBUTE)].map(([, attribute]) => literals(me.values(attribute))),
    ...[...text.matchAll(COLUMN_TAGGED)].map(([, tag]) => taggedIn(columns, tag)).map(([c]) => `"${c.was ?? c.name}"`),
  ].join('/');

/** Each text once, in its first spelling. */
const once = (texts) => [
  ...new Map(
    texts
      .toSorted()
      .reverse()
      .map((text) => [normalSql(text), text]),
  ).values(),
];

/** The AND of some lists of filters, each of which is their OR. */
export function combined(clauses, fill) {
  const spelt = once(clauses.flat());
  const respelt = (text) => spelt.find((other) => normalSql(other) === normalSql(text));
  const distinct = new Map(clauses.map((all) => [once(all).map(normalSql).sort().join(), once(all).map(respelt)]));
  const texts = [...distinct.values()].map((clause) => clause.map(fill).join(' OR '));
  return texts.length > 1 ? texts.map((text) => `(${text})`).join(' AND ') : (texts[0] ?? null);
}

const normalFilter = (text) =>
  text
    .split(' AND ')
    .map((clause) => clause.split(' OR ').map(normalSql).sort().join(' OR '))
    .sort()
    .join(' AND ');

/** A decision whose filter and masks are spelt one way, so that the engine's compare with the reference's. */
export const meaningOf = ({ filter, masks, ...decision }) => ({
  ...decision,
  filter: filter && normalFilter(filter),
  masks: Object.fromEntries(
    Object.entries(masks).map(([column, mask]) => [column, mask.expression ? normalSql(mask.expression) : mask]),
  ),
});
