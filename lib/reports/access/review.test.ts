import { buffer, text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import readWorkbook from 'read-excel-file/universal';
import { describe, expect, it } from 'vitest';
import { stateOf, twoCatalogs } from '../../../test/load';
import { attributeWorld, dice, NOW, randomWorld } from '../../../test/random-world';
import { decide, LEAVES } from '../../../test/reference';
import { meaningOf } from '../../../test/reference-sql';
import { allow, deny, mask, smallWorld } from '../../../test/small-world';
import { contextOf } from '../../../test/views';
import { inBatches } from '../../changes/slices';
import { explain, readersOf } from '../../engine';
import { answer } from '../../services/console';
import { routeSteps } from '../wording';
import { reviewFile } from './files';
import { reviewRows } from './rows';

const base = await twoCatalogs();
const rowsOf = (state, focus = {}, at = NOW) => [...reviewRows(state, at, readersOf(state, at, focus))].filter(Boolean);
const pairs = (rows) => rows.map(({ user, object }) => `${user} ${object}`);

function fileOf(state, format, focus = {}) {
  const head = {
    metalake: state.name,
    revision: 7,
    at: NOW,
    focus,
    partial: false,
    madeAt: NOW + 1000,
    madeBy: 'olga',
  };
  return reviewFile(head, format, inBatches(reviewRows(state, NOW, readersOf(state, NOW, focus))));
}
const sheetsOf = async (...args) => readWorkbook(new Blob([await buffer(fileOf(...args))]), { trim: false });

describe('the rows', () => {
  it('are the reads that the reference evaluator allows, for the reasons that their explanations give', async () => {
    let [limited, empty] = [0, 0];
    for (let seed = 1; seed <= 140; seed++) {
      const world = (seed <= 100 ? randomWorld : attributeWorld)(dice(seed));
      const expected = world.objects.flatMap(({ type, fullName: object }) =>
        (LEAVES[type] ? world.users : []).flatMap(({ name: user }) => {
          const { allowed, filter, masks, hidden } = decide(world, { user, object, action: LEAVES[type][0], at: NOW });
          return allowed ? [[`${user} ${object}`, meaningOf({ filter, masks, hidden })]] : [];
        }),
      );
      const state = await stateOf(world);
      const rows = rowsOf(state);
      const got = rows.map(({ user, object, filter, masks, hidden }) => [
        `${user} ${object}`,
        meaningOf({ filter, masks: Object.fromEntries(masks.map(({ column, mask }) => [column, mask])), hidden }),
      ]);
      expect(got.length, `seed ${seed}`).toBe(expected.length);
      expect(new Map(got), `seed ${seed}`).toEqual(new Map(expected));
      for (const { user, object, type, reason, through, limitedBy, noRows } of rows) {
        const { summary, steps, columns } = explain(state, {
          user,
          object,
          action: LEAVES[type][0],
          at: NOW,
        }).explanation;
        const counted = [...steps, ...columns.flatMap(({ steps }) => steps)].filter(
          ({ status = 'COUNTED', part }) => status === 'COUNTED' && part !== 'UNUSED',
        );
        const allows = ({ effect = 'ALLOW' }) => effect === 'ALLOW';
        expect({ reason, through: new Set(through), limitedBy: new Set(limitedBy) }, `seed ${seed}`).toEqual({
          reason: summary,
          through: new Set(counted.filter(allows).map(({ route }) => routeSteps(route).join(' > ') || 'by name')),
          limitedBy: new Set(counted.filter((step) => !allows(step)).map(({ policy }) => policy)),
        });
        expect(noRows, `seed ${seed}`).toBe(summary.endsWith('sees no rows.'));
        limited += limitedBy.length;
        if (noRows) empty++;
      }
    }
    expect(limited).toBeGreaterThan(20);
    expect(empty).toBeGreaterThan(0);
  });

  it('are narrowed by scope, group, person and time together', () => {
    expect(pairs(rowsOf(base, { scope: 'hr' }))).toEqual(['cara hr.pay.salaries', 'olga hr.pay.salaries']);
    expect(pairs(rowsOf(base, { group: 'finance' }))).toEqual(['cara hr.pay.salaries', 'cara sales.eu.orders']);
    expect(pairs(rowsOf(base, { group: 'finance', scope: 'sales.eu' }))).toEqual(['cara sales.eu.orders']);
    expect(rowsOf(base, { group: 'finance', user: 'bob' })).toEqual([]);
    expect(pairs(rowsOf(base, { user: 'bob' }))).toEqual(['bob sales.eu.orders']);
    expect(rowsOf(base, { user: 'bob' }, Date.parse('2091-01-01'))).toEqual([]);
  });

  it('find a tag above a leaf even if it is re-tagged, and on a column, and say who sees it in clear', async () => {
    const columns = [{ name: 'id' }, { name: 'a', tags: ['pii=email'] }, { name: 'b', tags: ['pii=phone'] }];
    const state = await smallWorld({
      objects: { c: ['open'], 'c.s': ['level=high'], 'c.s.t': ['level=low'], 'c.r.u': { columns } },
      policies: [
        allow('read', 'open'),
        mask('m', 'pii=email', { except: { users: ['ann'] } }),
        deny('d', 'pii=phone', { except: { users: ['bob'] } }),
      ],
    });
    expect(pairs(rowsOf(state, { tag: 'level=high' }))).toEqual(['ann c.s.t', 'bob c.s.t']);
    expect(rowsOf(state, { tag: 'pii' })).toMatchObject([
      { user: 'ann', taggedInClear: ['a'], hidden: ['b'], limitedBy: ['d'] },
      { user: 'bob', taggedInClear: ['b'], masks: [{ column: 'a', mask: 'HASH' }], limitedBy: ['m'] },
    ]);
    expect(rowsOf(state, { tag: 'pii=other' })).toEqual([]);
    expect(rowsOf(state, { scope: 'c.r.u.b' })).toMatchObject([
      { user: 'bob', object: 'c.r.u.b', type: 'COLUMN', masks: [] },
    ]);
  });

  it.each([
    [{ scope: 'sale' }, 'Did you mean "sales"?'],
    [{ tag: 'PII' }, 'Did you mean "pii"?'],
    [{ tag: 'certified=yes' }, 'has no value "yes"'],
    [{ group: 'financ' }, 'Did you mean "finance"?'],
    [{ user: 'nobody' }, 'There is no user "nobody"'],
  ])('are refused before the first for %j, which would otherwise look like nobody', (focus, message) => {
    expect(() => readersOf(base, NOW, focus)).toThrow(message);
  });
});

describe('the files', () => {
  it('say the same, with the rule, the way to it, the revision and the time', async () => {
    const table = parse(await text(fileOf(base, 'csv', { scope: 'sales.eu.orders', user: 'cara' })), { columns: true });
    expect(table).toEqual([
      {
        user: 'cara',
        object: 'sales.eu.orders',
        type: 'TABLE',
        access: 'limited',
        reason: 'Allowed by policy read_certified.',
        through: 'group finance > role analyst',
        filter: "region = 'EU'",
        masks: '',
        hidden: '',
        limited_by: 'eu_rows',
        tagged_in_clear: '',
        revision: '7',
        as_of: '2026-06-01T00:00:00Z',
        partial: 'no',
      },
    ]);
    const [access, about] = await sheetsOf(base, 'xlsx', { tag: 'pii' });
    const lines = parse(await text(fileOf(base, 'csv', { tag: 'pii' })));
    expect(access.data.map((cells) => cells.map((cell) => cell ?? ''))).toEqual(lines);
    expect(lines.find(([user]) => user === 'bob')).toContain('email: HASH');
    expect(Object.fromEntries(about.data)).toMatchObject({
      Metalake: 'prod',
      Revision: '7',
      'As of': '2026-06-01T00:00:00Z',
      Tag: 'pii',
      'Made by': 'olga',
      Rows: String(lines.length - 1),
    });
  });

  it('keep names that look like formulas or markup as text', async () => {
    const names = ['\u001b[2J', '+1', '-2', '<b>&"\n', '=cmd|calc', '@SUM(A1)', '_x0041_'];
    const users = names.map((name) => ({ name, roles: ['staff'] }));
    const state = await smallWorld({ users, objects: { 'c.s.t': ['open'] }, policies: [allow('read', 'open')] });
    const csv = parse(await text(fileOf(state, 'csv')), { from: 2 }).map(([user]) => user);
    expect(csv).toEqual(names.map((name) => (/^[=+@-]/.test(name) ? `'${name}` : name)));
    expect((await sheetsOf(state, 'xlsx'))[0].data.slice(1).map(([user]) => user)).toEqual(names);
  });
});

describe('the screen', () => {
  const ask = (name, params = {}, state = base) => answer(contextOf(state, name), 'accessReview', params);

  it('pages through the rows of the file, and counts them', async () => {
    const users = Array.from({ length: 19 }, (_, at) => ({ name: `u${at}`, roles: ['staff'] }));
    const objects = { 'c.s.a': ['open'], 'c.s.b': [], 'c.s.c': ['open'], 'c.t.a': ['open'] };
    const state = await smallWorld({ users, objects, policies: [allow('read', 'open')] });
    const pages = [
      await ask(undefined, { page: 1 }, state),
      await ask(undefined, { page: 2 }, state),
      await ask(undefined, { page: 9 }, state),
    ];
    expect(pages[2]).toMatchObject({ people: 19, objects: 3, rows: { total: 57, page: 3 } });
    expect(pairs(pages.flatMap(({ rows }) => rows.items))).toEqual(pairs(rowsOf(state)));
  });

  it('shows others only on what the caller oversees, and elsewhere the caller', async () => {
    const seen = async (...args) => pairs((await ask(...args)).rows.items);
    expect(await seen('vera')).toEqual(pairs(rowsOf(base)));
    expect(await seen('manny')).toEqual(pairs(rowsOf(base, { scope: 'sales' })));
    expect(await seen('cara')).toEqual(pairs(rowsOf(base, { user: 'cara' })));
    await expect(ask('paula', { user: 'nobody' })).rejects.toMatchObject({ kind: 'forbidden' });
    await expect(ask('paula', { group: 'finance' })).rejects.toMatchObject({ kind: 'forbidden' });
  });
});

it('both files begin with what is known to differ in the engines, although the policies allow nobody', async () => {
  const who = () => [{ user: 'bob', login: 'bob' }, { login: 'gone' }];
  const discrepancies = [
    { kind: 'drift', target: 'db', object: 'hr.pay.salaries', message: 'An old grant.', who, givesMore: true },
  ];
  const head = { metalake: 'm', at: NOW, focus: {}, partial: false, madeAt: NOW, discrepancies };
  const file = (format) => reviewFile(head, format, inBatches(reviewRows(base, NOW, [], discrepancies)));
  expect(parse(await text(file('csv')), { columns: true })).toMatchObject([
    {
      user: 'bob',
      object: 'hr.pay.salaries',
      access: 'drift',
      reason: 'An old grant.',
      through: 'target db > login bob',
    },
    { user: '', through: 'target db > login gone' },
  ]);
  const [access, about] = await readWorkbook(new Blob([await buffer(file('xlsx'))]));
  expect(access.data[1].slice(0, 4)).toEqual(['bob', 'hr.pay.salaries', 'TABLE', 'drift']);
  expect(about.data).toContainEqual(['Engines', expect.stringContaining('People may read more')]);
});
