/** Inputs past each limit, for a process with little memory. Each comes with what its refusal must say. */
import { LIMITS } from '../lib/model/limits';

export const SMALL_HEAP = '--max-old-space-size=512';
export const NO_MEMORY = 'too large for the memory that Tagwarden has';

export const many = (count, make, separator = '') => Array.from({ length: count }, (_, i) => make(i)).join(separator);
const nested = (open, inner, close, levels) => open.repeat(levels) + inner + close.repeat(levels);

const json = (rest) => `{ "version": 1, "metalake": "m", ${rest} }`;
const yaml = (rest) => `version: 1\nmetalake: m\n${rest}`;
const table = (fullName) => json(`"objects": [{ "type": "TABLE", "fullName": "${fullName}" }]`);
const policy = (fields) => json(`"tags": [{ "name": "t" }], "policies": [{ "name": "p", ${fields} }]`);
const filter = (sql) =>
  policy(`"policyType": "system_row_filter", "content": { "subjects": {}, "filter": ${JSON.stringify(sql)} }`);

export const selector = (levels) => {
  const exists = '{ "operator": "EXISTS", "attribute": "effectiveTags.t" }';
  return `{ "type": "EXPRESSION", "expression": ${nested('{ "operator": "ALL_OF", "conditions": [', exists, ']}', levels)} }`;
};
const selecting = (levels) =>
  policy(`"policyType": "custom", "bindings": [{ "tag": "t", "selector": ${selector(levels)} }]`);

/** By a file's name: its text, and a part of the refusal. */
export const BUNDLES = {
  'name.json': [json(`"users": [{ "name": "${'a'.repeat(LIMITS.nameLength + 1)}" }]`), 'longer than 800 characters'],
  'part.json': [table(`c.s.${'a'.repeat(LIMITS.nameLength + 1)}`), 'longer than 800 characters'],
  'schemas.json': [table(`c.${many(LIMITS.schemaDepth + 1, () => 's', ':')}.t`), 'nests more than 64 schemas'],
  'more-schemas.json': [table(`c.${many(40_000, () => 's', ':')}.t`), 'nests more than 64 schemas'],
  'selector.json': [selecting(LIMITS.selectorDepth + 1), 'at most 32 levels'],
  'deeper-selector.json': [selecting(50_000), 'nests more than 128 levels'],
  'filter.json': [filter(nested('NOT (', 'a', ')', LIMITS.sqlDepth)), 'nests more than 64 levels'],
  'deeper-filter.json': [filter(`${'a||'.repeat(33_000)}a = b`), 'nests more than 64 levels'],
  'comments.json': [filter('/*'.repeat(40_000)), 'more than 2000 signs in a row'],
  'long-filter.json': [filter('a'.repeat(LIMITS.sqlLength + 1)), 'longer than 100000 characters'],
  'deep.yaml': [yaml(`users: ${nested('[', '', ']', 20_000)}`), 'nests more than 128 levels'],
  'keys.yaml': [yaml(`users: [{ ${'a: '.repeat(30_000)}a }]`), 'nests more than 128 levels'],
  'aliases.yaml': [
    yaml(`a0: &a0 [x]\n${many(12, (i) => `a${i + 1}: &a${i + 1} [${many(9, () => `*a${i}`, ', ')}]\n`)}`),
    'aliases of this file stand for more than 1000000 values',
  ],
  'aliased-text.yaml': [
    yaml(`comment: &a ${'a'.repeat(LIMITS.textLength)}\nusers: [${many(3000, () => '*a', ', ')}]`),
    'aliases of this file stand for more than 256 MiB of text',
  ],
  'large.yaml': [yaml(`comment: ${'a'.repeat(LIMITS.yamlBytes)}`), 'larger than 16 MiB'],
  // Within the limits of size, but not of this heap.
  'dense.yaml': [yaml(`users:\n${'- name: a\n'.repeat(1_600_000)}`), NO_MEMORY],
  'quoted.yaml': [yaml(`comment: "${'a'.repeat(LIMITS.yamlBytes - 100)}"`), NO_MEMORY],
  'dense.json': [json(`"users": [${'{},'.repeat(10_000_000)}{}]`), NO_MEMORY],
  'faults.json': [
    json(`"users": [{ "name": "a", "roles": [${'"",'.repeat(1_000_000)}""] }]`),
    'the search stopped after 2000',
  ],
  'echoes.json': [json(`"userz": [{ "name": "a", "roles": [${'"",'.repeat(1_000_000)}""] }]`), 'Unknown key "userz"'],
};

export const SHEETS = {
  'columns.csv': [`table,${many(LIMITS.sheetColumns, (i) => `t${i}`, ',')}\n`, 'more than 2,000 columns'],
  'row.csv': [`table,tag\nc.s.t,${'a'.repeat(LIMITS.sheetRowLength + 1)}\n`, 'longer than 1,000,000 characters'],
  'rows.csv': [`table,tag\n${'c.s.t,a\n'.repeat(LIMITS.sheetRows)}`, 'more than 2,000,000 rows'],
  'commas.csv': [`table,tag\nc.s.t${','.repeat(3 * LIMITS.sheetRowLength)}\n`, 'longer than 1,000,000 characters'],
  'dense.csv': [`table,${many(100, (i) => `t${i}`, ',')}\n${`c.s.t${',x'.repeat(100)}\n`.repeat(80_000)}`, NO_MEMORY],
};
