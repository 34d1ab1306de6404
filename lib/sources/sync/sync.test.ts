import { describe, expect, it } from 'vitest';
import { dbt, imported, importing, inventoryOf, members, said, sheet, tagsOn, thingIn } from '../../../test/importing';
import { stateOf } from '../../../test/load';
import { apply } from '../../changes';
import { describeGroup, describePolicy } from '../../model/describe';
import { exportBundle } from '../../model/export';

const T = 'c.s.t';
const world = await stateOf(`
version: 1
metalake: m
users: [{ name: ann }, { name: bob }, { name: away, enabled: false }, { name: admin }]
groups: [{ name: finance, users: [ann] }, { name: sso, synced: true }]
tags: [{ name: pii }, { name: gold, allowedValues: [] }, { name: level, allowedValues: [low, high] }, { name: zone, locked: true }]
collections: [{ name: sales, type: DATA_PRODUCT }]
objects:
  - { type: TABLE, fullName: c.s.t, columns: [{ name: id }, { name: email }] }
  - { type: TOPIC, fullName: c.s.events }
`);
const assign = (state, object, tag, values = [], more = {}) =>
  apply(state, [{ op: 'tag.assign', object, tag, values, ...more }]);
const usersOf = (state, group) => describeGroup(state, state.groups.byName.get(group)).users;

describe('importing a source again', () => {
  const full = () =>
    dbt({
      [T]: { tags: ['gold', 'pii=a'], owners: ['bob'], in: ['money'], comment: 'Orders' },
      [`${T}.email`]: { tags: ['pii'] },
    });

  it('changes nothing if it is the same, also by way of an exported bundle', async () => {
    const { state, counts } = imported(world, full());
    expect(counts.assignments).toEqual({ read: 3, added: 3, removed: 0 });
    expect(imported(state, full()).changes).toEqual([]);
    expect(imported(await stateOf(exportBundle(state)), full()).changes).toEqual([]);
  });

  it.each([
    ['is still there', { [T]: {} }],
    ['is not', {}],
  ])('removes its last tag, owner, collection and description from an object that %s', (_, things) => {
    const { state, counts } = imported(importing(world, full()), dbt(things));
    expect(thingIn(state, T)).toMatchObject({
      tags: [],
      owners: [],
      in: [],
      columns: [{ name: 'id' }, { name: 'email' }],
    });
    expect([thingIn(state, T).comment, tagsOn(state, `${T}.email`)]).toEqual([undefined, []]);
    expect([counts.assignments.removed, counts.owners.removed, counts.placements.removed]).toEqual([3, 1, 1]);
  });

  it('leaves each value that a person or another source gave', () => {
    let state = importing(
      assign(world, T, 'pii', ['mine', 'both']),
      sheet({ [T]: { tags: ['pii=theirs', 'pii=shared'] } }),
    );
    state = importing(state, dbt({ [T]: { tags: ['pii=both', 'pii=shared', 'pii=only'] } }), dbt());
    expect(tagsOn(state, T)).toEqual(['pii=both', 'pii=mine', 'pii=shared', 'pii=theirs']);
    expect(tagsOn(importing(state, sheet()), T)).toEqual(['pii=both', 'pii=mine']);
  });

  it('leaves the bare tag that was there before it gave a value', () => {
    const valued = dbt({ [T]: { tags: ['pii=a'] } });
    for (const bare of [assign(world, T, 'pii'), importing(world, sheet({ [T]: { tags: ['pii'] } }))]) {
      expect(tagsOn(importing(bare, valued), T)).toEqual(['pii=a']);
      expect(tagsOn(importing(bare, valued, dbt()), T)).toEqual(['pii']);
    }
  });

  it('leaves what a person gave after it, but not what they only carried over', () => {
    let state = assign(importing(world, full()), T, 'gold');
    state = assign(state, T, 'pii', ['a', 'b'], { given: ['b'] });
    state = apply(state, [
      { op: 'object.update', name: T, value: {}, given: { owners: [{ user: 'bob', type: 'DATA_STEWARD' }] } },
    ]);
    expect(thingIn(importing(state, dbt()), T)).toMatchObject({
      tags: ['gold', 'pii=b'],
      owners: [{ user: 'bob' }],
      in: [],
    });
  });

  it("rewrites its own description, and leaves a person's with a note", () => {
    const state = importing(world, dbt({ [T]: { comment: 'One' } }), dbt({ [T]: { comment: 'Two' } }));
    expect(thingIn(state, T).comment).toBe('Two');
    const result = imported(
      apply(state, [{ op: 'object.update', name: T, value: { comment: 'Mine' } }]),
      dbt({ [T]: { comment: 'Two' } }),
    );
    expect(thingIn(result.state, T).comment).toBe('Mine');
    expect(said(result)).toEqual([expect.stringMatching(/^skipped .*"Two" is left out/)]);
  });

  it('takes out of a group whom it put in, and nobody else', () => {
    const state = importing(world, sheet({}, members({ finance: ['ann', 'bob', 'cy', 'di'] })));
    const kept = apply(state, [{ op: 'group.addMember', group: 'finance', kind: 'user', name: 'di' }]);
    const after = importing(kept, sheet());
    expect([usersOf(after, 'finance'), after.users.byName.has('cy')]).toEqual([['ann', 'di'], true]);
  });

  it('lists a user whom it made and no longer has, each time, until they are disabled', async () => {
    const staff = (...names) => sheet({}, (inventory) => names.forEach((name) => inventory.user(name, name)));
    const state = await stateOf(exportBundle(importing(world, staff('ann', 'cy', 'di'), staff('di'))));
    const again = imported(state, staff('di'));
    expect([again.changes, said(again)]).toEqual([[], [expect.stringMatching(/^warning .*"cy" has gone/)]]);
    const disabled = apply(state, [{ op: 'user.update', name: 'cy', value: { enabled: false } }]);
    for (const result of [imported(disabled, staff('di')), imported(state, staff('cy', 'di')), imported(state, dbt())])
      expect(said(result)).toEqual([]);
  });

  it('removes nothing where the input is partial, silent or unread', () => {
    const state = importing(world, dbt({ [T]: { tags: ['gold'] } }, members({ finance: ['bob'] })));
    expect(
      imported(
        state,
        dbt({}, (inventory) => (inventory.isPartial = true)),
      ).changes,
    ).toEqual([]);
    const silent = (inventory) => inventory.silentOn.add('objects');
    const unread = (inventory) => inventory.unread.push({ catalog: 'c', schemas: [] });
    for (const result of [silent, unread].map((limit) => imported(state, dbt({}, limit))))
      expect([tagsOn(result.state, T), usersOf(result.state, 'finance'), result.gone]).toEqual([['gold'], ['ann'], []]);
  });

  it('removes nothing if one of the files under its name cannot be read in full', () => {
    const options = { source: 'all' };
    const { state } = imported(world, [dbt({ [T]: { tags: ['pii'] } }), sheet()], options);
    const broken = dbt({}, (inventory) => (inventory.isPartial = true));
    expect(imported(state, [broken, sheet()], options).changes).toEqual([]);
  });

  it('keeps the files of one import apart, unless they are given one name', () => {
    const both = () => [sheet({ [T]: { tags: ['gold'] } }), dbt({ [T]: { tags: ['pii'] } })];
    expect(tagsOn(importing(imported(world, both()).state, sheet()), T)).toEqual(['pii']);
    const { state, sources } = imported(world, both(), { source: 'all' });
    expect([sources, tagsOn(imported(state, sheet(), { source: 'all' }).state, T)]).toEqual([['all'], []]);
  });
});

describe('what has gone from its source', () => {
  const listing = (names, more = {}) =>
    dbt({ ...Object.fromEntries(names.map((name) => [name, {}])), 'w.a.kept': { hasAllColumns: true }, ...more });
  const state = importing(world, listing(['w.a.kept.x', 'w.a.kept.y', 'w.a.old', 'w.b.one.z']));
  const now = listing(['w.a.kept.x']);

  it('is listed each time, outermost only, and dropped only on request', () => {
    const gone = [
      { fullName: 'w.a.kept.y', type: 'COLUMN' },
      { fullName: 'w.a.old', type: 'TABLE' },
      { fullName: 'w.b', type: 'SCHEMA' },
    ];
    expect(imported(state, now)).toMatchObject({ gone, changes: [] });
    const dropped = imported(state, now, { dropMissing: true });
    expect(gone.map(({ fullName }) => thingIn(dropped.state, fullName))).toEqual([undefined, undefined, undefined]);
    expect([dropped.counts.objects.removed, dropped.counts.columns.removed]).toEqual([3, 2]);
    expect(imported(dropped.state, now)).toMatchObject({ gone: [], changes: [] });
  });

  it('stays while a person or another source has a part in it', () => {
    const made = apply(state, [{ op: 'object.create', value: { type: 'TABLE', fullName: 'w.b.mine' } }]);
    const result = imported(importing(made, sheet({ 'w.a.old': { tags: ['gold'] } })), now, { dropMissing: true });
    expect(result.gone.slice(1)).toEqual([
      { fullName: 'w.a.old', type: 'TABLE', keptBecause: '"sheet" also gives a part of it' },
      { fullName: 'w.b', type: 'SCHEMA', keptBecause: 'a person made "w.b.mine"' },
      { fullName: 'w.b.one', type: 'TABLE' },
    ]);
    expect(['w.a.old', 'w.b.mine', 'w.b.one'].map((name) => !!thingIn(result.state, name))).toEqual([
      true,
      true,
      false,
    ]);
  });

  it('is dropped by the last of two sources to lose it', () => {
    const other = (things) => inventoryOf('postgresql', 'pg', things);
    const first = imported(importing(state, other({ 'w.a.old': {} })), now, { dropMissing: true }).state;
    expect(thingIn(first, 'w.a.old')).toBeDefined();
    expect(thingIn(imported(first, other({ 'w.a': {} }), { dropMissing: true }).state, 'w.a.old')).toBeUndefined();
  });

  it("takes a person's tags along with a warning, but not on the word of a sheet", () => {
    const warned = imported(assign(state, 'w.a.old', 'gold'), now, { dropMissing: true });
    expect(said(warned)).toEqual(['warning | w.a.old | Dropping "w.a.old" takes along what people put on it.']);
    const tagged = assign(importing(world, sheet({ 'c.s.new': {} })), 'c.s.new', 'gold');
    expect(imported(tagged, sheet(), { dropMissing: true })).toMatchObject({
      changes: [],
      gone: [{ fullName: 'c.s.new', keptBecause: 'a person gave a part of it' }],
    });
  });

  it('is not a column that a partial list leaves out, nor an object that a sheet only tagged', () => {
    expect(imported(state, listing(['w.a.old', 'w.b.one'], { 'w.a.kept': {} })).gone).toEqual([]);
    expect(imported(importing(world, sheet({ [`${T}.email`]: { tags: ['pii'] } })), sheet()).gone).toEqual([]);
  });
});

describe('names that differ only in letter case', () => {
  it('are taken for the known ones, each with one note', () => {
    const things = {
      'C.S.T': { tags: ['GOLD', 'Level=HIGH'], owners: ['ANN:data_steward'] },
      'C.S.T.EMAIL': { tags: ['PII'] },
      'C.S.T.ID': { tags: ['PII'] },
    };
    const input = sheet(things, members({ Finance: ['Bob'] }));
    const result = imported(world, input);
    expect(thingIn(result.state, T)).toMatchObject({
      tags: ['gold', 'level=high'],
      owners: [{ user: 'ann', type: 'DATA_STEWARD' }],
      columns: [
        { name: 'id', tags: ['pii'] },
        { name: 'email', tags: ['pii'] },
      ],
    });
    expect(usersOf(result.state, 'finance')).toEqual(['ann', 'bob']);
    expect(result.changes.filter(({ op }) => op.endsWith('.create'))).toEqual([]);
    expect(result.notes.map(({ kind }) => kind)).toEqual(Array(13).fill('matched'));
    expect(said(result)).toContain(
      'matched | C.S.T.EMAIL | "EMAIL" is taken for the column "c.s.t.email", which differs only in letter case.',
    );
    expect(imported(result.state, input).changes).toEqual([]);
  });

  it('take the value that a policy selects', () => {
    const content = { mask: 'HASH', subjects: { everyone: true } };
    const bindings = [{ tag: 'pii', selector: { type: 'TAG_VALUE', value: 'email' } }];
    const masked = apply(world, [
      { op: 'policy.create', value: { name: 'p', policyType: 'system_column_mask', content, bindings } },
    ]);
    expect(tagsOn(importing(masked, sheet({ [`${T}.email`]: { tags: ['pii=Email'] } })), `${T}.email`)).toEqual([
      'pii=email',
    ]);
  });

  it('are one within an import, spelled as the source that lists the objects does', () => {
    const { state } = imported(world, [
      sheet({ 'w.s.orders.mail': { tags: ['pii'] } }),
      dbt({ 'w.S.ORDERS.MAIL': {} }),
    ]);
    expect([tagsOn(state, 'w.S.ORDERS.MAIL'), thingIn(state, 'w.s')]).toEqual([['pii'], undefined]);
  });

  const live = inventoryOf('postgresql', 'pg', { [`${T}.email`]: {}, [`${T}.EMAIL`]: {}, 'c.s.T': {} });
  const caseVariants = imported(world, live);

  it('are kept apart, with a warning, where a database has both', () => {
    expect(thingIn(caseVariants.state, T).columns.map(({ name }) => name)).toEqual(['id', 'email', 'EMAIL']);
    expect(said(caseVariants)).toContainEqual(expect.stringMatching(/^warning .*"c.s.T" is kept apart from "t"/));
    expect(imported(caseVariants.state, live).changes).toEqual([]);
  });

  it('tag every column that could be meant, and no table', () => {
    const result = imported(caseVariants.state, sheet({ [`${T}.Email`]: { tags: ['pii'] } }));
    expect([tagsOn(result.state, `${T}.email`), tagsOn(result.state, `${T}.EMAIL`)]).toEqual([['pii'], ['pii']]);
    const two = apply(
      world,
      ['c.s.ab', 'c.s.AB'].map((fullName) => ({ op: 'object.create', value: { type: 'TABLE', fullName } })),
    );
    const refused = imported(two, sheet({ 'c.s.Ab': { tags: ['gold'] } }));
    expect([refused.changes, said(refused)]).toEqual([
      [],
      [expect.stringMatching(/^skipped \| c.s.Ab .*"ab" or "AB"/)],
    ]);
  });
});

describe('what the state cannot take', () => {
  it.each([
    ['level=medium', 'has no value "medium"'],
    ['level', 'needs a value'],
    ['gold=yes', 'takes no value'],
    ['SYSTEM_ALL', 'is built in'],
    [`pii=${'x'.repeat(801)}`, 'longer than 800'],
    ['a\0b', 'NUL'],
  ])('is skipped with its place and reason, and the rest imported (%#)', (tag, reason) => {
    const result = imported(world, sheet({ [T]: { tags: [tag, 'zone'] } }));
    expect(tagsOn(result.state, T)).toEqual(['zone']);
    expect(result.notes).toEqual([{ kind: 'skipped', place: T, reason: expect.stringContaining(reason) }]);
  });

  it('does not take off the value that a slip was to replace', () => {
    const state = importing(world, sheet({ [T]: { tags: ['level=high'] } }), sheet({ [T]: { tags: ['level=hihg'] } }));
    expect(tagsOn(state, T)).toEqual(['level=high']);
  });

  it('skips a locked tag below one that stays, and lets its own move', () => {
    const refused = imported(assign(world, 'c.s', 'zone'), sheet({ [`${T}.id`]: { tags: ['zone'] } }));
    expect([refused.changes, said(refused)]).toEqual([[], [expect.stringMatching(/locked.*it is on "c.s"/)]]);
    const chain = ['c', T, `${T}.id`];
    const carriers = (state) => chain.filter((name) => tagsOn(state, name).length > 0);
    const on = (...names) => sheet(Object.fromEntries(names.map((name) => [name, { tags: ['zone'] }])));
    expect(carriers(importing(world, on(T, 'c')))).toEqual(['c']);
    for (const from of chain)
      for (const to of chain) expect(carriers(importing(world, on(from), on(to)))).toEqual([to]);
  });

  it("keeps an object's type, and gives a topic no columns", () => {
    const result = imported(world, sheet({ [T]: { type: 'VIEW' }, 'c.s.events.key': { tags: ['pii'] } }));
    expect([result.changes, said(result)]).toEqual([
      [],
      [expect.stringContaining('stays a TABLE'), expect.stringContaining('is a TOPIC')],
    ]);
  });

  it('names a collection apart from one of another type', () => {
    const input = dbt({ [T]: { in: ['sales'] } });
    const { state } = imported(world, input);
    expect([thingIn(state, T).in, imported(state, input).changes]).toEqual([['sales_DOMAIN'], []]);
  });

  it('takes odd names as any others', async () => {
    const name = '__proto__.`a.b`.`x:y`.constructor';
    const input = dbt({ [name]: { tags: ['__proto__=a b'], owners: ['<script>'] } });
    const state = await stateOf(exportBundle(importing(world, input)));
    expect([tagsOn(state, name), imported(state, input).changes]).toEqual([['__proto__=a b'], []]);
  });
});

describe('no import', () => {
  it('gives the type OWNER, in any letter case', () => {
    const { owners } = thingIn(importing(world, sheet({ [T]: { owners: ['ann:OWNER', 'bob:Owner'] } })), T);
    expect(owners.map(({ type }) => type)).toEqual(['IMPORTED_OWNER', 'IMPORTED_OWNER']);
  });

  it('enables a user, disables the administrator or fills a synced group', () => {
    const result = imported(
      world,
      sheet({}, (inventory) => {
        for (const name of ['away', 'bob', 'admin', 'new']) inventory.user(name, name).enabled = name === 'away';
        members({ sso: ['ann'] })(inventory);
      }),
    );
    expect([...result.state.users.byId.values()].filter(({ enabled }) => enabled).map(({ name }) => name)).toEqual([
      'ann',
      'admin',
    ]);
    expect([usersOf(result.state, 'sso'), result.notes.map(({ place }) => place)]).toEqual([
      [],
      ['away', 'admin', 'sso'],
    ]);
  });
});

describe("a source's policy", () => {
  const giving = (users, bindings = [{ tag: 'GOLD' }]) =>
    dbt({}, ({ policies }) => {
      const content = { actions: ['SELECT_TABLE'], subjects: { users }, scope: { catalog: 'C' } };
      policies.push({
        place: 'here',
        definition: { name: 'p', policyType: 'system_access_control', content, bindings },
      });
    });
  const policyIn = (state) => describePolicy(state, state.policies.byName.get('p'));
  const state = importing(world, giving(['ANN', 'new']));

  it('is made in our names, and goes with its source', () => {
    expect(policyIn(state)).toMatchObject({
      content: { subjects: { users: ['ann', 'new'] }, scope: { catalog: 'c' } },
      bindings: [{ tag: 'gold' }],
    });
    expect(imported(state, giving(['new', 'ann'])).changes).toEqual([]);
    expect(importing(state, dbt()).policies.byId.size).toBe(0);
  });

  it('follows its source, but stays disabled and keeps the exceptions that a person gave it', () => {
    const content = { ...policyIn(state).content, except: { users: ['bob'] } };
    const narrowed = apply(state, [{ op: 'policy.update', name: 'p', value: { enabled: false, content } }]);
    expect(policyIn(importing(narrowed, giving(['bob'])))).toMatchObject({
      enabled: false,
      content: { subjects: { users: ['bob'] }, except: { users: ['bob'] } },
    });
  });

  it("is skipped if it is faulty, or has the name of a person's", () => {
    const faulty = imported(world, giving(['ann'], [{ tag: 'level', selector: { type: 'TAG_VALUE', value: 'none' } }]));
    expect([faulty.changes, said(faulty).at(-1)]).toEqual([
      [],
      expect.stringMatching(/^skipped \| here .*no value "none"/),
    ]);
    const clash = imported(
      apply(world, [{ op: 'policy.create', value: { name: 'p', policyType: 'custom' } }]),
      giving(['ann']),
    );
    expect([clash.changes, said(clash).at(-1)]).toEqual([[], expect.stringContaining('made one of that name')]);
  });
});
