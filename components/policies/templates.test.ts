import { expect, test } from 'vitest';
import { apply } from '@/lib/changes';
import { check } from '@/lib/engine';
import { columnNamed, ROW_TESTS, sqlOfConditions } from '@/lib/model/row-conditions';
import { answer } from '@/lib/services/console';
import { stateOf } from '@/test/load';
import { NOW } from '@/test/random-world';
import { contextOf } from '@/test/views';
import { fromDraft } from './draft';
import { templatesFor } from './templates';

const shop = await stateOf({
  version: 1,
  metalake: 'm',
  users: [
    { name: 'ann', roles: ['staff'], attributes: { region: ['EU'], department: ['sales'] } },
    { name: 'bob', roles: ['staff'], attributes: { department: ['hr'] } },
  ],
  roles: [{ name: 'staff', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
  tags: [{ name: 'domain' }, { name: 'pii' }, { name: 'region' }],
  objects: [
    {
      type: 'TABLE',
      fullName: 'c.s.orders',
      tags: ['domain=sales'],
      columns: [
        { name: 'area', dataType: 'text', tags: ['region'] },
        { name: 'email', dataType: 'text', tags: ['pii=email'] },
        { name: 'placed', dataType: 'date' },
        { name: 'Net total', dataType: 'integer' },
      ],
    },
    { type: 'TABLE', fullName: 'c.s.other', columns: [{ name: 'array_size' }] },
  ],
  policies: [
    {
      name: 'placed_only',
      policyType: 'system_row_filter',
      content: { filter: 'placed IS NOT NULL', dimension: 'privacy', subjects: { everyone: true } },
      bindings: [{ tag: 'domain' }],
    },
  ],
});
const ask = (view, params) => answer(contextOf(shop), view, params);
const place = { kind: 'FILTER', bindings: [{ tag: 'domain' }] };

test('the five templates for attributes work together, given only a tag and the date’s column', async () => {
  const named = [...templatesFor(['TABLE'], await ask('templateNames', {})).values()].filter(({ name }) => name);
  const changes = named.map((form) => {
    const conditions = form.builder.rows.conditions.map((each) =>
      each.test === 'recent' ? { ...each, column: columnNamed('placed') } : each,
    );
    const content = { ...form.content, filter: sqlOfConditions({ join: 'and', conditions }) };
    const value = fromDraft(form.kind === 'FILTER' ? { ...form, content, bindings: place.bindings } : form);
    return { op: 'policy.create', value };
  });
  expect(changes.map(({ value }) => value.content.dimension)).toEqual([
    'region',
    undefined,
    'privacy_2',
    'age',
    undefined,
  ]);
  const state = apply(shop, changes);
  const read = (user) => check(state, { user, action: 'SELECT_TABLE', object: 'c.s.orders', at: NOW });
  expect(read('bob').reason).toBe('NO_ALLOW');
  expect(read('ann').masks.email.expression).toContain('split_part');
  expect(read('ann').filter).toMatch(/90/);
  expect(read('ann').filter).not.toMatch(/ OR /);
});

test('every condition comes back from its SQL as it was built, whatever its names and values hold', async () => {
  const GIVEN = { attribute: ["o'k"], values: ["it's", 'a\\b', '東京, x'], number: ['-1.5'], days: ['90'] };
  for (const column of [columnNamed('area'), columnNamed('order'), columnNamed('a "b"'), { tag: 'region' }]) {
    const conditions = Object.entries(ROW_TESTS).map(([test, { takes }]) => ({
      column,
      test,
      given: GIVEN[takes] ?? [],
    }));
    const rows = { join: 'or', conditions };
    expect((await ask('sqlCheck', { sql: sqlOfConditions(rows), place })).rows).toEqual(rows);
  }
});

test('a condition that is not filled in gives SQL that is refused', async () => {
  const whole = { column: columnNamed('area'), test: 'present', given: [] };
  for (const gap of [{ column: columnNamed('') }, { test: 'in' }, { test: 'atMost', given: ['1 OR TRUE'] }])
    for (const conditions of [
      [whole, { ...whole, ...gap }],
      [{ ...whole, ...gap }, whole],
    ])
      expect((await ask('sqlCheck', { sql: sqlOfConditions({ join: 'and', conditions }), place })).refusal).toMatch(
        /is refused/,
      );
});

test('completions are of the tables reached, or of all while none is, and are quoted where they must be', async () => {
  const offered = async (of, q, at = place) =>
    (await ask('sqlCompletions', { of, q, place: at })).items.map(({ sql }) => sql);
  expect(await offered('column', 'ar')).toEqual(['area']);
  expect(await offered('column', 'ar', { kind: 'FILTER', bindings: [{ tag: 'nope' }] })).toEqual([
    'area',
    'array_size',
  ]);
  expect(await offered('word', 'tot')).toEqual(['"Net total"']);
  expect(await offered('word', 'has')).toEqual(['has_attribute(']);
  expect(await offered('word', 'val', { kind: 'MASK' })).toEqual(['value']);
  expect(await offered('attribute', 'dep')).toEqual(["'department'"]);
  expect(await offered('tag', '')).toEqual(["'pii'", "'region'", "'domain'"]);
});

test('the check names the tables and columns that SQL does not fit, and offers a rewrite', async () => {
  const notes = async (sql, at = place) => (await ask('sqlCheck', { sql, place: at })).notes;
  expect(await notes("area = 'EU'")).toEqual([]);
  expect(await notes('area > 5')).toEqual([{ message: expect.stringMatching(/c\.s\.orders: .*area is text/) }]);
  expect(await notes("area = 'EU'", { kind: 'FILTER', bindings: [{ tag: 'system_all' }] })).toEqual([
    { message: 'It does not fit c.s.other: there is no column "area". Its people would read nothing there.' },
  ]);
  expect((await notes('area = "EU"'))[0].rewrite).toBe("area = 'EU'");
  expect(await notes('value + 1', { kind: 'MASK', bindings: [{ tag: 'pii' }] })).toEqual([
    { message: expect.stringMatching(/c\.s\.orders\.email: .*value is text/) },
  ]);
  expect((await ask('sqlCheck', { sql: "column_tagged('regoin') = 'EU'", place })).refusal).toMatch(/mean "region"/);
});
