import { readFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { metalakesInStore } from '@/test/metalake';
import { loadBundle } from '../../changes';
import { refreshSample } from '../../changes/sample';
import { DAY_MS } from '../../model/time';
import { requestAccess } from '../proposals';

const newMetalake = metalakesInStore();
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const countOf = (text) => Number(text.split(' ')[0].replaceAll(',', ''));
const titleOf = ({ title }) => title.map((part) => part.name ?? part).join('');
const UNUSED = Array.from({ length: 25 }, (_, at) => `unused_${at}`);

let sample;

/** The sample company, with something in every section but the rollouts', and more warnings than a page of Conflicts. */
beforeAll(async () => {
  const { changes, state } = await loadBundle(readFileSync('public/sample-company.yaml', 'utf8'), 'sample.yaml');
  sample = await newMetalake(changes);
  const content = { action: 'SELECT_TABLE', role: 'analyst' };
  await sample.write(
    ...refreshSample(state, Date.now()),
    ...UNUSED.map((name) => ({ op: 'policy.create', value: { name, policyType: 'system_access_control', content } })),
    { op: 'guardrail.create', value: { name: 'nobody sees pii', tag: 'pii' } },
    { op: 'guardrail.create', value: { name: 'misspelt', tag: 'pii', scope: { catalog: 'lakehose' } } },
    {
      op: 'test.create',
      value: {
        ...{ name: 'admin is refused', user: 'admin', action: 'SELECT_TABLE', object: 'lakehouse.finance.forecasts' },
        expect: { allowed: false },
      },
    },
    ...['lakehouse.crm.calls', 'warehouse.crm.calls'].map((fullName) => ({
      op: 'object.create',
      value: { type: 'TABLE', fullName, columns: [{ name: 'email' }] },
    })),
  );
  const until = new Date(Date.now() + 7 * DAY_MS).toISOString();
  const request = { object: 'lakehouse.crm.calls', until, reason: 'A report' };
  await requestAccess(await sample.requester('nadia.rahman'), request);
});

async function everyRow(view, params, user?) {
  const rows = [];
  for (let page = 1; ; page++) {
    const { items, total } = await sample.ask(view, { ...params, page }, user);
    if (rows.push(...items) >= total) return rows;
  }
}

const rowOf = async (key, user?) => (await everyRow('attention', {}, user)).find((row) => row.key === key);

test('the list puts the worst first, and its pages hold each row once', async () => {
  const rows = await everyRow('attention', {});
  expect(new Set(rows.map(({ key }) => key)).size).toBe(rows.length);
  expect(rows.map(({ topic }) => topic).filter((topic, at, all) => topic !== all[at - 1])).toEqual([
    ...['errors', 'checks', 'approvals', 'ending', 'sensitive', 'warnings', 'sensitive'],
  ]);
  expect(rows.find(({ topic }) => topic === 'approvals')).toMatchObject({
    title: [{ name: 'nadia.rahman' }, ' asks to read ', { name: 'lakehouse.crm.calls' }],
    detail: 'A report',
    action: { screen: 'changes', query: { proposal: 1 } },
  });
  expect(titleOf(await rowOf('policy auditors_year_end_exception'))).toMatch(/ends in 10 days$/);
});

test('a search finds findings and other rows alike, and the counts follow it', async () => {
  const { items, counts } = await sample.ask('attention', { q: 'unused_24' });
  expect([items.length, counts.warnings, counts.errors]).toEqual([1, 1, 0]);
  expect((await sample.ask('attention', { q: 'nobody sees' })).items.map(titleOf)).toEqual([
    'The guardrail “nobody sees pii” is broken',
  ]);
});

describe.each(['admin', 'dora.kiss', 'ethan.cho', 'nadia.rahman'])('the totals that %s gets', (user) => {
  const ask = (view, params?) => sample.ask(view, params, user);

  test('agree with each other, with the menu and with My access', async () => {
    const { counts, total } = await ask('attention');
    expect(sum(Object.values(counts))).toBe(total);
    for (const [topic, count] of Object.entries(counts))
      expect(await everyRow('attention', { topic }, user), topic).toHaveLength(count);
    expect(counts.approvals).toBe((await ask('inbox')).toDecide);

    const { leaves, tagged } = await ask('totals');
    const catalogs = await everyRow('tagCoverage', {}, user);
    expect([sum(catalogs.map((each) => each.leaves)), sum(catalogs.map((each) => each.tagged))]).toEqual([
      leaves,
      tagged,
    ]);
    const mine = (await ask('myAccess', { list: 'readable' })).counts;
    expect(mine.readable + mine.closed).toBe(leaves);
    expect((await ask('personAccess', { user })).rows.total).toBe(leaves);
    expect(countOf((await rowOf('suggestions', user))?.touches[0] ?? '0')).toBe((await ask('suggestions')).rows.total);
  });
});

describe.each(['admin', 'dora.kiss'])('for %s, who oversees objects,', (user) => {
  const ask = (view, params?) => sample.ask(view, params, user);

  test('the errors and warnings are those of Conflicts and its badge, in its order', async () => {
    const badge = await ask('findingCounts');
    for (const severity of ['error', 'warning']) {
      const rows = await everyRow('attention', { topic: `${severity}s` }, user);
      expect(rows).toHaveLength(badge[severity]);
      expect(rows.map(({ action }) => action.query)).toEqual(
        (await everyRow('findings', { severity }, user)).map(({ key }) => ({ severity, finding: key })),
      );
    }
  });

  test('the failing checks are those of Tests', async () => {
    const broken = (await everyRow('guardrails', {}, user)).filter(({ holds }) => !holds);
    expect(broken.length).toBeGreaterThan(0);
    expect((await ask('attention')).counts.checks).toBe((await ask('tests')).failing + broken.length);
  });

  test('the people who read a column in clear are those whom the simulator lists', async () => {
    const columns = await everyRow('exposures', {}, user);
    const readers = new Set();
    for (const { name, people } of columns) {
      for (let page = 1, seen = 0; seen < people; page++) {
        const { rows } = await ask('objectAccess', { object: name, statuses: ['allowed'], page });
        expect(rows.total, name).toBe(people);
        for (const { ref } of rows.items) readers.add(ref.name);
        seen += rows.items.length;
      }
    }
    expect((await rowOf('exposures', user)).touches.map(countOf)).toEqual([readers.size, columns.length]);
  });
});

test('the charts end on the figures of the list and of the totals', async () => {
  const [people, columns] = (await rowOf('exposures')).touches.map(countOf);
  const { leaves, tagged, own, policies, users } = await sample.ask('totals');
  expect((await sample.ask('trends')).points.at(-1)).toMatchObject({ people, columns, leaves, tagged, own });
  expect((await sample.ask('policies')).total).toBe(policies);
  expect((await sample.ask('names', { kinds: ['user'] })).total).toBe(users);
});

test('a delegate gets only what is theirs, and someone with no privilege only their own access', async () => {
  const keysOf = async (user) => (await everyRow('attention', {}, user)).map(({ key }) => key);
  expect(await keysOf('ethan.cho')).toEqual(['suggestions']);
  for (const { name } of await everyRow('exposures', {}, 'dora.kiss')) expect(name).toMatch(/^warehouse\./);
  expect(await keysOf('dora.kiss')).not.toContain('test admin is refused');

  expect(await keysOf('nadia.rahman')).toEqual(['ending']);
  const ending = await rowOf('ending', 'nadia.rahman');
  expect(titleOf(ending)).toMatch(/^Your access to .* ends in 10 days$/);
  expect(countOf(ending.touches[0])).toBe(
    (await sample.ask('myAccess', { list: 'ending' }, 'nadia.rahman')).rows.total,
  );
});
