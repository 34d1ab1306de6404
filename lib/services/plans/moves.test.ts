import { expect, test } from 'vitest';
import { allow, filter, mask, NOW, smallWorld } from '../../../test/small-world';
import { contextOf } from '../../../test/views';
import { reviewLines } from '../../cli/text/review';
import { finish, review } from '../../engine';
import { markdownLines, reviewJson } from '../../reports';
import { answer } from '../console';

const REGIONS = Array.from({ length: 300 }, (_, at) => `r${String(at).padStart(3, '0')}`);
const table = {
  tags: ['open'],
  columns: [
    { name: 'region', tags: ['level'] },
    { name: 'mail', tags: ['pii'] },
  ],
};
const own = filter('own', 'open', { filter: "has_attribute('region', region)", dimension: 'region' });

const worldOf = (regions, onto?, policies = [own]) =>
  smallWorld(
    {
      users: Object.entries(regions).map(([name, region]) => ({ name, roles: ['staff'], attributes: { region } })),
      objects: { 'c.s.a': table, 'c.s.b': table },
      policies: [allow('read', 'open'), ...policies],
    },
    onto,
  );

async function planOf(from, to, [was, is = was] = [[own]]) {
  const before = await worldOf(from, undefined, was);
  const after = await worldOf(to, before, is);
  const ask = (view, as?) =>
    answer({ ...contextOf(before, as), draft: async () => ({ state: after, version: 1 }) }, view, {
      source: { draft: 1 },
    });
  const reviewed = finish(review({ state: before, at: NOW }, { state: after, at: NOW }));
  return { ask, reviewed, sent: JSON.parse(JSON.stringify(reviewJson(reviewed))) };
}

const kindsOf = ({ risks }) => [...new Set(risks.map(({ kind }) => kind))];

test.each([
  ['eu', 'us', 'eu → us', ['NEW_ROWS']],
  [[], ['none', 'a, b'], 'none → "a, b", "none"', ['NEW_ROWS']],
  ['eu', ['eu', 'us'], 'eu → eu, us', ['NEW_ROWS']],
  ['eu', [], 'eu → none', []],
  [REGIONS, REGIONS.slice(1), 'loses r000; keeps 299 values', []],
  [
    REGIONS.slice(0, 2),
    REGIONS.slice(1),
    'gains r002, r003, r004, r005, r006 and 293 more; loses r000; keeps 1 value',
    ['NEW_ROWS'],
  ],
])('a move is told in a few words everywhere, case %#', async (from, to, change, risks) => {
  const { ask, reviewed, sent } = await planOf({ ann: from, bob: 'eu' }, { ann: to, bob: 'eu' });
  expect((await ask('planPairs')).items.map(({ differences }) => differences)).toEqual(
    Array(2).fill([`rows: region ${change}`]),
  );
  expect((await ask('planMoves')).items).toMatchObject([{ user: 'ann', change, first: { name: 'c.s.a' }, objects: 2 }]);
  expect([...reviewLines(sent)].join('\n')).toContain(`  ann: region ${change}\n    on 2 objects: c.s.a, c.s.b`);
  expect([...markdownLines(sent)]).toContain(`- \`ann\`: \`region ${change}\``);
  expect(kindsOf(reviewed)).toEqual(risks);
});

test('a value that is lost shows more rows under NOT', async () => {
  const others = [filter('others', 'open', { filter: "NOT has_attribute('region', region)" })];
  expect(kindsOf((await planOf({ ann: ['eu', 'us'] }, { ann: 'eu' }, [others])).reviewed)).toEqual(['NEW_ROWS']);
  expect(kindsOf((await planOf({ ann: 'eu' }, { ann: ['eu', 'us'] }, [others])).reviewed)).toEqual([]);
});

test('a filter that joins a dimension shows more rows, and one in a new dimension does not', async () => {
  const adding = (dimension) =>
    planOf({ ann: 'eu' }, { ann: 'eu' }, [[own], [own, filter('more', 'open', { filter: 'mail IS NULL', dimension })]]);
  expect(kindsOf((await adding('region')).reviewed)).toEqual(['NEW_ROWS']);
  expect(kindsOf((await adding('privacy')).reviewed)).toEqual([]);
});

test('the command names a few of 5,000 different moves, and counts the rest', async () => {
  const regions = (shift) =>
    Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`u${at}`, [`x${at + shift}`, 'eu']]));
  const { ask, sent } = await planOf(regions(0), regions(1));
  const lines = [...reviewLines(sent)];
  expect(lines).toContain('  and other changes of region for 4,992 people');
  expect(lines.length).toBeLessThan(30);
  expect((await ask('planMoves')).total).toBe(5000);
});

test('someone who oversees nothing is told only of their own values', async () => {
  const { ask } = await planOf({ ann: 'eu', bob: 'secret' }, { ann: 'us', bob: 'hidden' });
  const told = JSON.stringify(
    await Promise.all(['planMoves', 'planPairs', 'planRisks'].map((view) => ask(view, 'ann'))),
  );
  expect(told).toContain('eu → us');
  expect(told).not.toMatch(/bob|secret|hidden/);
});

test('a mask whose condition reads a masked column is a risk, and a move is told for the column that it masks', async () => {
  const expression = "CASE WHEN has_attribute('region', region) THEN value END";
  const local = mask('local', 'pii', { mask: { expression } });
  const hashed = mask('hashed', 'level');
  const { reviewed } = await planOf({ ann: 'eu' }, { ann: 'eu' }, [[hashed], [hashed, local]]);
  expect(reviewed.risks.map(({ kind, object }) => `${kind} ${object}`)).toEqual([
    'INFERABLE c.s.a.region',
    'INFERABLE c.s.b.region',
  ]);
  const moved = await planOf({ ann: 'eu' }, { ann: 'us' }, [[hashed, local]]);
  expect(moved.reviewed).toMatchObject({ risks: [], moves: [{ people: [{ user: 'ann', change: 'eu → us' }] }] });
  expect((await moved.ask('planPairs')).items[0].differences).toEqual(['mail: region eu → us']);
});

test('a new filter is told in words, with whom it leaves no rows', async () => {
  const people = { ann: 'emea', bob: 'eu', cy: [] };
  const eu = filter('eu', 'open', { filter: "region = 'eu'", dimension: 'privacy' });
  const { ask } = await planOf(people, people, [[eu], [eu, own]]);
  const change = 'rows: where region is eu → where region is eu, and region is one of the person’s values of region';
  const told = (await ask('planPairs')).items.map(({ user, differences }) => [user, differences]);
  expect(Object.fromEntries(told)).toEqual({
    ann: [change, 'rows: their region is emea', 'rows: none pass, as no value of region meets every condition'],
    bob: [change, 'rows: their region is eu'],
    cy: [change, 'rows: they have no region'],
  });
  expect((await ask('planEdits')).items[0].policy.is.rows.conditions).toMatchObject([{ test: 'attribute' }]);
});
