import { describe, expect, it } from 'vitest';
import { guardedState } from '../../../test/guarded-world';
import { NOW } from '../../../test/random-world';
import { apply } from '../../changes';
import { brokenChecks, finish, review } from '..';

const state = await guardedState();
const reviewOf = (changes, from = state) =>
  JSON.parse(JSON.stringify(finish(review({ state: from, at: NOW }, { state: apply(from, changes), at: NOW }))));

const grant = (role, type, fullName, ...privileges) => ({
  op: 'grant.add',
  role,
  type,
  fullName,
  effect: 'ALLOW',
  privileges,
});
const off = (name) => ({ op: 'policy.update', name, value: { enabled: false } });
const take = (name) => ({ op: 'role.take', role: 'staff', kind: 'user', name });
const hire = { op: 'role.give', role: 'staff', kind: 'user', name: 'zed' };
const tag = (object, name, ...values) => ({ op: 'tag.assign', object, tag: name, values });
const readStock = grant('staff', 'TABLE', 'c.s.stock', 'SELECT_TABLE');
const UNMASKED = { object: 'c.s.orders.email', users: ['ann', 'bob'] };

describe('the headline', () => {
  it.each([
    ["Nobody's access changes", [{ op: 'tag.create', value: { name: 'new' } }]],
    ['1 person gains read on 1 table', [hire]],
    ['2 people lose read on 1 table', [take('ann'), take('bob')]],
    ['2 people gain read on 1 table, 1 loses, 1 column is unmasked', [readStock, take('bob'), off('hash')]],
    ['1 person gains write on 1 table', [grant('hr', 'TABLE', 'c.s.orders', 'MODIFY_TABLE')]],
    [
      '1 person gains read and write on 1 topic, 1 loses read on 1 table',
      [grant('hr', 'TOPIC', 'c.s.events', 'PRODUCE_TOPIC'), take('bob')],
    ],
    ['3 people gain read or write on 2 objects', [readStock, grant('hr', 'TOPIC', 'c.s.events', 'PRODUCE_TOPIC')]],
    ['2 people see 1 table differently', [tag('c.s.orders.region', 'pii', 'phone')]],
    ['1 column is unmasked for 2 people, 1 table is unfiltered for 2 people', [off('hash'), off('europe')]],
    [
      '1 person gains read on 1 table, 1 protected column is exposed',
      [hire, { op: 'role.give', role: 'hr', kind: 'user', name: 'zed' }],
    ],
    [
      '1 person gains the right to edit or manage 5 objects',
      [grant('hr', 'SCHEMA', 'c.s', 'EDIT_TAGS', 'EDIT_OWNERS')],
    ],
  ])('reads: %s', (headline, changes) => {
    expect(reviewOf(changes).headline).toBe(headline);
  });
});

describe('a review', () => {
  it('is empty when a schema loses a tag that its catalog has with the same values', () => {
    expect(reviewOf([{ op: 'tag.unassign', object: 'c.s', tag: 'tier' }])).toEqual({
      plan: { summary: { gained: 0, lost: 0, changed: 0 }, changes: [] },
      headline: "Nobody's access changes",
      moves: [],
      newColumns: [],
      risks: [],
      findings: { appear: [], go: [], holding: [] },
      broken: [],
    });
  });

  it('shows what the end of a policy does', () => {
    const at = Date.parse('2030-01-01');
    const { headline, findings } = finish(review({ state, at: at - 1 }, { state, at }));
    expect(headline).toBe('1 table is unfiltered for 2 people');
    expect(findings.appear).toMatchObject([{ kind: 'DEAD_POLICY', policies: ['europe'] }]);
  });
});

describe('broken checks', () => {
  it('name a test that passed and now fails', () => {
    const sentence =
      'ann asks to read c.s.orders. It is refused, because they may not enter the catalog or schema, but must be allowed.';
    expect(reviewOf([take('ann')]).broken).toEqual([{ kind: 'test', name: 'ann reads', sentence, violations: [] }]);
  });

  it('name the counterexamples of a guardrail, whatever the row filter', () => {
    const sentence = '2 people read 1 object tagged pii=email in clear.';
    expect(reviewOf([off('hash')]).broken).toEqual([
      { kind: 'guardrail', name: 'addresses', sentence, violations: [UNMASKED] },
    ]);
  });

  it.each([
    ['deleting the guardrail', [{ op: 'guardrail.delete', name: 'addresses' }]],
    ['loosening it', [{ op: 'guardrail.update', name: 'addresses', value: { except: { everyone: true } } }]],
    [
      'giving it a matching exception',
      [
        {
          op: 'guardrail.update',
          name: 'addresses',
          value: { except: { roles: ['hr'], groups: ['audit'], users: ['zed'], matching: [{ roles: ['staff'] }] } },
        },
      ],
    ],
    [
      'making it and its tag anew',
      [
        { op: 'guardrail.delete', name: 'addresses' },
        { op: 'policy.delete', name: 'hash' },
        { op: 'tag.delete', name: 'pii' },
        { op: 'tag.create', value: { name: 'pii' } },
        tag('c.s.orders.email', 'pii', 'email'),
      ],
    ],
  ])('are not hidden by %s in the same write', (_, changes) => {
    expect(reviewOf([off('hash'), ...changes]).broken).toMatchObject([{ name: 'addresses', violations: [UNMASKED] }]);
  });

  it('are not hidden by re-tagging a child', () => {
    const { broken } = reviewOf([tag('c.s', 'level', 'secret'), tag('c.s.orders', 'level', 'low')]);
    expect(broken).toMatchObject([{ name: 'secrets', violations: [{ object: 'c.s.orders' }] }]);
  });

  it("compare an exception's tag on the column too, as a mask does", () => {
    const except = { roles: ['hr'], matching: [{ attributes: [{ name: 'tier', tag: 'tier' }] }] };
    const reads = [{ object: 'c.s.orders' }];
    const excused = apply(state, [
      off('hash'),
      off('europe'),
      take('bob'),
      { op: 'user.update', name: 'ann', value: { attributes: { tier: 'a' } } },
      { op: 'guardrail.update', name: 'addresses', value: { except } },
      { op: 'object.create', value: { type: 'VIEW', fullName: 'c.s.v', reads, columns: [{ name: 'email' }] } },
      grant('staff', 'VIEW', 'c.s.v', 'SELECT_VIEW'),
    ]);
    expect(reviewOf([tag('c.s.orders.email', 'tier', 'a')], excused).broken).toEqual([]);
    expect(reviewOf([tag('c.s.orders.email', 'tier', 'b')], excused).broken).toMatchObject([
      { violations: ['c.s.orders.email', 'c.s.v'].map((object) => ({ object, users: ['ann'] })) },
    ]);
  });

  it('include the readers whom a deleted group no longer excepts', () => {
    const excused = apply(state, [
      off('hash'),
      { op: 'group.update', name: 'audit', value: { users: ['ann', 'bob'] } },
    ]);
    expect(reviewOf([{ op: 'group.delete', name: 'audit' }], excused).broken).toMatchObject([
      { violations: [UNMASKED] },
    ]);
  });

  it('leave out checks that already fail: added, kept, or with their users and tags renamed', () => {
    const failing = [
      { op: 'guardrail.create', value: { name: 'all', tag: 'tier' } },
      {
        op: 'test.create',
        value: { name: 'no', user: 'x', action: 'EDIT_TAGS', object: 'c', expect: { allowed: true } },
      },
    ];
    expect(reviewOf(failing).broken).toEqual([]);
    const renames = [
      { op: 'user.update', name: 'bob', value: { name: 'aaron' } },
      { op: 'tag.update', name: 'tier', value: { name: 'rank' } },
    ];
    expect(reviewOf([...renames, hire], apply(state, failing)).broken).toMatchObject([
      { name: 'all', violations: [{ object: 'c.s.orders', users: ['zed'] }] },
    ]);
  });

  it('take no work when nothing differs, or there is nothing to check', () => {
    const unchecked = { ...state, tests: [], guardrails: [] };
    const side = (one) => ({ state: one, at: NOW });
    expect(brokenChecks(side(state), side(state)).next()).toEqual({ done: true, value: [] });
    expect(brokenChecks(side(unchecked), side(apply(unchecked, [hire]))).next()).toEqual({ done: true, value: [] });
  });
});
