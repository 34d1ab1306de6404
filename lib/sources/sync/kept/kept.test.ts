import { describe, expect, it } from 'vitest';
import { dbt, imported, importing, members, placesOf, readable, restriction } from '../../../../test/importing';
import { said, seenBy, sheet, tagsOn, thingIn } from '../../../../test/importing';
import { dice } from '../../../../test/random-world';
import { apply } from '../../../changes';
import { describeGroup } from '../../../model/describe';

const T = 'c.s.t';
const TABLE = { type: 'TABLE', fullName: T, columns: [{ name: 'id' }, { name: 'email' }] };
const worldWith = (policies, more = {}) => readable({ objects: [TABLE], policies, ...more });
const LIFT = { liftRestrictions: true };
const expression = (tag, ...conditions) => ({
  tag,
  selector: { type: 'EXPRESSION', expression: { operator: 'ALL_OF', conditions } },
});
const usersOf = (state, group) => describeGroup(state, state.groups.byName.get(group)).users;

describe('a tag that a source no longer gives', () => {
  it('stays if a mask needs it, is listed each time, and goes on request, while the rest goes at once', async () => {
    const full = sheet({ [`${T}.email`]: { tags: ['pii', 'open'] }, [T]: { tags: ['zone'], owners: ['ann'] } });
    const first = imported(importing(await worldWith([restriction('m', 'HASH', 'pii')]), full), sheet());
    expect(thingIn(first.state, T)).toMatchObject({ tags: [], owners: [], columns: [{}, { tags: ['pii'] }] });
    expect(first.counts.assignments.removed).toBe(2);
    const again = imported(first.state, sheet());
    expect([again.changes, said(again), said(first)]).toEqual([
      [],
      ['kept | c.s.t.email | The tag "pii" is no longer given. Removing it would lift the mask "m".'],
      said(again),
    ]);
    const lifted = imported(first.state, sheet(), LIFT);
    expect([seenBy(lifted.state, 'ann', T), lifted.notes]).toEqual(['all', []]);
  });

  const level = (operator, value) => ({ attribute: 'effectiveTags.level.values', operator, value });
  it.each([
    [level('NOT_CONTAINS', 'high'), [], ['level=high']],
    [level('NOT_CONTAINS', 'high'), ['level=low'], ['level=high', 'level=low']],
    [{ attribute: 'effectiveTags.level', operator: 'NOT_EXISTS' }, [], ['level=high', 'level=x']],
    [level('CONTAINS', 'low'), [], ['level=high', 'level=x']],
  ])('stays if an allow would then match by %o, when the source gives %o', async (condition, tags, kept) => {
    const allow = restriction('a', 'DENY', expression('system_all', condition), { effect: 'ALLOW' });
    const world = await worldWith([allow], {
      roles: [{ name: 'visitor', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
      users: [{ name: 'bob', roles: ['visitor'] }],
    });
    const above = condition.operator === 'CONTAINS' ? { 'c.s': { tags: ['level=low'] } } : {};
    const state = importing(world, sheet({ ...above, [T]: { tags: ['level=high', 'level=x'] } }));
    const result = imported(state, sheet({ ...above, [T]: { tags } }));
    expect([seenBy(result.state, 'bob', T), tagsOn(result.state, T).toSorted()]).toEqual(['NO_ALLOW', kept]);
    expect(said(result).join()).toContain('an exception to the allow "a"');
    expect(seenBy(imported(state, sheet({ ...above, [T]: { tags } }), LIFT).state, 'bob', T)).toBe('all');
  });

  it.each([
    ['on a table', restriction('r', 'id > 1', 'zone'), T, ['zone'], [], ['zone']],
    ['on a schema', restriction('r', 'DENY', 'zone'), 'c.s', ['zone'], [], ['zone']],
    [
      'on an empty schema',
      restriction('r', 'DENY', { tag: 'zone', selector: { type: 'OBJECT_TYPE', value: 'TABLE' } }),
      'c.empty',
      ['zone'],
      [],
      ['zone'],
    ],
    [
      'whose value changes',
      restriction('r', 'HASH', 'level=high'),
      `${T}.email`,
      ['level=high', 'level=x'],
      ['level=low'],
      ['level=high', 'level=low'],
    ],
    [
      'whose value no restriction looks at',
      restriction('r', 'HASH', 'level'),
      `${T}.email`,
      ['level=high'],
      ['level=low'],
      ['level=low'],
    ],
    [
      'that an expression names',
      restriction('r', 'HASH', expression('system_all', level('CONTAINS', 'high'))),
      T,
      ['level=high', 'open'],
      [],
      ['level=high'],
    ],
    [
      'whose new value exempts',
      restriction('r', 'HASH', expression('level', level('NOT_CONTAINS', 'low'))),
      T,
      ['level=high'],
      ['level=low'],
      ['level=high'],
    ],
    [
      'of a restriction that starts later',
      restriction('r', 'HASH', 'pii', { validFrom: '2999-01-01' }),
      T,
      ['pii'],
      [],
      ['pii'],
    ],
    [
      'of a restriction that has expired',
      restriction('r', 'HASH', 'pii', { validUntil: '2001-01-01' }),
      T,
      ['pii'],
      [],
      [],
    ],
    ['outside the scope', restriction('r', 'HASH', 'pii', { scope: { catalog: 'other' } }), T, ['pii'], [], []],
  ])('%s', async (_, policy, place, was, is, left) => {
    const state = importing(await worldWith([policy]), sheet({ [place]: { tags: was } }));
    const next = sheet({ [place]: { tags: is } });
    const after = importing(state, next);
    expect([tagsOn(after, place), imported(after, next).changes]).toEqual([left, []]);
    expect(tagsOn(imported(after, next, LIFT).state, place)).toEqual(is);
  });

  it('stays if without it another policy would set the restriction aside', async () => {
    const policies = [
      restriction('m', 'NULLIFY', 'system_all'),
      restriction('mild', 'HASH', 'level=low', { supersedes: ['m'] }),
    ];
    const outer = { 'c.s': { tags: ['level=low'] } };
    const state = importing(
      await worldWith(policies),
      sheet({ ...outer, [T]: { tags: ['level=high'] } }),
      sheet(outer),
    );
    expect(tagsOn(state, T)).toEqual(['level=high']);
  });

  it('goes where the restriction holds without it, and stays if it is locked or delegated', async () => {
    const on = (place) => sheet({ [place]: { tags: ['pii'] } });
    const mask = [restriction('m', 'HASH', 'pii')];
    expect(tagsOn(importing(await worldWith(mask), on(`${T}.email`), on(T)), `${T}.email`)).toEqual([]);
    const state = await worldWith(mask, { tags: [{ name: 'pii', locked: true, delegated: true }] });
    expect(seenBy(importing(state, on(T), on(`${T}.email`)), 'ann', T)).toBe('email, id');
  });

  it.each([1, 2, 3])('never uncovers anything, whatever is cut off (seed %i)', async (seed) => {
    const random = dice(seed);
    let state = await worldWith([
      restriction('a', 'HASH', 'pii'),
      restriction('b', 'id > 1', 'level=1'),
      restriction('c', 'HASH', expression('zone', level('CONTAINS', '2'))),
    ]);
    const texts = ['pii', 'pii=a', 'level=1', 'level=2', 'zone', 'open'];
    let kept = 0;
    for (let round = 0; round < 30; round++) {
      const places = ['c', 'c.s', T, `${T}.id`, `${T}.email`].filter(() => random.chance(0.5));
      const input = sheet(
        Object.fromEntries(places.map((at) => [at, { tags: texts.filter(() => random.chance(0.2)) }])),
      );
      const result = imported(state, input);
      const covered = seenBy(state, 'ann', T)
        .split(', ')
        .filter((part) => part !== 'all');
      expect(seenBy(result.state, 'ann', T).split(', ')).toEqual(expect.arrayContaining(covered));
      expect(imported(result.state, input).changes).toEqual([]);
      kept += placesOf(result, 'kept').length;
      state = imported(result.state, input, { liftRestrictions: random.chance(0.6) }).state;
    }
    expect(kept).toBeGreaterThan(10);
  });
});

describe('people whom a source no longer lists', () => {
  const tagged = { objects: [{ ...TABLE, columns: [{ name: 'email', tags: ['pii'] }] }] };
  const maskFor = (subjects) => [restriction('m', 'HASH', 'pii', { subjects })];

  it('stay in a group that is restricted, at any depth, and leave the others', async () => {
    const groups = [{ name: 'outside', groups: ['temps'] }, { name: 'temps' }];
    const world = await worldWith(maskFor({ groups: ['outside'] }), { ...tagged, groups });
    const state = importing(world, sheet({}, members({ temps: ['ann'], chess: ['ann'] })));
    const result = imported(state, sheet());
    expect([seenBy(result.state, 'ann', T), usersOf(result.state, 'chess'), said(result)]).toEqual([
      'email',
      [],
      ['kept | group "temps" | The member "ann" is no longer given. Removing it would lift the mask "m".'],
    ]);
    expect(seenBy(imported(result.state, sheet(), LIFT).state, 'ann', T)).toBe('all');
  });

  it('stay in a group that an allow leaves out', async () => {
    const content = { action: 'MODIFY_TABLE', subjects: { everyone: true }, except: { groups: ['temps'] } };
    const policies = [{ name: 'a', policyType: 'system_access_control', content, bindings: [{ tag: 'system_all' }] }];
    const world = await worldWith(policies, { groups: [{ name: 'temps' }] });
    expect(usersOf(importing(world, sheet({}, members({ temps: ['ann'] })), sheet()), 'temps')).toEqual(['ann']);
  });

  it('keep a role that carries a deny', async () => {
    const roles = [{ name: 'barred', grants: [{ type: 'TABLE', fullName: T, deny: ['SELECT_TABLE'] }] }];
    const giving = sheet({}, (inventory) => inventory.user('ann', '').roles.push({ name: 'barred', place: '' }));
    expect(seenBy(importing(await worldWith([], { roles }), giving, sheet()), 'ann', T)).toBe('DENIED');
  });

  it('leave a group that gives the access which it limits, unless they have that access otherwise', async () => {
    const groups = [{ name: 'analysts', roles: ['reader'] }];
    const world = await worldWith(maskFor({ groups: ['analysts'] }), { ...tagged, groups });
    const state = importing(world, sheet({}, members({ analysts: ['ann', 'leaver'] })), sheet());
    expect([seenBy(state, 'ann', T), seenBy(state, 'leaver', T)]).toEqual(['email', 'NO_TRAVERSAL']);
  });

  it('stay under a restriction that keeps a view from them', async () => {
    const view = { type: 'VIEW', fullName: 'c.s.v', reads: [{ object: T }] };
    const world = await worldWith(maskFor({ groups: ['analysts'] }), {
      objects: [...tagged.objects, view],
      groups: [{ name: 'analysts', roles: ['reader'] }],
      users: [{ name: 'bob', roles: ['viewer'] }],
      roles: [{ name: 'viewer', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_VIEW'] }] }],
    });
    const state = importing(world, sheet({}, members({ analysts: ['bob'] })), sheet());
    expect(seenBy(state, 'bob', 'c.s.v')).toBe('RESTRICTED_SOURCE');
  });

  it("stay under a deny of a schema's tables that keeps a view of the same schema from them", async () => {
    const schema = { type: 'SCHEMA', fullName: 'c.s', tags: ['zone'] };
    const world = await worldWith([restriction('no', 'DENY', 'zone', { subjects: { groups: ['analysts'] } })], {
      objects: [schema, TABLE, { type: 'VIEW', fullName: 'c.s.v', reads: [{ object: T }] }],
      groups: [{ name: 'analysts', roles: ['reader'] }],
      users: [{ name: 'bob', roles: ['viewer'] }],
      roles: [{ name: 'viewer', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_VIEW'] }] }],
    });
    const member = importing(world, sheet({}, members({ analysts: ['bob'] })));
    expect(seenBy(member, 'bob', 'c.s.v')).toBe('RESTRICTED_SOURCE');
    expect(seenBy(importing(member, sheet()), 'bob', 'c.s.v')).toBe('RESTRICTED_SOURCE');
  });

  it('stay owners, and objects in their collections, where a restriction names those', async () => {
    const owners = [{ of: 'SELF', types: ['VENDOR'] }, { of: 'DOMAIN' }];
    const collections = [{ name: 'hr', type: 'DOMAIN', owners: [{ user: 'ann', type: 'HEAD' }] }];
    const world = await worldWith(maskFor({ owners }), { ...tagged, collections });
    const owned = importing(world, sheet({ [T]: { owners: ['ann:VENDOR', 'ann:OTHER'] } }), sheet());
    expect(thingIn(owned, T).owners).toEqual([{ user: 'ann', type: 'VENDOR' }]);
    expect(thingIn(importing(world, sheet({ [T]: { in: ['hr', 'misc'] } }), sheet()), T).in).toEqual(['hr']);
  });

  it.each([
    ['an owner', { owners: ['bob:VENDOR'] }],
    ['a place in a collection', { in: ['hr'] }],
  ])('%s stays if an allow excepts someone by it', async (_, given) => {
    const except = { owners: [{ of: 'SELF', types: ['VENDOR'] }, { of: 'DOMAIN' }] };
    const world = await worldWith([restriction('a', 'DENY', 'system_all', { effect: 'ALLOW', except })], {
      collections: [{ name: 'hr', type: 'DOMAIN', owners: [{ user: 'bob', type: 'HEAD' }] }],
      roles: [{ name: 'visitor', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
      users: [{ name: 'bob', roles: ['visitor'] }],
    });
    const state = importing(world, sheet({ [T]: given }));
    const result = imported(state, sheet());
    expect([seenBy(result.state, 'bob', T), said(result)]).toEqual([
      'NO_ALLOW',
      [expect.stringContaining('an exception to the allow "a"')],
    ]);
    expect(seenBy(imported(state, sheet(), LIFT).state, 'bob', T)).toBe('all');
  });
});

describe("a source's deny", () => {
  const giving = (...users) =>
    dbt({}, ({ policies }) =>
      policies.push({ place: 'here', definition: restriction('no', 'DENY', 'system_all', { subjects: { users } }) }),
    );

  it('grows with its source, but shrinks or goes only on request', async () => {
    const state = importing(await worldWith([]), giving('bob'), giving('ann', 'bob'));
    for (const input of [giving('bob'), dbt()]) {
      const result = imported(state, input);
      expect([seenBy(result.state, 'ann', T), placesOf(result, 'kept')]).toEqual(['DENIED', ['policy "no"']]);
      expect(seenBy(imported(state, input, LIFT).state, 'ann', T)).toBe('all');
    }
  });
});

describe('what has gone', () => {
  const things = { 'w.a.t': { hasAllColumns: true }, 'w.a.t.id': {} };
  const full = { ...things, 'w.a.t.email': { tags: ['pii'] }, 'w.b.u.email': { tags: ['pii'] }, 'w.b.plain': {} };
  const start = async (source = dbt) => importing(await worldWith([restriction('m', 'HASH', 'pii')]), source(full));
  const left = ({ state }) => ['w.a.t.email', 'w.b.u', 'w.b.plain'].filter((name) => thingIn(state, name));

  it('is not dropped with its restricting tags unless something remembers them', async () => {
    const state = await start();
    const kept = imported(state, dbt(things), { dropMissing: true });
    expect([left(kept), seenBy(kept.state, 'ann', 'w.b.u')]).toEqual([['w.a.t.email', 'w.b.u'], 'email']);
    expect(left(imported(kept.state, dbt(things), { dropMissing: true, ...LIFT }))).toEqual([]);
    expect(left(imported(state, dbt(things), { dropMissing: true, dropped: [] }))).toEqual([]);
  });

  it('is not dropped with them on the word of a sheet', async () => {
    expect(left(imported(await start(sheet), sheet(), { dropMissing: true, dropped: [] }))).toEqual([
      'w.a.t.email',
      'w.b.u',
    ]);
  });

  it('is not dropped with a denying grant, or from under a view', async () => {
    const state = apply(await start(), [
      {
        op: 'grant.add',
        role: 'reader',
        type: 'TABLE',
        fullName: 'w.b.plain',
        effect: 'DENY',
        privileges: ['SELECT_TABLE'],
      },
      { op: 'object.create', value: { type: 'VIEW', fullName: 'c.s.v', reads: [{ object: 'w.b.u' }] } },
    ]);
    expect(left(imported(state, dbt(things), { dropMissing: true, dropped: [] }))).toEqual(['w.b.u', 'w.b.plain']);
  });
});
