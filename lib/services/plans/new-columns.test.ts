import { expect, test } from 'vitest';
import { allow, mask, smallWorld } from '../../../test/small-world';
import { contextOf } from '../../../test/views';
import { answer } from '../console';
import { dryRunOf } from './dry-run';
import { apply } from '../../changes';
import { reviewLines } from '../../cli/text/review';
import { markdownLines } from '../../reports';
import { tokenOf } from './source';

const columns = [{ name: 'id' }, { name: 'mail', tags: ['pii'] }];
const live = await smallWorld({
  objects: { 'c.s.people': { tags: ['open'], columns }, 'c.mine': { owners: [{ user: 'cy' }] } },
  policies: [allow('read', 'open'), mask('hash', 'pii')],
});
const source = { draft: 1 };
const adding = (...names) => [
  { op: 'object.update', name: 'c.s.people', value: { columns: [...columns, ...names.map((name) => ({ name }))] } },
];
const changes = adding('badge', 'colour', 'ssn');
const contextWith = (steps, user?, more = {}) => {
  const state = apply(live, steps);
  const preview = async () => ({ before: live, after: state });
  return { ...contextOf(live, user), draft: async () => ({ state, version: 1 }), preview, ...more };
};
const rowsOf = ({ items }) => items.map(({ column, looksLike, users }) => [column.name, looksLike, users]);

test('a plan and a preview list new columns, those that the metalake’s patterns recognise first', async () => {
  const context = contextWith(changes);
  expect(await answer(context, 'planSummary', { source })).toMatchObject({
    headline: '3 new columns become readable for 2 people',
    newColumns: 3,
    recognised: 1,
  });
  const usual = [
    ['c.s.people.ssn', 'National id', 2],
    ['c.s.people.badge', undefined, 2],
    ['c.s.people.colour', undefined, 2],
  ];
  expect(rowsOf(await answer(context, 'planNewColumns', { source }))).toEqual(usual);
  expect(rowsOf(await answer(context, 'previewNewColumns', { changes }))).toEqual(usual);
  expect(await answer(context, 'preview', { changes, list: 'users' })).toMatchObject({ totals: [], newColumns: 3 });

  const patterns = [{ label: 'Colour', value: 'colour', names: ['colour'], except: [], types: ['text'] }];
  const own = { ...context, tagPatterns: async () => ({ patterns, version: 1 }) };
  expect(rowsOf(await answer(own, 'planNewColumns', { source }))[0]).toEqual(['c.s.people.colour', 'Colour', 2]);
  expect(await tokenOf(own, source)).toBe(await tokenOf(context, source));
  expect(await tokenOf(contextWith(adding('badge')), source)).not.toBe(await tokenOf(context, source));
});

test('someone who does not oversee a table is told only of the new columns that they read themselves', async () => {
  const rows = async (user) => (await answer(contextWith(changes, user), 'planNewColumns', { source })).items;
  expect(await rows('cy')).toEqual([]);
  expect(await rows('bob')).toMatchObject([0, 1, 2].map(() => ({ first: 'bob', users: 1 })));
});

test('a dry run has them beside an unchanged summary, and so have its text and its Markdown', async () => {
  const preview = { before: live, after: apply(live, changes), revision: 1, rights: contextOf(live).rights };
  const sent = JSON.parse(JSON.stringify(await dryRunOf(preview, {})));
  expect(sent).toMatchObject({ summary: { gained: 0, lost: 0, changed: 0 }, changes: [] });
  expect(sent.newColumns[0]).toEqual({ object: 'c.s.people.ssn', looksLike: 'National id', users: ['ann', 'bob'] });
  for (const lines of [reviewLines(sent), markdownLines(sent)])
    expect([...lines].join('\n')).toMatch(
      /3 new columns become readable[^]+as National id[^]+ssn[^]+no tag pattern[^]+badge/,
    );
});

test('a changed column is listed by the fields that differ', async () => {
  const context = contextWith([{ op: 'tag.assign', object: 'c.s.people.id', tag: 'pii', values: [] }]);
  const { items } = await answer(context, 'planEdits', { source });
  expect(items[0].fields).toEqual([{ field: 'tags', column: 'id', is: 'pii' }]);
});

test('a rename is listed as one, and explained under the name of each side', async () => {
  const context = contextWith([
    { op: 'object.rename', name: 'c.s.people.mail', to: 'c.s.people.address' },
    { op: 'object.rename', name: 'c.s.people', to: 'c.s.persons' },
    { op: 'policy.update', name: 'hash', value: mask('hash', 'pii', { mask: 'REDACT' }) },
  ]);
  const { items } = await answer(context, 'planEdits', { source });
  expect(items.find(({ kind }) => kind === 'object')).toEqual({
    kind: 'object',
    name: 'c.s.persons',
    verb: 'renamed',
    fields: [
      { field: 'column renamed', was: 'mail', is: 'address' },
      { field: 'name', was: 'c.s.people', is: 'c.s.persons' },
    ],
  });
  const pairs = await answer(context, 'planPairs', { source });
  expect(pairs.items[0]).toMatchObject({ kind: 'CHANGED', differences: ['address: hashed → redacted'] });
  const sides = await answer(context, 'planExplanations', { source, user: 'ann', object: 'c.s.persons' });
  expect(sides.map(({ leaf, reason }) => [leaf, reason])).toEqual([
    ['c.s.people', 'ALLOWED'],
    ['c.s.persons', 'ALLOWED'],
  ]);
});

test('moving a table into a schema of one’s own does not tell who read it', async () => {
  const context = contextWith([{ op: 'object.rename', name: 'c.s.people', to: 'c.mine.people' }], 'cy');
  const { items } = await answer(context, 'planPairs', { source });
  expect(items.filter(({ user }) => user !== 'cy')).toEqual([]);
  await expect(answer(context, 'planExplanations', { source, user: 'ann', object: 'c.mine.people' })).rejects.toThrow(
    'MANAGE_GRANTS',
  );
});
