import { describe, expect, it } from 'vitest';
import { granting, textOf, verdict, world } from '../../../../test/delegated-world';
import { apply } from '../../apply';
import { renameChanges } from '../../renaming';
import { revert } from '../../undo';

const rename = (name, to) => ({ op: 'object.rename', name, to });
const drop = (name) => ({ op: 'object.delete', name });
const edit = (name, value) => ({ op: 'object.update', name, value });
const table = (fullName, columns = [{ name: 'id' }], more = {}) => ({
  op: 'object.create',
  value: { type: 'TABLE', fullName, columns, ...more },
});
const schema = (fullName, more = {}) => ({ op: 'object.create', value: { type: 'SCHEMA', fullName, ...more } });
const grant = (role, type, fullName, effect, privilege) => ({
  op: 'grant.add',
  ...{ role, type, fullName, effect, privileges: [privilege] },
});
const scoped = (name, table, policyType, content) => ({
  op: 'policy.create',
  value: {
    name,
    policyType,
    content: { ...content, scope: { catalog: 'lake', schema: 'fin', table } },
    bindings: [{ tag: 'system_all' }],
  },
});
const ROWS = { filter: 'id > 0', subjects: { everyone: true } };
const READ = { action: 'SELECT_TABLE', role: 'analyst' };

const [ORDERS, BARE, GOLD, HELD] = ['orders', 'bare', 'gold', 'held'].map((name) => `lake.fin.${name}`);
const SALES = 'lake.fin.sales';

const furnished = apply(world, [
  table(SALES, [{ name: 'id' }, { name: 'region' }, { name: 'note' }], { tags: ['certified', 'eu'] }),
  table('lake.fin.own'),
  scoped('own_rows', 'own', 'system_row_filter', ROWS),
  scoped('own_readers', 'own', 'access_control', READ),
  scoped('awaited', 'soon', 'access_control', READ),
  grant('analyst', 'TABLE', 'lake.fin.own', 'ALLOW', 'MODIFY_TABLE'),
  grant('barred', 'TABLE', 'lake.fin.own', 'DENY', 'SELECT_TABLE'),
  schema('lake.plain'),
  schema('lake.open', { tags: ['certified'] }),
  schema('lake.granted'),
  grant('analyst', 'SCHEMA', 'lake.granted', 'ALLOW', 'SELECT_TABLE'),
  schema('lake.owned', { owners: [{ user: 'bob' }] }),
  schema('lake.sealed', { tags: ['embargo'] }),
  table('lake.sealed.t'),
  table('lake.barred.t'),
  grant('barred', 'SCHEMA', 'lake.barred', 'DENY', 'SELECT_TABLE'),
  table('lake.shut.t', undefined, { tags: ['certified'] }),
  grant('unused', 'SCHEMA', 'lake.shut', 'DENY', 'USE_SCHEMA'),
  {
    op: 'guardrail.create',
    value: { name: 'g', tag: 'pii', scope: { catalog: 'lake', schema: 'fin', table: 'orders' } },
  },
  {
    op: 'test.create',
    value: { name: 't', user: 'ann', action: 'SELECT_TABLE', object: ORDERS, expect: { masks: { mail: 'HASH' } } },
  },
  {
    op: 'object.create',
    value: {
      type: 'VIEW',
      fullName: 'sea.own.v',
      reads: [{ object: ORDERS, columns: ['mail'] }, { object: 'lake.fin.own' }],
      reviewed: [{ policy: 'mask_pii', source: `${ORDERS}.mail` }],
    },
  },
]);
const steward = granting(['EDIT_STRUCTURE CATALOG lake', 'EDIT_TAGS CATALOG lake', 'APPLY_TAG'], furnished);
const missing = (state, changes) => verdict(state, changes).missing.map(textOf);
const swap = (a, b) =>
  renameChanges(steward, [
    [a, b],
    [b, a],
  ]);

/** What is missing for the first of these writes that is refused. */
function missingInTurn(state, writes) {
  for (const changes of writes) {
    const needs = missing(state, changes);
    if (needs.length > 0) return needs;
    state = apply(state, changes);
  }
  return [];
}

describe('a rename', () => {
  it.each([
    ['a table with a masked column, a view, a test and a guardrail', ORDERS, 'lake.fin.x'],
    ['that column', `${ORDERS}.mail`, `${ORDERS}.email`],
    ['a table with grants, denies and scopes of its own', 'lake.fin.own', 'lake.fin.x'],
    ['a table with a delegated tag', 'lake.fin.hushed', 'lake.fin.x'],
    ['a table that an allow matches', GOLD, 'lake.fin.x'],
    ['a filtered column, which breaks the filter', `${SALES}.region`, `${SALES}.area`],
    ['a filtered column in its letter case', `${SALES}.region`, `${SALES}.REGION`],
  ])('of %s takes EDIT_STRUCTURE on it and no more', (_title, name, to) => {
    const need = `EDIT_STRUCTURE TABLE ${name.split('.').slice(0, 3).join('.')}`;
    expect(missing(furnished, [rename(name, to)])).toEqual([need]);
    expect(missing(granting([need], furnished), [rename(name, to)])).toEqual([]);
  });

  it('can be taken back by whoever made it, and needs no second person under four eyes', () => {
    const changes = [
      rename(`${ORDERS}.mail`, `${ORDERS}.email`),
      rename(ORDERS, 'lake.fin.x'),
      rename('lake.fin.own', 'lake.fin.y'),
    ];
    const renamed = apply(steward, changes);
    expect(missing(renamed, revert(renamed, steward, renamed))).toEqual([]);
    const watched = apply(steward, [{ op: 'metalake.update', value: { fourEyes: true } }]);
    expect(verdict(watched, changes, 'pat').refusal).toEqual([]);
  });

  it('of things that a source gave changes no origin, and hides no change of one', () => {
    const origins = [{ source: 'dbt', columns: ['id', 'mail'] }];
    const given = apply(steward, [edit(ORDERS, { origins })]);
    const renames = [rename(`${ORDERS}.mail`, `${ORDERS}.email`), rename(ORDERS, 'lake.fin.x')];
    expect(missing(given, renames)).toEqual([]);
    const yielding = edit('lake.fin.x', { origins: [{ source: 'dbt', columns: ['email'] }] });
    expect(missing(steward, [...renames, yielding])).toEqual(['MANAGE_GRANTS']);
  });

  it('to the same name takes the privilege all the same', () => {
    expect(missing(furnished, [rename(BARE, BARE)])).toEqual([`EDIT_STRUCTURE TABLE ${BARE}`]);
  });

  it('into another schema also takes the right to create there', () => {
    const move = [rename(ORDERS, 'lake.plain.orders')];
    expect(missing(granting(['EDIT_STRUCTURE SCHEMA lake.fin'], furnished), move)).toEqual([
      'EDIT_STRUCTURE SCHEMA lake.plain',
    ]);
    expect(missing(steward, move)).toEqual([]);
    expect(missing(steward, [rename(BARE, 'lake.sealed.bare')])).toEqual([]);
  });

  it('leaves the other parts of the write to be judged on the object as it was', () => {
    const local = granting([`EDIT_STRUCTURE TABLE ${ORDERS}`, 'APPLY_TAG'], furnished);
    const changes = [rename(ORDERS, 'lake.fin.x'), { op: 'tag.unassign', object: 'lake.fin.x.mail', tag: 'pii' }];
    expect(missing(local, changes)).toEqual([`EDIT_TAGS TABLE ${ORDERS}`, 'MANAGE_GRANTS']);
  });

  it('gives no right over a policy whose scope was waiting for the name', () => {
    const local = granting([`EDIT_STRUCTURE TABLE ${BARE}`, `MANAGE_GRANTS TABLE ${BARE}`, 'CREATE_POLICY'], furnished);
    const changes = [rename(BARE, 'lake.fin.soon'), { op: 'policy.delete', name: 'awaited' }];
    expect(missing(local, changes)).toEqual(['MANAGE_GRANTS SCHEMA lake.fin']);
  });

  it.each([
    ['out from under a restricting tag', 'lake.sealed.t', 'lake.plain.t', 'CATALOG lake'],
    ["out of a filter's scope", SALES, 'lake.plain.t', 'SCHEMA lake.fin'],
    ['out from under a denying grant', 'lake.barred.t', 'lake.plain.t', 'SCHEMA lake.barred'],
    ['out from under a deny of traversal that nobody holds yet', 'lake.shut.t', 'lake.plain.t', 'SCHEMA lake.shut'],
    ["into an allow's reach", BARE, 'lake.open.t', `TABLE ${BARE}`],
    ["into a grant's reach", BARE, 'lake.granted.t', `TABLE ${BARE}`],
    ['into a schema that someone owns', BARE, 'lake.owned.t', `TABLE ${BARE}`],
    ['into a scope that was waiting for the name', BARE, 'lake.fin.soon', `TABLE ${BARE}`],
  ])('%s widens', (_title, name, to, place) => {
    const changes = [rename(name, to)];
    expect(verdict(steward, changes).proposable).toBe(true);
    expect(missing(steward, changes)).toEqual([`MANAGE_GRANTS ${place}`]);
    expect(missing(granting([`MANAGE_GRANTS ${place}`], steward), changes)).toEqual([]);
  });

  it('into a schema that more people can enter widens', () => {
    const before = apply(steward, [
      grant('unused', 'CATALOG', 'lake', 'ALLOW', 'USE_CATALOG'),
      grant('unused', 'SCHEMA', 'lake.plain', 'ALLOW', 'USE_SCHEMA'),
      grant('unused', 'TABLE', BARE, 'ALLOW', 'SELECT_TABLE'),
      { op: 'role.give', role: 'unused', kind: 'user', name: 'bob' },
    ]);
    expect(missing(before, [rename(BARE, 'lake.plain.t')])).toEqual([`MANAGE_GRANTS TABLE ${BARE}`]);
  });
});

describe('a name that was restricted', () => {
  const columns = (...names) => names.map((name) => ({ name }));
  const email = { name: 'email', tags: ['pii'] };
  const LAUNDERINGS = [
    [
      'a masked column is renamed and added again',
      [[rename(`${ORDERS}.mail`, `${ORDERS}.email`)], [edit(ORDERS, { columns: [...columns('id', 'mail'), email] })]],
      '',
    ],
    [
      'another column takes its name',
      [[rename(`${ORDERS}.mail`, `${ORDERS}.x`)], [rename(`${ORDERS}.id`, `${ORDERS}.mail`)]],
      '',
    ],
    ['two columns swap', swap(`${ORDERS}.mail`, `${ORDERS}.id`).map((change) => [change]), ''],
    [
      'its table is renamed and made again',
      [[rename(ORDERS, 'lake.fin.x')], [table(ORDERS, columns('id', 'mail'))]],
      '',
    ],
    ['it is made again without the column, to add that later', [[rename(ORDERS, 'lake.fin.x')], [table(ORDERS)]], ''],
    ['a denied table swaps with another', swap(HELD, BARE).map((change) => [change]), 'CATALOG lake'],
    [
      'a table with a denying grant is renamed and made again',
      [[rename('lake.hr.denied', 'lake.hr.x')], [table('lake.hr.denied')]],
      'TABLE lake.hr.',
    ],
    [
      'a scope follows its table, which is made again',
      [[rename('lake.fin.own', 'lake.fin.x')], [table('lake.fin.own')]],
      'TABLE lake.fin.',
    ],
    ['a closed table swaps with an open one', swap(BARE, GOLD).map((change) => [change]), 'TABLE lake.fin.'],
  ];

  it.each(LAUNDERINGS)('is not freed when %s, in one write or in several', (_title, writes, place) => {
    const need = place ? expect.stringContaining(`MANAGE_GRANTS ${place}`) : 'MANAGE_GRANTS';
    expect(missing(steward, writes.flat())).toEqual([need]);
    expect(missingInTurn(steward, writes)).toEqual([need]);
  });

  it('is not freed by dropping the table that its scope followed', () => {
    const before = apply(steward, [scoped('rows', 'bare', 'system_row_filter', ROWS)]);
    expect(missing(before, [drop(BARE)])).toEqual([]);
    expect(missingInTurn(before, [[rename(BARE, 'lake.fin.x')], [drop('lake.fin.x')]])).toEqual([
      'MANAGE_GRANTS TABLE lake.fin.x',
    ]);
    expect(missing(before, [rename(BARE, 'lake.fin.x'), drop('lake.fin.x')])).toContain(
      'MANAGE_GRANTS SCHEMA lake.fin',
    );
  });

  it('can be taken by something that is restricted as much', () => {
    const again = table(ORDERS, [{ name: 'id' }, { name: 'mail', tags: ['pii'] }]);
    expect(missingInTurn(steward, [[rename(ORDERS, 'lake.fin.x')], [again]])).toEqual([]);
    expect(missing(steward, [rename(ORDERS, 'lake.fin.x'), again])).toEqual([]);
    const hushed = table('lake.fin.hushed', undefined, { tags: ['secret'] });
    expect(missing(steward, [rename('lake.fin.hushed', 'lake.fin.x'), hushed])).toEqual([]);
    expect(missing(steward, [rename(GOLD, 'lake.barred.gold'), table(GOLD)])).toEqual([]);
  });
});

describe("a name in a central filter's text", () => {
  const owner = granting([`MANAGE_GRANTS TABLE ${SALES}`], steward);
  const away = [rename(`${SALES}.region`, `${SALES}.area`)];
  it.each([
    ['a swap', swap(`${SALES}.region`, `${SALES}.note`).map((change) => [change])],
    ['a rename in another letter case', [[rename(`${SALES}.note`, `${SALES}.Region`)]]],
    ['a rename after a drop', [[drop(`${SALES}.region`)], [rename(`${SALES}.note`, `${SALES}.region`)]]],
    [
      'a new column after a rename',
      [away, [edit(SALES, { columns: ['id', 'area', 'note', 'region'].map((name) => ({ name })) })]],
    ],
  ])('cannot be given to another column by %s', (_title, writes) => {
    expect(missing(owner, writes.flat())).toEqual(['MANAGE_GRANTS SCHEMA lake.fin']);
    expect(missingInTurn(owner, writes)).toEqual(['MANAGE_GRANTS SCHEMA lake.fin']);
  });
});
