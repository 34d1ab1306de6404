import { describe, expect, it } from 'vitest';
import { imported, importing, inventoryOf, members, placesOf, readable, restriction } from '../../../../test/importing';
import { said, seenBy, sheet, tagsOn, values, valuesOn } from '../../../../test/importing';
import { apply } from '../../../changes';

const T = 'c.s.t';
const TABLE = { type: 'TABLE', fullName: T, tags: ['zone'], columns: [{ name: 'id' }, { name: 'area' }] };
const VISITOR = {
  roles: [{ name: 'visitor', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] }] }],
  users: [{ name: 'bob', roles: ['visitor'] }],
};
const worldWith = (...policies) => readable({ objects: [TABLE], policies, ...VISITOR });
const who = (name, condition) => ({ matching: [{ attributes: [{ name, ...condition }] }] });
const having = (name, value) => who(name, { values: [value] });
const allow = (content) => restriction('a', 'DENY', 'zone', { effect: 'ALLOW', ...content });
const giving = (holders, things = {}) => sheet(things, values(holders));
const kept = (result) => said(result).filter((line) => line.startsWith('kept'));

describe('a value that a source no longer gives', () => {
  const outsiders = restriction('d', 'DENY', 'zone', { subjects: having('kind', 'external') });

  it('stays if it puts its user under a restriction, while their other values go', async () => {
    const state = importing(await worldWith(outsiders), giving({ ann: ['kind=external', 'kind=x', 'desk=1'] }));
    const result = imported(state, giving({ ann: ['kind=staff'] }));
    expect(valuesOn(result.state, 'ann')).toEqual(['kind=external', 'kind=staff']);
    expect(kept(result)).toEqual([
      'kept | user "ann" | The value "external" of "kind" is no longer given. Removing it would lift the deny "d".',
    ]);
    expect(seenBy(imported(state, giving({}), { liftRestrictions: true }).state, 'ann', T)).toBe('all');
  });

  it("stays on a group, as does the membership that gives it, and in an allow's exceptions", async () => {
    const world = await worldWith(allow({ except: having('kind', 'external') }));
    const [value, member] = [values({ 'group:g': ['kind=external'] }), members({ g: ['bob'] })];
    const state = importing(
      world,
      sheet({}, (inventory) => [value(inventory), member(inventory)]),
    );
    for (const rest of [value, member]) {
      const result = imported(state, sheet({}, rest));
      expect([seenBy(result.state, 'bob', T), placesOf(result, 'kept')]).toEqual(['NO_ALLOW', ['group "g"']]);
    }
  });

  it('goes if it only shows rows, or if the user loses the table with it', async () => {
    const world = await worldWith(
      restriction('own', "has_attribute('region', area)", 'zone'),
      allow({ subjects: having('kind', 'external') }),
      restriction('m', 'HASH', 'zone', { subjects: having('kind', 'external') }),
    );
    const state = importing(world, giving({ ann: ['region=EU', 'region=US'], bob: ['kind=external'] }));
    const result = imported(state, giving({ ann: ['region=EU'] }));
    expect([valuesOn(result.state, 'ann'), seenBy(result.state, 'bob', T), kept(result)]).toEqual([
      ['region=EU'],
      'NO_ALLOW',
      [],
    ]);
  });

  it.each([
    ["NOT has_attribute('barred', area)", ['barred=a', 'barred=b', 'barred=c']],
    ["id > 0 AND NOT has_attribute('barred', 'b')", ['barred=a', 'barred=b']],
    ["NOT (id > 0 OR NOT has_attribute('barred', area))", ['barred=a']],
    ["has_attribute('barred', 'b') IS NOT TRUE", ['barred=a', 'barred=b']],
    ["has_attribute('barred', 'b') = FALSE", ['barred=a', 'barred=b']],
    ["IF(has_attribute('barred', 'b'), id > 5, TRUE)", ['barred=a', 'barred=b']],
    ["CASE WHEN has_attribute('barred', 'b') THEN TRUE ELSE id > 5 END", ['barred=a']],
  ])('stays only if it hides rows, in %s', async (filter, left) => {
    const world = await worldWith(restriction('f', filter, 'zone'));
    const state = importing(world, giving({ ann: ['barred=a', 'barred=b', 'barred=c'] }));
    expect(valuesOn(importing(state, giving({ ann: ['barred=a'] })), 'ann')).toEqual(left);
  });

  it.each([
    ["'***' ELSE value", ['kind=x']],
    ["value ELSE '***'", []],
  ])('stays only if it hides a value, in a mask that gives %s', async (results, left) => {
    const mask = { expression: `CASE WHEN has_attribute('kind', 'x') THEN ${results} END` };
    const state = importing(await worldWith(restriction('m', 'HASH', 'zone', { mask })), giving({ ann: ['kind=x'] }));
    expect(valuesOn(importing(state, giving({})), 'ann')).toEqual(left);
  });
});

describe('a filter of a dimension', () => {
  const rows = (name, tag, more = {}) =>
    restriction(name, `area = '${name}'`, tag, { dimension: 'region', subjects: having('region', name), ...more });

  it('lets a mover go to another of its dimension, and holds whoever would be under none', async () => {
    const state = importing(await worldWith(rows('EU', 'zone'), rows('US', 'zone')), giving({ ann: ['region=EU'] }));
    const moved = imported(state, giving({ ann: ['region=US'] }));
    expect([seenBy(moved.state, 'ann', T), kept(moved)]).toEqual(["area = 'US'", []]);
    expect(seenBy(importing(state, giving({})), 'ann', T)).toBe("area = 'EU'");
  });

  it.each([
    ['is of another dimension', rows('US', 'zone', { dimension: 'other' })],
    ['does not match the table', rows('US', 'pii')],
    ['ends sooner', rows('US', 'zone', { validUntil: '2999-01-01' })],
  ])('holds a mover if the other filter %s', async (_, other) => {
    const state = importing(await worldWith(rows('EU', 'zone'), other), giving({ ann: ['region=EU'] }));
    expect(valuesOn(importing(state, giving({ ann: ['region=US'] })), 'ann')).toContain('region=EU');
  });

  it('may lose its tag while another of its dimension holds the same people', async () => {
    const everyone = { subjects: { everyone: true } };
    const world = await worldWith(rows('EU', 'open', everyone), rows('US', 'level', everyone));
    const state = importing(world, sheet({ [T]: { tags: ['open', 'level'] } }));
    const one = importing(state, sheet({ [T]: { tags: ['level'] } }));
    expect([one, importing(one, sheet())].map((each) => seenBy(each, 'ann', T))).toEqual([
      "area = 'US'",
      "area = 'US'",
    ]);
  });
});

describe('a tag that is compared with a value', () => {
  const ofLevel = who('unit', { tag: 'level' });
  const people = { ann: ['unit=a'], bob: ['unit=a'] };

  it.each([
    ['ann', restriction('d', 'DENY', 'zone', { subjects: ofLevel }), 'DENIED'],
    ['bob', allow({ except: ofLevel }), 'NO_ALLOW'],
  ])('stays, and so does the value, where they restrict %s', async (user, policy, outcome) => {
    const state = importing(await worldWith(policy), giving(people, { [T]: { tags: ['level=a'] } }));
    for (const next of [
      giving(people, { [T]: { tags: ['level=b'] } }),
      giving({}, { [T]: { tags: ['level=a'] } }),
      giving({}),
    ])
      expect(seenBy(importing(state, next), user, T)).toBe(outcome);
  });

  it.each([
    ['ann', restriction('d', 'DENY', 'zone', { subjects: ofLevel }), 'DENIED'],
    ['bob', allow({ except: ofLevel }), 'NO_ALLOW'],
  ])('keeps the value that would restrict %s, even before any object has it', async (user, policy, outcome) => {
    const state = importing(await worldWith(policy), giving(people));
    const moved = importing(state, giving({ ann: ['unit=b'], bob: ['unit=b'] }));
    expect(seenBy(apply(moved, [{ op: 'tag.assign', object: T, tag: 'level', values: ['a'] }]), user, T)).toBe(outcome);
  });

  it.each([
    ['ann', restriction('d', 'DENY', 'zone', { except: ofLevel }), 'DENIED'],
    ['bob', allow({ subjects: ofLevel }), 'NO_ALLOW'],
  ])("stays where the schema's value would let %s in, but may change", async (user, policy, outcome) => {
    const tagged = (...tags) => giving(people, { 'c.s': { tags: ['level=a'] }, [T]: { tags } });
    const state = importing(await worldWith(policy), tagged('level=b'));
    expect(seenBy(importing(state, tagged()), user, T)).toBe(outcome);
    expect(tagsOn(importing(state, tagged('level=c')), T)).toEqual(['level=c', 'zone']);
  });

  it('is handed to the table that replaces its own', async () => {
    const listing = (table) =>
      inventoryOf('trino', 'trino', {
        [table]: { type: 'TABLE', hasAllColumns: true },
        [`${table}.id`]: {},
        [`${table}.x`]: {},
      });
    const world = await readable({ policies: [restriction('d', 'DENY', 'system_all', { subjects: ofLevel })] });
    const state = apply(importing(world, giving(people), listing(T)), [
      { op: 'tag.assign', object: T, tag: 'level', values: ['a'] },
    ]);
    expect(seenBy(importing(state, listing('c.s.t2')), 'ann', 'c.s.t2')).toBe('DENIED');
  });
});

it('keeps the tag of `column_tagged` if the filter would move to another column', async () => {
  const world = await worldWith(restriction('f', "column_tagged('level') = 'EU'", 'zone'));
  const state = importing(world, sheet({ [`${T}.area`]: { tags: ['level'] } }));
  const moved = imported(state, sheet({ [`${T}.id`]: { tags: ['level'] } }));
  expect([seenBy(moved.state, 'ann', T), placesOf(moved, 'kept')]).toEqual(['BROKEN_FILTER', [`${T}.area`]]);
  expect(seenBy(importing(state, sheet()), 'ann', T)).toBe('BROKEN_FILTER');
});
