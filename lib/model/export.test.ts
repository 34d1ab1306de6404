import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { stateOf } from '@/test/load';
import { dice, edited, randomWorld, reordered } from '@/test/random-world';
import { apply } from '../changes';
import { toBundle } from './describe';
import { bundleYaml } from './bundle/write';
import { exportBundle, sameContent } from './export';
import { fingerprint } from './fingerprint';
import { LIMITS } from './limits';

const yamlOf = (state) => bundleYaml(exportBundle(state));
const world = (rest) => ({ version: 1, metalake: 'm', ...rest });

/** Judged by the full descriptions, which share no code with the export. */
async function expectToLoadBack(state) {
  const text = yamlOf(state);
  for (const loaded of [await stateOf(text), await stateOf(exportBundle(state))]) {
    expect(fingerprint(toBundle(loaded))).toBe(fingerprint(toBundle(state)));
    expect(yamlOf(loaded)).toBe(text);
  }
}

test.each(['public/sample-company.yaml', ...readdirSync('cases').map((name) => `cases/${name}`)])(
  'the export of %s loses nothing',
  async (file) => expectToLoadBack(await stateOf(readFileSync(file, 'utf8'))),
);

test('random worlds lose nothing, and give the same bytes whatever their ids or order', async () => {
  for (let seed = 1; seed <= 15; seed++) {
    const d = dice(seed);
    const bundle = randomWorld(d);
    const state = await stateOf(bundle);
    const shuffled = await stateOf(reordered(d, bundle), await stateOf(randomWorld(d)));
    expect(yamlOf(shuffled)).toBe(yamlOf(state));
    expect(sameContent(state, shuffled)).toBe(true);
    await expectToLoadBack(state);
    const other = await stateOf(edited(d, bundle), state);
    expect(sameContent(state, other)).toBe(fingerprint(toBundle(state)) === fingerprint(toBundle(other)));
  }
}, 60_000);

test('it is sorted and has no defaults, but columns keep their order and a meant empty list stays', async () => {
  const state = await stateOf(`
version: 1
metalake: m
owners: [{ user: b, type: OWNER }]
users: [{ name: b, enabled: true, roles: [] }, { name: a, enabled: false }]
roles: [{ name: r, grants: [{ type: METALAKE, fullName: m, allow: [VIEW_ACCESS, CREATE_TAG] }] }]
tags: [{ name: t, allowedValues: [], locked: false }]
objects: [{ type: TABLE, fullName: c.s.t, columns: [{ name: z, tags: [t] }, { name: a }] }]
guardrails: [{ name: g, tag: t, except: { users: [b, a] } }]
tests: [{ name: x, user: a, action: SELECT_TABLE, object: c.s.t, activeRoles: [], expect: { hidden: [z, a], masks: {} } }]
`);
  expect(yamlOf(state)).toBe(`version: 1
metalake: m
owners:
  - { user: b }
users:
  - name: a
    enabled: false
  - name: b
roles:
  - name: r
    grants:
      - type: METALAKE
        allow:
          - CREATE_TAG
          - VIEW_ACCESS
tags:
  - name: t
    allowedValues: []
objects:
  - type: CATALOG
    fullName: c
  - type: SCHEMA
    fullName: c.s
  - type: TABLE
    fullName: c.s.t
    columns:
      - { name: z, tags: [ t ] }
      - { name: a }
guardrails:
  - name: g
    tag: t
    except:
      users:
        - a
        - b
tests:
  - name: x
    user: a
    action: SELECT_TABLE
    object: c.s.t
    activeRoles: []
    expect:
      hidden:
        - z
        - a
      masks: {}
`);
});

test('two tags that swap names change the content, though every object is shared', async () => {
  const objects = [{ type: 'CATALOG', fullName: 'c', tags: ['a'] }];
  const state = await stateOf(world({ tags: [{ name: 'a' }, { name: 'b' }], objects }));
  const renames = ['ax', 'ba', 'xb'].map(([name, to]) => ({ op: 'tag.update', name, value: { name: to } }));
  expect(sameContent(state, apply(state, renames as never))).toBe(false);
});

const ODD = ['007', 'no', 'null', '~', '1e3', '0x1F', '2026-01-01', '__proto__', '<<', 'Zoë', 'a/b%', '<script>'];
const PIECES = [...ODD, ...' \n\r\t\u0085\u2028\ufeff\u202e\u007f\u00a0#:,-?[]{}&*!|>\'"\\😀', '---', '...'];

test('odd names, comments and custom content load back equal', async () => {
  const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((pieces) => pieces.join(''));
  const check = async (comment) => {
    const name = comment.trim() === '' ? 'x' : comment;
    const content = { enabled: true, list: [2, comment, null, 1e21], none: [], [comment]: { [comment]: comment } };
    const request = { user: name, action: 'SELECT_TABLE', object: 'c.s.t' };
    const state = await stateOf(
      world({
        comment,
        owners: [{ user: name, comment }],
        users: [{ name, comment }],
        tags: [{ name: 't', allowedValues: [name] }],
        objects: [{ type: 'TABLE', fullName: 'c.s.t', columns: [{ name, dataType: comment, tags: [`t=${name}`] }] }],
        policies: [{ name, policyType: 'custom', content }],
        tests: [{ name, ...request, expect: { filter: null, masks: { [name]: 'HASH' } } }],
      }),
    );
    await expectToLoadBack(state);
    expect(yamlOf(state)).not.toMatch(/[\r\u007f-\u009f\u2028\ufeff\u202e]/);
  };
  await fc.assert(fc.asyncProperty(text, check), { seed: 1, numRuns: 200, examples: PIECES.map((piece) => [piece]) });
}, 60_000);

test('a reader of YAML 1.1 takes names for text too', async () => {
  const state = await stateOf(world({ users: ODD.map((name) => ({ name })) }));
  expect(parse(yamlOf(state), { version: '1.1' }).users.map(({ name }) => name)).toEqual(ODD.toSorted());
});

test('a bundle too large to be read back as YAML is refused', async () => {
  const bundle = world({ comment: 'x'.repeat(LIMITS.yamlBytes) });
  expect(() => bundleYaml(bundle)).toThrow('Export it as JSON');
});
