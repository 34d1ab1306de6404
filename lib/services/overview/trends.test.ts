import { afterEach, expect, test, vi } from 'vitest';
import { metalakesInStore } from '@/test/metalake';
import { LIMITS } from '../../model/limits';
import { DAY_MS } from '../../model/time';
import { LOG_FORMAT } from '../../store/log';
import { revisionsDrawn } from './trends';

const newMetalake = metalakesInStore();
afterEach(() => vi.restoreAllMocks());

const user = (name) => ({ op: 'user.create', value: { name, roles: ['reader'] } });
const table = (name, more = {}) => ({
  op: 'object.create',
  value: { type: 'TABLE', fullName: `c.s.${name}`, ...more },
});
const mask = (content) => ({
  op: 'policy.create',
  value: {
    name: 'mask',
    policyType: 'system_column_mask',
    content: { mask: 'HASH', ...content },
    bindings: [{ tag: 'pii' }],
  },
});
const READ = ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE'];
const START = [
  { op: 'tag.create', value: { name: 'pii' } },
  { op: 'tag.create', value: { name: 'gold' } },
  table('people', { columns: [{ name: 'email', tags: ['pii'] }] }),
  { op: 'role.create', value: { name: 'reader' } },
  { op: 'grant.add', role: 'reader', type: 'CATALOG', fullName: 'c', effect: 'ALLOW', privileges: READ },
  user('ann'),
];
const FOR_ADMIN = { subjects: { users: ['admin'] } };

async function whole(metalake, params = {}) {
  for (;;) {
    const answer = await metalake.ask('trends', params);
    if (answer.because !== 'working') return answer;
  }
}
const figures = ({ points }, ...fields) => points.map((point) => fields.map((field) => point[field]));

test('a long history is drawn at even steps, which later histories share', () => {
  for (let latest = 1; latest < 3_000; latest++) {
    const { step, revisions } = revisionsDrawn(latest);
    expect(revisions.length).toBeLessThanOrEqual(LIMITS.chartRevisions);
    expect([revisions[0], revisions.at(-1), step === 1]).toEqual([1, latest, revisions.length === latest]);
    const later = revisionsDrawn(latest + 1).revisions.filter((revision) => revision <= latest);
    expect(later.filter((revision) => !revisions.includes(revision))).toEqual([]);
  }
});

test('each revision has its own figures, though nobody looked at the time', async () => {
  const metalake = await newMetalake(START);
  await metalake.write(mask(FOR_ADMIN));
  await metalake.write(user('bob'), table('orders', { tags: ['gold'] }));
  await metalake.write({ op: 'tag.assign', object: 'c.s', tag: 'gold', values: [] });
  await metalake.write({ op: 'user.delete', name: 'ann' });
  expect(figures(await whole(metalake), 'revision', 'people', 'columns', 'leaves', 'tagged', 'own')).toEqual([
    [1, 2, 1, 1, 0, 0],
    [2, 1, 1, 1, 0, 0],
    [3, 2, 1, 2, 1, 1],
    [4, 2, 1, 2, 2, 1],
    [5, 1, 1, 2, 2, 1],
  ]);
  await expect(metalake.ask('trends', {}, 'bob')).rejects.toThrow('VIEW_ACCESS');
});

test('personal data counts as sensitive before any mask protects it', async () => {
  const metalake = await newMetalake(START);
  expect((await metalake.ask('exposures')).items.map(({ name }) => name)).toEqual(['c.s.people.email']);
  expect((await whole(metalake)).points.at(-1)).toMatchObject({ people: 2, columns: 1 });
});

test('a past revision is evaluated at its own moment, and the latest one now', async () => {
  const metalake = await newMetalake(START);
  await metalake.write(mask({ subjects: { everyone: true }, validUntil: new Date(Date.now() + DAY_MS).toISOString() }));
  vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 2 * DAY_MS);
  expect(figures(await whole(metalake), 'people').flat()).toEqual([2, 2]);
  await metalake.write(user('bob'));
  expect(figures(await whole(metalake), 'people').flat()).toEqual([2, 0, 3]);
});

test('figures are exact in a history that is too long to draw, and are kept', async () => {
  const metalake = await newMetalake([...START, mask({ subjects: { users: ['ann'] } })]);
  for (let revision = 2; revision <= 45; revision++) await metalake.write(user(`user${revision}`));
  const first = await whole(metalake);
  expect(first).toMatchObject({ step: 2, missing: 0 });
  expect(figures(first, 'revision', 'people')).toEqual(revisionsDrawn(45).revisions.map((each) => [each, each]));

  // With a log that cannot be replayed, only what was kept, and what follows from the live state, can be drawn.
  const where = { metalakeId: metalake.metalakeId, revision: 1 };
  await metalake.database.prisma.logEntry.updateMany({ where, data: { format: LOG_FORMAT + 1 } });
  for (const name of ['x', 'y']) await metalake.write(user(name));
  expect(figures(await whole(metalake), 'people').slice(-3)).toEqual([[44], [46], [47]]);
  metalake.restart();
  expect(await whole(metalake)).toMatchObject({ missing: 0 });
  metalake.restart();
  for (const name of ['v', 'w']) await metalake.write(user(name));
  expect(await whole(metalake)).toMatchObject({ missing: 1, because: 'broken' });
});

test('a large metalake is rebuilt from its start only on request', async () => {
  const tables = Array.from({ length: LIMITS.chartUnaskedObjects }, (_, at) => table(`t${at}`));
  const metalake = await newMetalake(START);
  await metalake.write(...tables);
  expect(await whole(metalake)).toMatchObject({ missing: 1, because: 'large', points: [{ revision: 2 }] });
  expect(figures(await whole(metalake, { rebuild: true }), 'leaves').flat()).toEqual([1, tables.length + 1]);
});
