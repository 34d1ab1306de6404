import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { stateOf } from '../../test/load';
import { toBundle } from '../model/describe';
import { isRefusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { emptyState } from '../model/state';
import { findObject } from '../model/tree';
import { apply, loadBundle } from '.';

const HEAD = 'version: 1\nmetalake: m\n';

async function faultsOf(text, file = 'b.yaml') {
  const error = await loadBundle(text, file).then(
    () => undefined,
    (thrown) => thrown,
  );
  if (!isRefusal(error)) throw error ?? new Error('The bundle was accepted.');
  return error.faults.map(({ line, message }) => `${line}: ${message}`);
}

const containing = (...texts) => texts.map((text) => expect.stringContaining(text));
const policy = (content, rest = '') =>
  `policies: [{ name: p, policyType: access_control, content: { ${content} }, ${rest} }]`;
const ALLOW = 'action: SELECT_TABLE, subjects: {}';
const selector = (text) =>
  `tags: [{ name: t, allowedValues: [one] }]\n${policy(ALLOW, `bindings: [{ tag: t, selector: ${text} }]`)}`;
const grant = (text) =>
  `tags: [{ name: t }]\nobjects: [{ type: TABLE, fullName: c.s.t, columns: [{ name: x }] }]\nroles: [{ name: r, grants: [{ ${text} }] }]`;

describe('a faulty bundle', () => {
  it('is refused with every fault, its line and the nearest name, and no echoes', async () => {
    const text = `${HEAD}users:
  - { nmae: alice, enabled: maybe, roles: [Analyst] }
  - { name: bob, name: bob }
groups: [{ name: g, users: [alice, bob] }]
roles: [{ name: analyst, grants: [{ type: VIEW, fullName: c.s.t, allow: [SELECT_TABEL] }] }]
tags: [{ name: level, allowedValues: high }]
objects:
  - type: TABEL
    fullName: c.s.t
    tags: [level=low, levl]
policies:
  - { name: a, policyType: system_row_filtr, content: { filter: x }, bindings: [{ tag: nothing }] }
  - name: b
    policyType: system_row_filter
    content:
      filter: x = (SELECT 1)
      subject: { groups: [g] }
      supersedes: [a]
`;
    expect(await faultsOf(text)).toEqual(
      containing(
        '4: Unknown key "nmae". Did you mean "name"?',
        '4: Expected true or false in "enabled", but found "maybe".',
        '4: There is no role "Analyst". Did you mean "analyst"?',
        '5: The key "name" is there twice.',
        '7: "SELECT_TABEL" is not allowed in "allow". Did you mean "SELECT_TABLE"?',
        '8: Expected a list in "allowedValues"',
        '10: "TABEL" is not allowed in "type". Did you mean "TABLE"?',
        '12: There is no tag "levl". Did you mean "level"?',
        '14: "system_row_filtr" is not allowed in "policyType". Did you mean "system_row_filter"?',
        '14: There is no tag "nothing".',
        '18: The filter "x = (SELECT 1)" is refused: a subquery',
        '19: Unknown key "subject". Did you mean "subjects"?',
      ),
    );
  });

  it('has lines in JSON too', async () => {
    const text =
      '{"version": 1, "metalake": "m",\n"users": [{"name": "a:\\""},\n{"name": "b", "name": "b",\n"roles": ["r"]}],\n"__proto__": 1}';
    expect(await faultsOf(text, 'b.json')).toEqual(
      containing('3: The key "name" is there twice', '4: There is no role "r"', '5: Unknown key "__proto__"'),
    );
    expect(await faultsOf('{"version": 1,\n"metalake": "m",\n}', 'b.json')).toEqual(
      containing('3: This is not valid JSON'),
    );
  });

  it.each(
    [
      ['users: [{ name: Zoë }, { name: "Zoe\\u0308" }]', 'already a user "Zoë"'],
      ['users: [{ name: "" }]', 'cannot be empty'],
      ['users: [{ name: "a\\0" }]', 'NUL'],
      ['users: [alice]\nowners: [{ user: alice }]', 'Expected a mapping in "users", but found "alice"'],
      ['users: [{ name: a, enabled: }]', 'true or false'],
      ['owners: [{ type: OWNER }]', 'either a "user" or a "group"'],
      ['tags: [{ name: t }, { name: t }]', 'already a tag'],
      ['tags: [{ name: a=b }]', 'cannot hold "="'],
      ['tags: [{ name: system_all }]', 'built in'],
      ['objects: [{ type: CATALOG, fullName: c, tags: [system_all] }]', 'built in'],
      ['objects: [{ type: CATALOG, fullName: c, __proto__: 1 }]', 'Unknown key "__proto__"'],
      ['objects: [{ type: CATALOG, fullName: c }, { type: CATALOG, fullName: "`c`" }]', 'already an object "c"'],
      ['objects: [{ type: TABLE, fullName: c.t }]', 'catalog.schema.name'],
      ['objects: [{ type: TABLE, fullName: c..t }]', 'not a full name'],
      ['objects: [{ type: TOPIC, fullName: c.s.t, columns: [{ name: x }] }]', 'Only a TABLE or a VIEW'],
      ['objects: [{ type: VIEW, fullName: c.s.t, columns: [{ name: x }, { name: x }] }]', 'already a column'],
      [`objects: [{ type: SCHEMA, fullName: "c.s${':s'.repeat(LIMITS.schemaDepth)}" }]`, 'nests more than'],
      [
        'tags: [{ name: t, allowedValues: [] }]\nobjects: [{ type: CATALOG, fullName: c, tags: [t=x] }]',
        'takes no value',
      ],
      [
        'tags: [{ name: t, allowedValues: [x] }]\nobjects: [{ type: CATALOG, fullName: c, tags: [t] }]',
        'needs a value',
      ],
      [
        'tags: [{ name: t, locked: true }]\nobjects: [{ type: TABLE, fullName: "c.s:i.t", columns: [{ name: x, tags: [t] }] }, { type: SCHEMA, fullName: c.s, tags: [t] }]',
        'already on "c.s"',
      ],
      [grant('type: VIEW, fullName: c.s.t, allow: [SELECT_VIEW]'), 'is a TABLE, not a VIEW'],
      [grant('type: TABLE, fullName: C.s.T, allow: [SELECT_TABLE]'), 'Did you mean "c.s.t"?'],
      [grant('type: TABLE, fullName: c.s.t.x, allow: [SELECT_TABLE]'), 'is a column'],
      [grant('type: CATALOG, fullName: c, allow: [CREATE_TAG]'), 'administrative'],
      [grant('type: TAG, fullName: t, allow: [APPLY_POLICY]'), 'Only APPLY_TAG'],
      [grant('type: METALAKE, fullName: other, allow: [CREATE_TAG]'), 'This one is "m"'],
      [policy('action: SELECT_TABLE'), 'needs "subjects" or "role"'],
      [`roles: [{ name: r }]\n${policy(`${ALLOW}, role: r`)}`, 'both "subjects" and "role"'],
      [policy(`${ALLOW}, actions: [SELECT_VIEW]`), 'both "action" and "actions"'],
      [policy('action: MANAGE_GRANTS, subjects: {}'), 'found "MANAGE_GRANTS"'],
      [policy(`${ALLOW}, scope: {}`), '"catalog" is missing'],
      [policy(`${ALLOW}, scope: `), 'Expected a mapping in "scope"'],
      [policy(`${ALLOW}, scope: { catalog: c, schema: }`), 'Expected text in "schema"'],
      [policy(`${ALLOW}, scope: { catalog: c, table: t }`), 'no gaps'],
      [policy(`${ALLOW}, scope: { catalog: c.s }`), 'more than one part'],
      [policy(`${ALLOW}, validFrom: 2027-01-01, validUntil: 2027-01-01`), 'must come after'],
      [policy(`${ALLOW}, validFrom: 2027-01-01T00:00:00`), 'no zone'],
      [policy(`${ALLOW}, supersedes: [p]`), 'loop: "p" → "p"'],
      [policy(ALLOW, 'bindings: [{ tag: system_all }, { tag: system_all }]'), 'already bound'],
      [selector('{ type: TAG_VALUE, value: One }'), 'Did you mean "one"?'],
      [selector('{ type: TAG_VALUES, value: one }'), 'Did you mean "TAG_VALUE"?'],
      [selector('{ type: EXPRESSION, expression: { operator: ANY_OF, conditions: [] } }'), 'cannot be empty'],
      [
        selector('{ type: EXPRESSION, expression: { operator: CONTAINS, attribute: effectiveTags.t, value: one } }'),
        'effectiveTags.TAG.values',
      ],
      [
        selector(
          `{ type: EXPRESSION, expression: ${'{ operator: ALL_OF, conditions: ['.repeat(33)}{ operator: EXISTS, attribute: effectiveTags.t }${'] }'.repeat(33)} }`,
        ),
        'nest at most',
      ],
      ['tests: [{ name: t, user: u, action: SELECT_TABLE, object: o, expect: { masks: { x: HSH } } }]', 'not "HSH"'],
      ['users: [', 'not valid YAML'],
      ['---\nusers: []', 'one document'],
      ['users: *nothing', 'no anchor'],
      ['users: &loop [*loop]', 'levels deep'],
      [`users: ${'['.repeat(50_000)}${']'.repeat(50_000)}`, 'levels deep'],
      [
        `a0: &a0 [x]\n${Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join('\n')}`,
        'aliases of this file',
      ],
    ].map(([text, why]) => [why, text]),
  )('gets the one fault: %s', async (why, text) => {
    expect(await faultsOf(HEAD + text)).toEqual(containing(why));
  });

  it('is refused if it is empty, or not a mapping', async () => {
    expect(await faultsOf('# nothing\n')).toEqual(containing('The file is empty'));
    expect(await faultsOf('[1]')).toEqual(containing('Expected a mapping'));
  });

  it('says so when it has more faults than are listed', async () => {
    const users = Array.from({ length: LIMITS.faults + 5 }, (_, i) => ({ name: `u${i}`, roles: ['r'] }));
    const faults = await faultsOf(JSON.stringify({ version: 1, metalake: 'm', users }));
    expect(faults).toHaveLength(LIMITS.faults + 1);
    expect(faults.at(-1)).toContain('more faults');
  });

  it('never causes anything but a refusal with lines, whatever is put in the place of a value', async () => {
    const pathsOf = (value) =>
      value && typeof value === 'object'
        ? Object.keys(value).flatMap((key) => [[key], ...pathsOf(value[key]).map((rest) => [key, ...rest])])
        : [];
    const sample = parse(readFileSync('public/sample-company.yaml', 'utf8'));
    const bundle = {
      ...sample,
      objects: sample.objects.slice(0, 4),
      users: sample.users.slice(0, 2),
      groups: sample.groups.slice(0, 2),
    };
    const junk = fc.constantFrom(
      undefined,
      null,
      '',
      'x',
      '`',
      7,
      true,
      [],
      [null],
      [[]],
      {},
      { name: {} },
      { type: 'TAG_VALUE' },
      { toString: 1 },
    );
    const edits = fc.array(fc.tuple(fc.constantFrom(...pathsOf(bundle)), junk), { minLength: 5, maxLength: 25 });
    await fc.assert(
      fc.asyncProperty(edits, async (list) => {
        const copy = structuredClone(bundle);
        for (const [path, value] of list) {
          const holder = path.slice(0, -1).reduce((inner, key) => inner?.[key], copy);
          if (holder && typeof holder === 'object') holder[path.at(-1)] = structuredClone(value);
        }
        for (const fault of await faultsOf(JSON.stringify(copy))) expect(fault).toMatch(/^1: /);
      }),
      { seed: 1, numRuns: 150 },
    );
  });
});

describe('a bundle', () => {
  it('reads a scalar as typed where text belongs, and keeps the types of custom content', async () => {
    const yaml = await stateOf(`${HEAD}tags: [{ name: 2024, allowedValues: &v [no, 007, 1.10, true, null, 1e3, 0x1F] }]
policies: [{ name: 1.0, policyType: custom, content: { name: 1.10, list: *v } }]`);
    expect(yaml.tags.byName.get('2024').allowedValues).toEqual(['no', '007', '1.10', 'true', 'null', '1e3', '0x1F']);
    expect(yaml.policies.byName.get('1.0').content).toEqual({ name: 1.1, list: ['no', 7, 1.1, true, null, 1000, 31] });
    const json = await stateOf(
      '{"version": 1, "metalake": 1.10, "users": [{"name": 12345678901234567890}, {"name": false}]}',
    );
    expect([json.name, ...json.users.byName.keys()]).toEqual(['1.10', '12345678901234567890', 'false']);
  });

  it('may end its lines with CR alone', async () => {
    expect((await stateOf(`# old\n${HEAD}`.replaceAll('\n', '\r'))).name).toBe('m');
  });

  it('reads a null allowedValues as absent, and refuses a null that could mean "all" or "none"', async () => {
    const { tags } = await stateOf(`${HEAD}tags: [{ name: t, allowedValues: null }]`);
    expect(tags.byName.get('t')).not.toHaveProperty('allowedValues');
    const text = `${HEAD}${policy('action: SELECT_TABLE, effect: DENY, subjects: { owners: [{ of: SELF, types: }] }')}
tests: [{ name: t, user: u, action: EDIT_TAGS, object: c, activeRoles: null, expect: { allowed: false } }]`;
    expect(await faultsOf(text)).toEqual([
      '3: Expected a list in "types", but found null.',
      '4: Expected a list in "activeRoles", but found null.',
    ]);
  });

  it('reads the mask that a test expects as typed, and refuses a test that expects nothing', async () => {
    const test = (expected) =>
      `${HEAD}tests: [{ name: t, user: u, action: EDIT_TAGS, object: c, expect: ${expected} }]`;
    const { tests } = await stateOf(test('{ masks: { a: { expression: 0.0 }, b: { expression: NULL } } }'));
    expect(tests[0].expect.masks).toEqual({ a: { expression: '0.0' }, b: { expression: 'NULL' } });
    expect(await faultsOf(test('{}'))).toEqual(containing('3: The test "t" expects nothing.'));
    expect(await faultsOf(test('{ reson: DENIED }'))).toEqual(containing('3: Unknown key "reson".'));
  });

  it('does not call an object a duplicate because its name lacks a part', async () => {
    const objects = 'objects: [{ type: TABLE, fullName: c.s.t }, { type: TABLE, fullName: c.s }]';
    expect(await faultsOf(HEAD + objects)).toEqual(containing('3: The full name of a TABLE has the form'));
  });

  it.each([
    ['users:\n\t- name: a\n\t  enabled: true\n', '4: This is not valid YAML: Tabs'],
    ['comment:\u00a0text\nusers: []\n', '3: This line has a no-break space'],
  ])('names the invisible cause of a syntax error in %j', async (text, why) => {
    expect(await faultsOf(HEAD + text)).toContainEqual(expect.stringContaining(why));
  });

  it('may have a byte order mark, CRLF, merge keys, and bare keys for empty lists', async () => {
    const text = `\uFEFF${HEAD}groups:\nusers:\n  - &a { name: a, enabled: false }\n  - { <<: *a, name: b }\n${policy('action: SELECT_TABLE, subjects: { users: }')}`;
    const state = await stateOf(text.replaceAll('\n', '\r\n'));
    expect(state.users.byName.get('b').enabled).toBe(false);
    expect(state.policies.byName.get('p').subjects.users).toEqual([]);
  });

  it.each(['__proto__', 'constructor', 'a.b', 'Zoë', 'a/b%', '<script>', 'x.values'])(
    'takes %s as an ordinary name',
    async (name) => {
      const part = `\`${name}\``;
      const expression = { operator: 'CONTAINS', attribute: `effectiveTags.${name}.values`, value: `${name}=` };
      const state = await stateOf({
        version: 1,
        metalake: name,
        users: [{ name, roles: [name] }],
        roles: [{ name }],
        tags: [{ name }],
        objects: [
          { type: 'TABLE', fullName: `${part}.${part}.${part}`, columns: [{ name, tags: [`${name}=${name}=`] }] },
        ],
        policies: [
          {
            name,
            policyType: 'system_column_mask',
            content: { mask: 'HASH', role: { name }, scope: { catalog: part, schema: part, table: part } },
            bindings: [{ tag: name, selector: { type: 'EXPRESSION', expression } }],
          },
        ],
        tests: [{ name, user: name, action: 'SELECT_TABLE', object: part, expect: { masks: { [name]: 'HASH' } } }],
      });
      expect(findObject(state, [part, part, part, part].join('.')).column.tags[0].values).toEqual([`${name}=`]);
      expect(Object.keys(state.tests[0].expect.masks)).toEqual([name]);
      expect(await stateOf(toBundle(state), state)).toBe(state);
    },
  );

  it('merges the grants of a role on one object', async () => {
    const state = await stateOf(
      HEAD +
        grant(
          'type: TABLE, fullName: c.s.t, allow: [SELECT_TABLE] }, { type: TABLE, fullName: "c.`s`.t", deny: [MODIFY_TABLE]',
        ),
    );
    expect(toBundle(state).roles[0].grants).toEqual([
      { type: 'TABLE', fullName: 'c.s.t', allow: ['SELECT_TABLE'], deny: ['MODIFY_TABLE'] },
    ]);
  });

  it('keeps the ids of the state that it is loaded onto, and every part that is equal', async () => {
    const objects = (tags) =>
      `tags: [{ name: t }]\nobjects: [{ type: TABLE, fullName: c.a.t, tags: [${tags}] }, { type: TABLE, fullName: c.b.t }]`;
    const before = await stateOf(`${HEAD}users: [{ name: a }, { name: b }]\n${objects('')}`);
    const after = await stateOf(`${HEAD}users: [{ name: c }, { name: b }]\n${objects('t')}`, before);
    expect(after.tags).toBe(before.tags);
    expect(after.users.byName.get('b')).toBe(before.users.byName.get('b'));
    expect(after.users.byName.get('c').id).toBe(before.nextId);
    expect(findObject(after, 'c.b').object).toBe(findObject(before, 'c.b').object);
    expect(findObject(after, 'c.a.t').object).toMatchObject({
      id: findObject(before, 'c.a.t').object.id,
      tags: [{ values: [] }],
    });
  });

  it('gives changes that are plain JSON and make the same state again', async () => {
    const { state, changes } = await loadBundle(readFileSync('cases/denies.yaml', 'utf8'), 'denies.yaml');
    expect(apply(emptyState(''), JSON.parse(JSON.stringify(changes)))).toEqual(state);
  });
});
