import { describe, expect, test } from 'vitest';
import { twoCatalogs } from '../../../test/load';
import { contextOf } from '../../../test/views';
import { apply } from '../../changes';
import { LIMITS } from '../../model/limits';
import { answer } from '.';

const base = await twoCatalogs();
const ask = (name, view, params = {}, state = base) => answer(contextOf(state, name), view, params);
const tagging = (object, tag) => ({ changes: [{ op: 'tag.assign', object, tag, values: [] }] });

describe('my access', () => {
  test('gives the filter, the masks and the end of what I read', async () => {
    const { counts, rows } = await ask('paula', 'myAccess', { list: 'readable' });
    expect(counts).toEqual({ readable: 1, limited: 1, ending: 1, closed: 4 });
    expect(rows.items).toMatchObject([
      {
        ref: { name: 'sales.eu.orders' },
        filter: "region = 'EU'",
        columns: [{ name: 'email', mask: 'HASH' }],
        until: Date.parse('2090-01-01'),
      },
    ]);
  });

  test('has no end where another rule carries on, and ends where a deny starts', async () => {
    const endsOf = async (...changes) =>
      (await ask('paula', 'myAccess', { list: 'ending' }, apply(base, changes))).rows.items.map(({ until }) => until);
    const privileges = ['SELECT_TABLE'];
    const granted = {
      op: 'grant.add',
      role: 'analyst',
      type: 'TABLE',
      fullName: 'sales.eu.orders',
      effect: 'ALLOW',
      privileges,
    };
    const content = { effect: 'DENY', actions: privileges, role: 'analyst', validFrom: '2095-01-01' };
    const value = { name: 'later', policyType: 'system_access_control', content, bindings: [{ tag: 'certified' }] };
    expect(await endsOf(granted)).toEqual([]);
    expect(await endsOf(granted, { op: 'policy.create', value })).toEqual([Date.parse('2095-01-01')]);
  });

  test('says why I cannot read the rest', async () => {
    const { rows } = await ask('paula', 'myAccess', { list: 'closed', q: 'sales' });
    expect(rows.items).toMatchObject([
      { ref: { name: 'sales.eu.leads' }, reason: 'NO_ALLOW' },
      { ref: { name: 'sales.eu.margins' }, reason: 'CONFLICT', summary: expect.stringContaining('deny_secret') },
    ]);
  });
});

test('what I own lists ownerships through groups too, with the policies that name them', async () => {
  const owned = async (name) => (await ask(name, 'myOwnerships')).items;
  expect(await owned('tess')).toMatchObject([
    {
      ref: { name: 'sales' },
      type: 'TECHNICAL_OWNER',
      via: { name: 'platform' },
      byItself: false,
      policies: [{ definition: { name: 'owners_tag' } }],
      actions: ['EDIT_TAGS'],
    },
  ]);
  expect(await owned('paula')).toMatchObject([{ ref: { name: 'money' }, type: 'CURATOR', policies: [] }]);
  expect(await owned('cara')).toMatchObject([{ ref: { name: 'revenue' }, byItself: true }]);
  expect(await owned('bob')).toEqual([]);
  expect((await ask('bob', 'ownerTypes')).at(-1)).toBe('CURATOR');
});

test('an object’s stewards come with why, and others’ only for whoever oversees it', async () => {
  const stewards = (name, object) => ask(name, 'stewards', { object });
  const { items, partial } = await stewards('manny', 'sales.eu.orders.email');
  expect([items.map(({ user }) => user), partial]).toEqual([['manny', 'olga', 'tess'], false]);
  expect(items[0].by).toMatchObject([
    { actions: ['EDIT_TAGS', 'EDIT_STRUCTURE', 'MANAGE_GRANTS'], step: { kind: 'grant', on: { name: 'sales' } } },
  ]);
  expect(await stewards('tess', 'sales.eu.orders')).toMatchObject({
    partial: true,
    items: [
      {
        user: 'tess',
        by: [{ actions: ['EDIT_TAGS'], step: { policy: 'owners_tag', route: { groups: ['platform'] } } }],
      },
    ],
  });
  expect((await stewards('tess', 'hr')).items).toEqual([]);
});

test('a write is known beforehand to go through, to need approval, or to lack a privilege', async () => {
  const verdict = (...args) => ask('tess', 'verdict', tagging(...args));
  const on = (name) => ({ name });
  expect(await verdict('sales.eu.leads', 'note')).toMatchObject({ outcome: 'allowed' });
  expect(await verdict('sales.eu.leads', 'certified')).toMatchObject({
    outcome: 'approval',
    missing: [{ privilege: 'MANAGE_GRANTS', on: on('sales.eu.leads') }],
  });
  expect(await verdict('hr.pay.salaries', 'pii')).toMatchObject({
    outcome: 'refused',
    missing: [
      { privilege: 'APPLY_TAG', on: on('pii') },
      { privilege: 'EDIT_TAGS', on: on('hr.pay.salaries') },
    ],
  });
  expect(await verdict('sales.eu.nothing', 'note')).toMatchObject({ outcome: 'faulty' });
});

test('who has a privilege is told only to someone who lacks it, owners last, and never for data', async () => {
  const holders = (name, privilege) => ask(name, 'holders', { privilege, on: { type: 'CATALOG', name: 'sales' } });
  expect(await holders('paula', 'EDIT_TAGS')).toEqual({ names: ['manny', 'tess', 'olga'], more: false });
  await expect(holders('tess', 'EDIT_TAGS')).rejects.toThrow('You have EDIT_TAGS there yourself.');
  await expect(holders('paula', 'SELECT_TABLE')).rejects.toMatchObject({ kind: 'invalid' });
});

describe('the graph of collections', () => {
  const linksOf = ({ nodes, edges }) => edges.map((edge) => edge.map((at) => nodes[at].name).join(' in '));

  test('holds every link, in a loop too', async () => {
    const graph = await ask('paula', 'collectionGraph', { around: 'revenue' });
    expect(linksOf(graph)).toEqual(['company in money', 'money in company', 'revenue in money']);
    expect(graph.omitted).toEqual({ nodes: 0, edges: 0 });
  });

  test('keeps to the nearest of many, leaves none hanging, and counts the rest', async () => {
    const earlier = (at) => Array.from({ length: at }, (_, other) => `c${other}`).slice(-10);
    const many = Array.from({ length: 200 }, (_, at) => ({
      op: 'collection.create',
      value: { name: `c${at}`, type: 'DOMAIN', in: earlier(at) },
    }));
    const { nodes, edges, omitted } = await ask('paula', 'collectionGraph', { around: 'c100' }, apply(base, many));
    expect([nodes.length, edges.length, omitted.nodes]).toEqual([LIMITS.graphNodes, LIMITS.graphEdges, 163]);
    expect(nodes.every(({ name }) => Math.abs(name.slice(1) - 100) <= 20)).toBe(true);
    expect(new Set(edges.flat()).size).toBe(nodes.length);
    expect(omitted.edges).toBeGreaterThan(0);
  });
});
