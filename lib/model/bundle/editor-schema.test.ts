import { readdirSync, readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { stateOf } from '../../../test/load';
import { dice, randomWorld } from '../../../test/random-world';
import { exportBundle } from '../export';
import { editorSchema } from './editor-schema';

const FILE = 'public/bundle.schema.json';
const validate = new Ajv({ allowUnionTypes: true, strictTypes: false }).compile(editorSchema());
const errorsIn = (bundle) => (validate(bundle) ? [] : validate.errors);
const bundleWith = (rest) => `version: 1\nmetalake: m\n${rest}`;
const policy = (type, content, rest = '') =>
  `roles: [{ name: r }]\ntags: [{ name: t }]\npolicies: [{ name: p, policyType: ${type}, content: { ${content} }, ${rest} }]`;
const selecting = (expression) =>
  policy('custom', '', `bindings: [{ tag: t, selector: { type: EXPRESSION, expression: ${expression} } }]`);
const test = (expected) => `tests: [{ name: t, user: u, action: SELECT_TABLE, object: c.s.t, expect: ${expected} }]`;

it(`is what ${FILE} holds ("npx vitest run editor-schema --update" writes it)`, async () => {
  const text = await format(JSON.stringify(editorSchema()), { ...(await resolveConfig(FILE)), parser: 'json' });
  await expect(text).toMatchFileSnapshot(`../../../${FILE}`);
});

it.each(['public/sample-company.yaml', ...readdirSync('cases').map((name) => `cases/${name}`)])(
  'passes %s, and its export',
  async (file) => {
    const text = readFileSync(file, 'utf8');
    expect(errorsIn(parse(text))).toEqual([]);
    expect(errorsIn(exportBundle(await stateOf(text)))).toEqual([]);
  },
);

it('passes random worlds', () => {
  for (let seed = 1; seed <= 30; seed++) expect(errorsIn(randomWorld(dice(seed))), `seed ${seed}`).toEqual([]);
});

it.each([
  'users: [{ name: 007 }, { name: true, comment: }]',
  'users:\ntags: [{ name: t, allowedValues: }]',
  policy('access_control', 'action: SELECT_TABLE, role: { name: r }, validUntil: 2027-01-31, except:'),
  policy('system_column_mask', 'mask: { expression: upper(value) }, subjects: { everyone: true }'),
  policy('custom', 'properties: [1, { any: thing }]'),
  selecting('{ operator: ANY_OF, conditions: [{ operator: EXISTS, attribute: effectiveTags.t }] }'),
  test('{ filter: null, masks: { email: HASH } }'),
])('passes what the reader takes: %s', async (rest) => {
  await stateOf(bundleWith(rest));
  expect(errorsIn(parse(bundleWith(rest)))).toEqual([]);
});

it.each([
  'rolse: []',
  'users: { name: a }',
  'users: [{ enabled: true }]',
  'users: [{ name: " " }]',
  `users: [{ name: ${'a'.repeat(801)} }]`,
  'users: [{ name: a, enabled: maybe }]',
  'owners: [{ type: OWNER }]',
  'objects: [{ type: TABEL, fullName: c.s.t }]',
  policy('access_control', 'role: r'),
  policy('access_control', 'action: SELECT_TABLE'),
  policy('access_control', 'action: SELECT_TABLE, role: r, subjects: {}'),
  policy('access_control', 'action: MANAGE_GRANTS, role: r'),
  policy('access_control', 'action: SELECT_TABLE, role: r, scope:'),
  policy('access_control', 'action: SELECT_TABLE, role: r, validUntil: tomorrow'),
  policy('system_row_filter', 'mask: HASH, role: r'),
  selecting('{ operator: ALL_OF, conditions: [{ operator: ANY_OF, conditions: [] }] }'),
  test('{ masks: { email: SCRAMBLE } }'),
])('fails what the reader refuses: %s', async (rest) => {
  await expect(stateOf(bundleWith(rest))).rejects.toMatchObject({ name: 'Refusal' });
  expect(errorsIn(parse(bundleWith(rest)))).not.toEqual([]);
});
