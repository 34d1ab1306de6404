import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { seeds } from '../../../test/effort';
import { caseState, stateOf } from '../../../test/load';
import { attributeWorld, dice, NOW, overlapWorld, randomWorld } from '../../../test/random-world';
import { actionsFor } from '../../../test/reference';
import { allow, deny, filter, mask, smallWorld } from '../../../test/small-world';
import { contextOf } from '../../../test/views';
import { apply } from '../../changes';
import { allFindings, check, finish } from '../../engine';
import { isEqual } from '../../model/values';
import { answer } from '../console';

const viewsOf = (state, now = NOW) => {
  const context = { ...contextOf(state), now };
  return (view, params = {}) => answer(context, view, params);
};

const sample = viewsOf(await stateOf(readFileSync('public/sample-company.yaml', 'utf8')), Date.parse('2026-12-25'));
const kindsFound = async (params) =>
  (await sample('findings', { severity: 'error', ...params })).items.map(({ kind }) => kind);
const fixesOf = async (ask, q) => ask('fixes', { key: (await ask('findings', { severity: 'error', q })).items[0].key });

describe('a fix that shows anyone more', () => {
  test('is marked and comes last, if it takes pii off a table', async () => {
    const { ranked, byHand, why } = await fixesOf(sample, 'UNKNOWN_COLUMNS');
    expect(ranked.at(-1)).toMatchObject({
      title: 'Remove pii from lakehouse.raw.trade_fair_leads',
      showsMore: true,
      more: ['Opens 1 object to 6 people'],
    });
    expect(byHand.title).toBe('List the columns of lakehouse.raw.trade_fair_leads');
    expect(why).toContain('none is recommended');
  });

  test('is marked if it unmasks a column, or shows a hidden one masked', async () => {
    const { ranked } = await fixesOf(viewsOf(await caseState('filters-and-masks')), 'marketing');
    expect(ranked.at(-1)).toMatchObject({
      kind: 'untag',
      more: expect.arrayContaining([expect.stringMatching(/^Unmasks 2 columns/)]),
    });
    expect(ranked[0]).toMatchObject({ showsMore: true, more: [expect.stringMatching(/hidden columns?, masked/)] });
  });

  test('is marked if it lifts a deny that another still covers', async () => {
    const policies = [allow('read', 'open'), deny('one', 'level'), deny('two', 'pii')];
    const ask = viewsOf(await smallWorld({ objects: { 'c.s.t': ['open', 'level', 'pii'] }, policies }));
    const { ranked } = await fixesOf(ask, 'two');
    expect(ranked.find(({ title }) => title === 'Remove pii from c.s.t').showsMore).toBe(true);
  });

  test('is marked, and comes after all that do not, by single decisions on random worlds', async () => {
    const showsMore = (was, is) =>
      is.allowed &&
      (!was.allowed ||
        (was.filter !== null && is.filter === null) ||
        was.hidden.some((column) => !is.hidden.includes(column)) ||
        Object.entries(was.masks).some(
          ([column, how]) =>
            !is.hidden.includes(column) &&
            !(column in is.masks && (typeof how !== 'string' || isEqual(how, is.masks[column]))),
        ));
    let unmarked = 0;
    for (const [seed, makeWorld] of [
      ...seeds(18).map((i) => [i, randomWorld]),
      ...seeds(9).map((i) => [i, overlapWorld]),
      ...seeds(9).map((i) => [i, attributeWorld]),
    ]) {
      const world = makeWorld(dice(seed));
      const state = await stateOf(world);
      const ask = viewsOf(state);
      const requests = world.objects.flatMap((object) =>
        actionsFor(object).flatMap((action) =>
          world.users.map(({ name }) => ({ user: name, action, object: object.fullName, at: NOW })),
        ),
      );
      for (const severity of ['error', 'warning']) {
        for (const { key } of (await ask('findings', { severity, size: 4 })).items) {
          const { ranked } = await ask('fixes', { key });
          const marks = ranked.map((fix) => fix.showsMore);
          expect(marks).toEqual(marks.toSorted());
          for (const { id, title } of ranked.filter((fix) => !fix.showsMore)) {
            const after = apply(state, await ask('fixChanges', { key, id }));
            expect(
              requests.filter((each) => showsMore(check(state, each), check(after, each))),
              `${seed} ${title}`,
            ).toEqual([]);
            unmarked++;
          }
        }
      }
    }
    expect(unmarked).toBeGreaterThan(10);
  });
});

test('of filters that disagree, it is recommended that both apply, and next that they add up', async () => {
  const { ranked, why } = await fixesOf(sample, 'AMBIGUOUS_FILTER');
  expect(ranked.filter(({ mayRecommend }) => mayRecommend)).toHaveLength(1);
  expect(ranked.slice(0, 2)).toMatchObject([
    { kind: 'bothApply', mayRecommend: true, more: ['Opens 1 object to 1 person'] },
    { kind: 'addUp' },
  ]);
  expect(why).toContain('keeps every filter in force');
});

test('the first fix of a conflict changes nobody’s access, and says so', async () => {
  const { ranked, why } = await fixesOf(sample, 'allow meets deny');
  expect(ranked[0]).toMatchObject({
    title: 'Let deny_restricted supersede analyst_read_certified_finance',
    showsMore: false,
    less: [],
  });
  expect(why).toContain('without giving or taking');
});

test('a search finds a finding by what its row shows and by its people, word by word', async () => {
  expect(await kindsFound({ q: 'masks disagree' })).toEqual(['AMBIGUOUS_MASK']);
  expect(await kindsFound({ q: 'bianca.rossi' })).toEqual(['BROKEN_FILTER']);
  expect(await kindsFound({ q: 'teo trainees_see tickets' })).toEqual(['AMBIGUOUS_FILTER']);
  expect(await kindsFound({ q: 'bianca.rossi trainees_see' })).toEqual([]);
});

test('a refused decision leads to its own finding, not to a wider one on the same or a like-named table', async () => {
  const state = await smallWorld({
    objects: { 'c.s.t': ['open', 'level'], 'c.s.t2': ['open', 'pii'], 'c.s.t3': ['open', 'pii'] },
    policies: [
      allow('read', 'open'),
      deny('wide', 'pii'),
      ...['ann', 'bob'].map((user) => deny(`not_${user}`, 'level', { subjects: { users: [user] } })),
    ],
  });
  const refused = { user: 'bob', object: 'c.s.t', reason: 'CONFLICT' };
  expect((await viewsOf(state)('findings', { severity: 'error', refused })).items).toMatchObject([
    { policies: ['not_bob', 'read'] },
  ]);
});

describe('a re-tag warning', async () => {
  const state = await smallWorld({
    objects: {
      c: ['level=high'],
      'c.s': ['level=low'],
      'c.s.t': ['level=lower'],
      'c.u.people': { tags: ['pii=yes'], columns: [{ name: 'id', tags: ['pii=no'] }] },
    },
    policies: [deny('shut', 'level=high'), mask('hash', 'pii=yes')],
  });
  const ask = viewsOf(state);
  const found = async (q) => (await ask('findings', { severity: 'warning', q })).items[0];

  test('names the ancestor whose value still counts, and no other', async () => {
    expect((await found('shut')).sentence).toMatch(/because of level=high on c\.$/);
    const { key, sentence } = await found('hash');
    expect(sentence).toMatch(/because of pii=yes on c\.u\.people\.$/);
    expect((await ask('findingHits', { key, list: 'objects' })).items).toMatchObject([
      { name: 'c.u.people.id', inherited: [{ from: { name: 'c.u.people' }, tag: 'pii=yes' }] },
    ]);
  });

  test('on a schema is simulated on what is in it', async () => {
    const { items } = await ask('findingHits', { key: (await found('shut')).key, list: 'objects' });
    expect(items[0]).toMatchObject({ name: 'c.s', simulate: { view: 'grid', under: 'c.s' } });
  });
});

test('the simulator answers the link of every person and object of every finding, on random worlds', async () => {
  const VIEWS = { grid: 'grid', object: 'objectAccess', person: 'personAccess' };
  const types = new Set();
  for (const seed of seeds(45)) {
    const ask = viewsOf(await stateOf(randomWorld(dice(seed))));
    for (const severity of ['error', 'warning'])
      for (const { key } of (await ask('findings', { severity })).items)
        for (const list of ['users', 'objects'])
          for (const {
            type,
            simulate: { view, ...asked },
          } of (await ask('findingHits', { key, list })).items) {
            await ask(VIEWS[view], asked);
            types.add(type);
          }
  }
  expect([...types]).toEqual(expect.arrayContaining(['SCHEMA', 'TABLE', 'COLUMN']));
});

test('a mask that applies to nobody is to be finished, not disabled', async () => {
  const ask = viewsOf(
    await smallWorld({
      objects: { 'c.s.t': ['open'] },
      policies: [mask('half_made', 'open', { subjects: { users: [] } })],
    }),
  );
  const [{ key }] = (await ask('findings', { severity: 'warning' })).items;
  expect((await ask('fixes', { key })).byHand.title).toBe('Say whom half_made applies to');
});

test('an unused policy is reported once on the screen, and for each reason in the findings themselves', async () => {
  const state = await smallWorld({
    objects: { 'c.s': ['level=high'], 'c.s.t': ['level=low', 'open'] },
    policies: [
      filter('expired', 'level=high', { validUntil: '2001-01-01' }),
      allow('unreached', 'open', { subjects: { users: ['cy'] } }),
    ],
  });
  const ask = viewsOf(state);
  const shown = await Promise.all(['error', 'warning', 'info'].map((severity) => ask('findings', { severity })));
  const kindsOf = (rows, name) => rows.filter(({ policies }) => policies.includes(name)).map(({ kind }) => kind);
  const rows = shown.flatMap(({ items }) => items);
  expect([kindsOf(rows, 'expired'), kindsOf(rows, 'unreached')]).toEqual([['DEAD_POLICY'], ['NO_TRAVERSAL']]);
  expect(await ask('findingCounts')).toEqual({ error: 0, warning: 2 });
  expect(kindsOf(finish(allFindings(state, NOW)), 'expired')).toEqual(['OVERRIDDEN_TAG', 'DEAD_POLICY', 'REDUNDANT']);
});
