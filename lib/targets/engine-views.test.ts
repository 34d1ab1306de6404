import { expect, test } from 'vitest';
import { allow, deny, mask, NOW, smallWorld } from '../../test/small-world';
import { check } from '../engine';
import { withEngineViews } from './engine-views';

const COLUMNS = [
  { name: 'id', engineId: '1' },
  { name: 'email', engineId: '2', tags: ['pii'] },
];
const source = (name, columns?, more = {}) => ({ schema: 's', name, columns, ...more });
const view = (name, ...reads) => ({ schema: 's', name, reads, definitionHash: 'trino:same' });

async function reasonOn(views, fields = {}, relations?) {
  const state = await smallWorld({
    objects: {
      'c.s.t': { engineId: 'db/7', columns: COLUMNS },
      'c.s.v': { type: 'VIEW', tags: ['open'], columns: [{ name: 'a' }], ...fields },
      'c.secret': ['level'],
      'other.s.t': { columns: COLUMNS },
    },
    policies: [allow('read', 'open', { action: 'SELECT_VIEW' }), mask('hash', 'pii'), deny('closed', 'level')],
  });
  const seen = withEngineViews(state, { catalog: 'c' }, { views, relations });
  return check(seen.state, { user: 'ann', action: 'SELECT_VIEW', object: 'c.s.v', at: NOW }).reason;
}

test.each([
  ['a clear column', 'ALLOWED', [view('v', source('t', ['id']))]],
  ['a masked column', 'RESTRICTED_SOURCE', [view('v', source('t', ['email']))]],
  ['the same, in another letter case', 'RESTRICTED_SOURCE', [view('V', source('T', ['EMAIL']))]],
  ['a column that the catalog lacks', 'RESTRICTED_SOURCE', [view('v', source('t', ['mail']))]],
  [
    'views that the catalog lacks, in a loop',
    'RESTRICTED_SOURCE',
    [view('v', source('w')), view('w', source('w'), source('t'))],
  ],
  ['another catalog', 'RESTRICTED_SOURCE', [view('v', source('t', ['email'], { catalog: 'other' }))]],
  ['a renamed table', 'RESTRICTED_SOURCE', [view('v', source('u', ['email'], { engineId: 'db/7' }))]],
  [
    'a masked column under a clear one’s name',
    'RESTRICTED_SOURCE',
    [view('v', source('t', ['id'], { engineId: 'db/7', columnIds: ['2'] }))],
  ],
  ['a new table of a denied schema', 'RESTRICTED_SOURCE', [view('v', source('new', undefined, { schema: 'secret' }))]],
  ['a new table elsewhere', 'ALLOWED', [view('v', source('new', undefined, { schema: 'staging' }))]],
])('a view that in the engine reads %s is %s', async (_, reason, views) => {
  expect(await reasonOn(views)).toBe(reason);
});

test.each([
  ['renamed', source('u'), [], 'RESTRICTED_SOURCE'],
  ['moved', source('t', undefined, { schema: 'staging' }), [], 'RESTRICTED_SOURCE'],
  ['still there', source('u'), [source('T')], 'ALLOWED'],
  ['found by its id', source('u'), [source('w', undefined, { engineId: 'db/7' })], 'ALLOWED'],
])(
  'a table that the catalog lacks may be a restricted one that the engine lacks: %s',
  async (_, read, more, reason) => {
    expect(await reasonOn([view('v', read)], {}, [source('v'), read, ...more])).toBe(reason);
  },
);

test('a review holds until the view reads more, or is defined anew', async () => {
  const known = {
    reads: [{ object: 'c.s.t', columns: ['email'] }],
    reviewed: [{ policy: 'hash', source: 'c.s.t' }],
    definitionHash: 'trino:same',
  };
  const same = view('v', source('t', ['email']));
  expect(await reasonOn([same], known)).toBe('ALLOWED');
  const renamed = source('u', ['mail'], { engineId: 'db/7', columnIds: ['2'] });
  expect(await reasonOn([view('v', renamed)], known)).toBe('ALLOWED');
  const partition = source('t_2027', ['email'], { isChild: true });
  expect(await reasonOn([view('v', ...same.reads, partition)], known)).toBe('ALLOWED');
  expect(await reasonOn([view('v', source('t'))], known)).toBe('RESTRICTED_SOURCE');
  expect(await reasonOn([{ ...same, definitionHash: 'trino:other' }], known)).toBe('RESTRICTED_SOURCE');
  expect(await reasonOn([same], { ...known, definitionHash: 'dbt:other' })).toBe('ALLOWED');
});

test('a view is found although the engine encodes its accents otherwise', async () => {
  const state = await smallWorld({
    objects: { 'c.s.t': { columns: COLUMNS }, 'c.s.café': { type: 'VIEW', tags: ['open'], columns: [{ name: 'a' }] } },
    policies: [allow('read', 'open', { action: 'SELECT_VIEW' }), mask('hash', 'pii')],
  });
  const views = [view('café'.normalize('NFD'), source('t', ['email']))];
  const seen = withEngineViews(state, { catalog: 'c' }, { views }).state;
  expect(check(seen, { user: 'ann', action: 'SELECT_VIEW', object: 'c.s.café', at: NOW }).reason).toBe(
    'RESTRICTED_SOURCE',
  );
});
