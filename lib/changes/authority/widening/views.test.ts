import { describe, expect, it } from 'vitest';
import { granting, textOf, verdict, world } from '../../../../test/delegated-world';
import { apply } from '../../apply';

const rename = (name, to) => ({ op: 'object.rename', name, to });
const tag = (object, name) => ({ op: 'tag.assign', object, tag: name, values: [] });
const drop = (name) => ({ op: 'object.delete', name });
const edit = (name, value) => ({ op: 'object.update', name, value });
const create = (type, fullName, more = {}) => ({
  op: 'object.create',
  value: { type, fullName, columns: [{ name: 'id' }, { name: 'region' }], ...more },
});
const reading = (...objects) => ({ reads: objects.map((object) => (object.object ? object : { object })) });
const view = (name, sources, more) => create('VIEW', `lake.fin.${name}`, { ...reading(...sources), ...more });
const reviewing = (policy, source) => ({ reviewed: [{ policy, source }] });

const [ORDERS, BARE, SALES] = ['orders', 'bare', 'sales'].map((name) => `lake.fin.${name}`);
const [MASKED, OUTER, FILTERED, CLEAR, PASSED] = ['masked', 'outer', 'filtered', 'clear', 'passed'].map(
  (name) => `lake.fin.${name}`,
);
const SEALED = 'lake.sealed.t';

const furnished = apply(world, [
  create('TABLE', SALES, { tags: ['eu'] }),
  { op: 'object.create', value: { type: 'SCHEMA', fullName: 'lake.sealed', tags: ['embargo'] } },
  create('TABLE', SEALED),
  view('masked', [ORDERS]),
  view('outer', [MASKED]),
  view('filtered', [SALES]),
  view('clear', [BARE, { object: ORDERS, columns: ['id'] }]),
  view('denied', [SEALED]),
  view('waiting', ['lake.sealed.soon']),
  view('passed', [{ object: ORDERS, columns: ['mail'] }], {
    ...reviewing('mask_pii', ORDERS),
    definitionHash: 'postgresql:1',
  }),
]);
const steward = granting(['EDIT_STRUCTURE', 'EDIT_TAGS', 'EDIT_OWNERS', 'APPLY_TAG'], furnished);
const missing = (state, changes) => verdict(state, changes).missing.map(textOf);

it.each([
  ['reads', reading(BARE)],
  ['definitionHash', { definitionHash: 'postgresql:1' }],
  ['engineId', { engineId: '7' }],
  ["a column's engineId", { columns: [{ name: 'id', engineId: '1' }, { name: 'region' }] }],
])('changing %s takes EDIT_STRUCTURE and no more', (_title, value) => {
  const need = `EDIT_STRUCTURE VIEW ${CLEAR}`;
  expect(missing(granting(['EDIT_METADATA'], furnished), [edit(CLEAR, value)])).toEqual([need]);
  expect(missing(granting([need], furnished), [edit(CLEAR, value)])).toEqual([]);
});

it('a review takes EDIT_STRUCTURE, even of one who manages all grants', () => {
  const changes = [edit(MASKED, reviewing('mask_pii', ORDERS))];
  expect(missing(granting(['MANAGE_GRANTS'], furnished), changes)).toEqual([`EDIT_STRUCTURE VIEW ${MASKED}`]);
});

describe.each([
  ['a view loses its sources', [edit(MASKED, { reads: null })], '', 'mask_pii'],
  ['it reads fewer columns', [edit(MASKED, reading({ object: ORDERS, columns: ['id'] }))], '', 'mask_pii'],
  ['it stops reading the view in between', [edit(OUTER, reading(BARE))], '', 'mask_pii'],
  ['it is reviewed', [edit(MASKED, reviewing('mask_pii', `${ORDERS}.mail`))], '', 'mask_pii'],
  [
    'it is reviewed before the restriction applies',
    [edit(CLEAR, reviewing('no_embargo', BARE))],
    'CATALOG lake',
    'no_embargo',
  ],
  ['it is born reviewed', [view('new', [SALES], reviewing('eu_rows', SALES))], 'SCHEMA lake.fin', 'eu_rows'],
  ['it stays reviewed with another definition', [edit(PASSED, { definitionHash: 'dbt:1' })], '', 'mask_pii'],
  ['it stays reviewed and reads more', [edit(PASSED, reading(ORDERS))], '', 'mask_pii'],
  [
    'an import may take its source away',
    [edit(MASKED, { origins: [{ source: 'dbt', reads: [ORDERS] }] })],
    '',
    'mask_pii',
  ],
  ['it stays reviewed and gets a column', [edit(PASSED, { columns: [{ name: 'id' }, { name: 'x' }] })], '', 'mask_pii'],
  ['it is dropped', [drop(OUTER)], '', 'mask_pii'],
  ['it is made again without its sources', [drop(MASKED), view('masked', [])], '', 'mask_pii'],
  ['it is renamed and made again', [rename(OUTER, 'lake.fin.x'), view('outer', [])], '', 'mask_pii'],
  ['its source is dropped', [drop(SEALED)], 'CATALOG lake', 'no_embargo'],
  [
    'it stops reading a source that is yet to be made',
    [edit('lake.fin.waiting', { reads: null })],
    'CATALOG lake',
    'no_embargo',
  ],
  ["it gets the filter's tag", [tag(FILTERED, 'eu')], 'SCHEMA lake.fin', 'eu_rows'],
  ['its schema gets that tag', [tag('lake.fin', 'eu')], 'SCHEMA lake.fin', 'eu_rows'],
  ['it is born with that tag', [view('new', [SALES], { tags: ['eu'] })], 'SCHEMA lake.fin', 'eu_rows'],
])('when %s', (_title, changes, place, policy) => {
  it("it takes MANAGE_GRANTS on the restriction's scope, though nobody may read the view yet", () => {
    const need = `MANAGE_GRANTS ${place}`.trim();
    const refused = verdict(steward, changes);
    expect(refused.missing.map(textOf)).toEqual([need]);
    expect(refused.proposable).toBe(true);
    expect(refused.refusal.join('\n')).toContain(`"${policy}"`);
    expect(missing(granting([need], steward), changes)).toEqual([]);
  });
});

describe('a steward without MANAGE_GRANTS', () => {
  it.each([
    ['create a view over restricted data', [view('new', [ORDERS, SALES])]],
    ['add a source', [edit(CLEAR, reading(BARE, ORDERS))]],
    ['take away a source that is not restricted', [edit(CLEAR, { reads: null })]],
    ['name the columns that a view reads', [edit(MASKED, reading({ object: ORDERS, columns: ['mail'] }))]],
    ['have a view read the restricted table itself', [edit(OUTER, reading(ORDERS))]],
    ['take a review away', [edit(PASSED, { reviewed: null, definitionHash: 'postgresql:2' })]],
    ['add another source to a reviewed view', [edit(PASSED, reading({ object: ORDERS, columns: ['mail'] }, BARE))]],
    ['drop a reviewed view', [drop(PASSED)]],
    ['drop one of the restricted columns of a source that is read whole', [drop(`${SEALED}.id`)]],
    [
      'rename a view, its source and a column',
      [rename(`${ORDERS}.mail`, `${ORDERS}.x`), rename(ORDERS, 'lake.fin.x'), rename(MASKED, 'lake.fin.y')],
    ],
    ['create the source that a view waits for', [create('TABLE', 'lake.sealed.soon')]],
    ['take a delegated tag off a source', [{ op: 'tag.unassign', object: BARE, tag: 'secret' }], [tag(BARE, 'secret')]],
  ])('can %s', (_title, changes, setup = []) => {
    expect(verdict(apply(steward, setup), changes).refusal).toEqual([]);
  });

  it('cannot get round a restriction that is for nobody yet, or starts later', () => {
    const content = { mask: 'HASH', subjects: { groups: ['chess'] }, validFrom: '2040-01-01' };
    const value = { name: 'later', policyType: 'system_column_mask', content, bindings: [{ tag: 'plain' }] };
    const before = apply(steward, [{ op: 'policy.create', value }, tag(`${BARE}.id`, 'plain')]);
    expect(missing(before, [edit(CLEAR, { reads: null })])).toEqual(['MANAGE_GRANTS']);
  });

  it('cannot rename a table to a name that a view has reviewed', () => {
    const ghost = 'lake.fin.ghost';
    const before = apply(steward, [edit(MASKED, { ...reading(ORDERS, ghost), ...reviewing('mask_pii', ghost) })]);
    expect(missing(before, [rename(ORDERS, ghost)])).toEqual(['MANAGE_GRANTS']);
  });

  it("cannot carry a view's missing source off by renaming a table through its name", () => {
    const passing = [rename('lake.fin.held', 'lake.sealed.soon'), rename('lake.sealed.soon', 'lake.hr.x')];
    expect(missing(steward, passing.slice(0, 1))).toEqual(['MANAGE_GRANTS CATALOG lake']);
    expect(missing(steward, [passing[0], tag(BARE, 'plain'), passing[1]])).toEqual(['MANAGE_GRANTS CATALOG lake']);
  });

  it('cannot move a view to where the filter stands on it', () => {
    const before = apply(steward, [
      {
        op: 'policy.update',
        name: 'eu_rows',
        value: { content: { filter: "region = 'EU'", subjects: { everyone: true } } },
      },
      { op: 'object.create', value: { type: 'SCHEMA', fullName: 'lake.eu', tags: ['eu'] } },
    ]);
    expect(missing(before, [rename(FILTERED, 'lake.eu.v')])).toEqual(['MANAGE_GRANTS']);
  });
});

describe('one who manages grants in one schema', () => {
  const local = granting(['MANAGE_GRANTS SCHEMA lake.fin', 'CREATE_POLICY'], steward);

  it('cannot review a source that the scope does not take in yet', () => {
    expect(missing(local, [edit(CLEAR, reviewing('eu_rows', SEALED))])).toEqual([`MANAGE_GRANTS TABLE ${SEALED}`]);
  });

  it('cannot open a view elsewhere by lifting their own filter, now or on a later date', () => {
    const content = { action: 'SELECT_VIEW', role: 'analyst', validFrom: '2040-01-01' };
    const value = { name: 'later', policyType: 'access_control', content, bindings: [{ tag: 'plain' }] };
    const closed = apply(local, [create('VIEW', 'lake.hr.v', reading(FILTERED))]);
    const lifting = [{ op: 'policy.delete', name: 'eu_rows' }];
    expect(missing(apply(closed, [{ op: 'metalake.update', value: { owners: [{ user: 'bob' }] } }]), lifting)).toEqual([
      'MANAGE_GRANTS VIEW lake.hr.v',
    ]);
    const exempt = { filter: "region = 'EU'", role: 'analyst', scope: { catalog: 'lake', schema: 'fin' } };
    const unread = apply(closed, [{ op: 'policy.update', name: 'eu_rows', value: { content: exempt } }]);
    expect(missing(unread, lifting)).toEqual([]);
    const due = apply(unread, [{ op: 'policy.create', value }, tag('lake.hr.v', 'plain')]);
    expect(missing(due, lifting)).toEqual(['MANAGE_GRANTS VIEW lake.hr.v']);
  });
});
