import { describe, expect, it } from 'vitest';
import { imported, importing, inventoryOf, placesOf, readable, restriction } from '../../../../test/importing';
import { said, seenBy, sheet, tagsOn } from '../../../../test/importing';
import { apply } from '../../../changes';
import { droppedBetween } from '../../../store/dropped';

/** A listing without ids, from `{ table: 'its columns' }`. */
const trino = (tables) =>
  inventoryOf(
    'trino',
    'trino',
    Object.fromEntries(
      Object.entries<string>(tables).flatMap(([name, columns]) => [
        [name, { type: 'TABLE', hasAllColumns: true }],
        ...columns.split(' ').map((column) => [`${name}.${column}`, {}]),
      ]),
    ),
  );
const T = 'c.s.t';
const allow = (tag) => ({
  name: `allow ${tag}`,
  policyType: 'system_access_control',
  content: { action: 'SELECT_TABLE', subjects: { everyone: true } },
  bindings: [{ tag }],
});
const tagged = (state, tags) =>
  apply(
    state,
    Object.entries<string>(tags).flatMap(([object, names]) =>
      names.split(' ').map((tag) => ({ op: 'tag.assign', object, tag, values: [] })),
    ),
  );
const start = async (policies = [], more = {}) =>
  tagged(
    importing(
      await readable({
        policies: [restriction('m', 'HASH', 'pii'), restriction('f', 'id > 1', 'zone'), allow('open'), ...policies],
        ...more,
      }),
      trino({ [T]: 'id email a b' }),
    ),
    { [T]: 'zone open', [`${T}.email`]: 'pii level' },
  );

/** Imports one after another with `dropMissing`, remembering what is dropped as a server does. */
function dropping(state, ...inputs) {
  let [dropped, result] = [[], { state }];
  for (const input of inputs) {
    const before = result.state;
    result = imported(before, input, { dropMissing: true, dropped });
    dropped = [...dropped, ...droppedBetween({ state: before, revision: 1 }, result.state)];
  }
  return result;
}

describe('a new column beside one that went', () => {
  const renamed = trino({ [T]: 'id mail a b' });

  it('takes its restricting tags, and has them until a person removes them', async () => {
    const result = imported(await start(), renamed);
    expect([tagsOn(result.state, `${T}.mail`), said(result), result.counts.assignments.added]).toEqual([
      ['pii'],
      ['taken-over | c.s.t.mail | It takes "pii" from "c.s.t.email", until a person removes it.'],
      1,
    ]);
    expect(imported(result.state, renamed, { liftRestrictions: true }).changes).toEqual([]);
    const decided = apply(result.state, [{ op: 'tag.unassign', object: `${T}.mail`, tag: 'pii' }]);
    expect(imported(decided, renamed).changes).toEqual([]);
  });

  it('takes them over several imports, and after a sheet has named it', async () => {
    const state = await start();
    const without = trino({ [T]: 'id a b' });
    for (const result of [dropping(state, renamed), dropping(state, without, without, renamed)])
      expect(seenBy(result.state, 'ann', T)).toBe('id > 1, mail');
    const named = importing(state, sheet({ [`${T}.mail`]: { comment: 'New' } }));
    expect(tagsOn(importing(named, renamed), `${T}.mail`)).toEqual(['pii']);
  });

  it('takes nothing where nothing restricted went', async () => {
    expect(imported(await start(), trino({ [T]: 'id email a more' })).notes).toEqual([]);
  });
});

describe('a new table with the columns of one that went', () => {
  it('takes its restricting tags, and none that gives access', async () => {
    const { state } = imported(await start(), trino({ 'c.x.u': 'id mail a b', 'c.x.other': 'id email z' }));
    expect([tagsOn(state, 'c.x.u'), seenBy(state, 'ann', 'c.x.u'), seenBy(state, 'ann', 'c.x.other')]).toEqual([
      ['zone'],
      'id > 1, mail',
      'all',
    ]);
  });

  it('gets a copy of a restriction whose tag also gives access, or whose scope it is outside', async () => {
    const scope = { catalog: 'c', schema: 's' };
    const moved = trino({ 'c.x.u': 'id email a b' });
    const before = await start([allow('zone'), restriction('local', 'HASH', 'level', { scope })]);
    const result = imported(apply(before, [{ op: 'policy.delete', name: 'm' }]), moved);
    expect([tagsOn(result.state, 'c.x.u'), seenBy(result.state, 'ann', 'c.x.u')]).toEqual([[], 'id > 1, email']);
    expect([...result.state.policies.byName.keys()].slice(-2)).toEqual(['f on c.x.u', 'local on c.x.u']);
    expect(imported(result.state, moved).changes).toEqual([]);
  });

  it('is denied to those to whom that was', async () => {
    const deny = {
      op: 'grant.add',
      role: 'reader',
      type: 'SCHEMA',
      fullName: 'c.s',
      effect: 'DENY',
      privileges: ['USE_SCHEMA'],
    };
    expect(seenBy(importing(apply(await start(), [deny]), trino({ 'c.x.u': 'id email a b' })), 'ann', 'c.x.u')).toBe(
      'DENIED',
    );
  });
});

describe('what is dropped and comes back', () => {
  const [empty, whole] = [trino({ 'c.other.o': 'z' }), trino({ [T]: 'id email a b' })];

  it('has its restricting tags again, under its own name or another', async () => {
    const state = tagged(await start([restriction('d', 'DENY', 'level', { subjects: {} })]), { 'c.s': 'level' });
    const back = dropping(state, empty, empty, whole);
    expect([seenBy(back.state, 'ann', T), tagsOn(back.state, T), placesOf(back, 'taken-over')]).toEqual([
      'id > 1, email',
      ['zone'],
      ['c.s', T, `${T}.email`],
    ]);
    expect(seenBy(dropping(state, empty, trino({ 'c.s.u': 'id email a b' })).state, 'ann', 'c.s.u')).toBe(
      'id > 1, email',
    );
  });

  it('has them if it is a column, even where a sheet brings it back', async () => {
    const back = dropping(await start(), trino({ [T]: 'id a b' }), sheet({ [`${T}.EMAIL`]: {} }));
    expect(tagsOn(back.state, `${T}.EMAIL`)).toEqual(['pii']);
  });
});
