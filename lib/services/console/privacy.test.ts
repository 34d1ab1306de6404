import { describe, expect, test } from 'vitest';
import { twoCatalogs } from '../../../test/load';
import { NOW } from '../../../test/random-world';
import { contextOf } from '../../../test/views';
import { dryRunOf } from '../plans/dry-run';
import { apply } from '../../changes';
import { evaluateProposal } from '../../changes/proposals';
import { fixesFor } from '../../changes/fixes';
import { finish, problems } from '../../engine';
import { fingerprint } from '../../model/describe';
import { isRefusal } from '../../model/faults';
import { findObject } from '../../model/tree';
import { answer, VIEWS } from '.';
import * as TARGET_VIEWS from '../rollout/views';

const base = await twoCatalogs();
const grant = (role, type, fullName, effect, ...privileges) => ({
  op: 'grant.add',
  role,
  type,
  fullName,
  effect,
  privileges,
});
const give = (role, name) => ({ op: 'role.give', role, kind: 'user', name });
const tagging = (object, tag) => ({ op: 'tag.assign', object, tag, values: [] });

/** Other people's access to hr. */
const IN_HR = [
  grant('payroll', 'TABLE', 'hr.pay.salaries', 'DENY', 'SELECT_TABLE'),
  grant('tagger', 'TABLE', 'hr.pay.salaries', 'ALLOW', 'SELECT_TABLE'),
  grant('payroll', 'CATALOG', 'hr', 'DENY', 'USE_CATALOG'),
  grant('payroll', 'TAG', 'note', 'DENY', 'APPLY_TAG'),
  { op: 'test.delete', name: 'bob reads no salaries' },
];
const setting = (kind, name, value) => ({ op: `${kind}.update`, name, value });
const OF_USERS = [setting('user', 'bob', { attributes: { region: ['apac'], clearance: 'high' } })];
const OF_GROUPS = [setting('group', 'finance', { attributes: { region: ['apac'], budget: 'large' } })];
/** And to sales; and who there is, in which groups, with which roles. */
const ANYWHERE = [
  ...IN_HR,
  ...OF_USERS,
  ...OF_GROUPS,
  setting('user', 'bob', { validUntil: '2026-06-10' }),
  grant('payroll', 'CATALOG', 'sales', 'ALLOW', 'SELECT_TABLE'),
  grant('payroll', 'TABLE', 'sales.eu.orders', 'DENY', 'SELECT_TABLE'),
  { op: 'user.create', value: { name: 'zed', roles: ['staff', 'analyst'] } },
  { op: 'group.create', value: { name: 'secret_project', users: ['zed', 'bob'] } },
  { op: 'role.create', value: { name: 'whistleblower' } },
  { op: 'role.take', role: 'analyst', kind: 'user', name: 'bob' },
  { op: 'group.addMember', group: 'finance', kind: 'user', name: 'zed' },
  { op: 'guardrail.delete', name: 'pii stays masked' },
];

/** A draft that changes access in both catalogs, and would let either viewer see everything. */
const DRAFT = [
  tagging('hr.pay.salaries', 'certified'),
  tagging('sales.eu.leads', 'certified'),
  { op: 'policy.update', name: 'hash_pii', value: { enabled: false } },
  { op: 'tag.unassign', object: 'hr.pay.bonuses', tag: 'secret' },
  give('audit', 'paula'),
  give('audit', 'manny'),
];
const WRITES = [
  [tagging('hr.pay.salaries', 'open'), tagging('sales.eu.leads', 'open')],
  [tagging('hr.pay.salaries', 'certified')],
  [tagging('hr.pay.salaries', 'secret'), tagging('hr.pay.salaries', 'open')],
  [{ op: 'tag.unassign', object: 'hr.pay.salaries.email', tag: 'pii' }],
  [{ op: 'object.delete', name: 'hr.pay.salaries' }],
  [
    {
      op: 'object.update',
      name: 'hr.pay.salaries',
      value: { columns: [{ name: 'email', tags: ['pii'] }, { name: 'iban' }] },
    },
  ],
  [{ op: 'role.update', name: 'payroll', value: { grants: [] } }],
  [give('analyst', 'bob')],
  [
    {
      op: 'policy.create',
      value: {
        name: 'for_hiring',
        policyType: 'system_access_control',
        content: { action: 'SELECT_TABLE', role: 'hiring', scope: { catalog: 'sales' } },
        bindings: [{ tag: 'certified' }],
      },
    },
  ],
];

const OBJECTS = ['hr', 'hr.pay.salaries', 'hr.pay.salaries.email', 'hr.pay.bonuses', 'sales.eu.leads'];
const SOURCES = [{ draft: 1 }, { proposal: 1 }, { from: 0, to: 1 }, { moment: Date.parse('2090-01-01') }];
const THINGS = { user: 'bob', group: 'finance', role: 'payroll', tag: 'note', policy: 'hash_pii', collection: 'money' };
const FINDINGS = finish(problems(apply(base, ANYWHERE), NOW));
const KEYS = FINDINGS.map(({ key }) => key);
const FIXES = FINDINGS.flatMap((finding) =>
  finish(fixesFor(apply(base, ANYWHERE), finding, NOW))
    .slice(0, 1)
    .map(({ changes }) => ({ key: finding.key, id: fingerprint(changes) })),
);
const each = (list, question) => list.flatMap(question);

/** Each view takes from a question the parameters that it knows. */
const QUESTIONS = [
  ...each(FIXES, (fix) => [fix, { fix }]),
  { id: 1, draft: 1, revision: 1, name: 'pii stays masked', type: 'TECHNICAL_OWNER', around: 'money' },
  { to: 'tag.assign', name: 'hr.pay.salaries', privilege: 'EDIT_OWNERS', on: { type: 'CATALOG', name: 'hr' } },
  ...each(['', 'zed', 'zeb', 'whistle'], (q) => ({ kinds: ['user', 'group', 'role'], q })),
  ...each(['user', 'group', 'role'], (by) => [{ by }, { by, under: 'hr' }, { by, under: 'hr.pay' }]),
  ...each(['readable', 'closed'], (list) => ({ list })),
  ...each(['error', 'warning', 'info'], (severity) => ({ severity })),
  ...each(KEYS, (key) => each(['users', 'objects'], (list) => ({ key, list }))),
  ...each(OBJECTS, (object) => [
    { kind: 'object', name: object, object, until: '2027-01-01' },
    ...each(['cara', 'tess', 'paula', 'manny', 'zed'], (user) => ({ object, user, source: { draft: 1 } })),
  ]),
  ...each(Object.entries(THINGS), ([kind, name]) =>
    each(['groups', 'roles', 'members', 'holders', 'policies', 'owned'], (relation) => ({ kind, name, relation })),
  ),
  ...each(SOURCES, (source) => [
    ...each(['user', 'group', 'role', 'schema'], (by) => ({ source, by })),
    ...each([0, 1], (index) => ({ source, index, page: index + 1 })),
    { source, stewardship: true },
    { source, who: { kind: 'group', name: 'finance' } },
  ]),
  ...each(WRITES, (changes) => each(['users', 'objects'], (list) => ({ changes, list, policy: 'read_certified' }))),
  ...[{ scope: 'hr' }, { tag: 'pii' }, { group: 'finance' }, { group: 'secret_project' }],
  { tag: 'pii', objects: OBJECTS },
  ...each(['word', 'attribute', 'tag'], (of) => ({ of, sql: 'id > 1', place: { kind: 'FILTER' } })),
  ...each([undefined, 'apac'], (value) => ({ attribute: 'region', value })),
  ...each(['read_certified', 'hash_pii'], (policy) => ({ policy, policies: [policy] })),
  ...[{ sort: 'people' }, { reach: 'none' }, { subject: { kind: 'user', name: 'bob' } }],
  ...each(['toDecide', 'waiting', 'closed'], (box) => ({ box })),
  ...each(['bob', 'payroll', 'salaries'], (q) => [{ q }, { q, severity: 'error' }, { q, severity: 'warning' }]),
  { severity: 'error', refused: { user: 'bob', object: 'hr.pay.salaries' } },
  { source: { proposal: 1, entry: true } },
];

/** These show what is no part of a state. `lib/auth` and `lib/store` decide who sees them. */
const { imports, importReport, importNotes, importGone, connections, credentials, securityLog, ...OTHERS } = VIEWS;
/** Nor are targets: `lib/services/rollout` decides, and its tests ask. */
const OF_STATE = Object.fromEntries(Object.entries(OTHERS).filter(([name]) => !(name in TARGET_VIEWS)));

/** With one draft and one proposal that the viewer may open, and seen live or through that draft. */
function contextsOf(live, name) {
  const state = apply(live, DRAFT);
  const proposal = {
    id: 1,
    proposer: live.users.byName.get('manny'),
    changes: WRITES[1],
    needed: [],
    firstApprovals: [],
  };
  const opened = { proposal, evaluation: finish(evaluateProposal(live, proposal, NOW)), part: 'proposer' };
  const salaries = findObject(live, 'hr.pay.salaries').object;
  const approved = {
    ...proposal,
    proposer: live.users.byName.get('bob'),
    request: { object: salaries.fullName, objectId: salaries.id, until: NOW + 1 },
    outcome: { status: 'approved', by: live.users.byName.get(name), at: NOW },
  };
  const context = {
    ...contextOf(live, name),
    draft: async () => ({ id: 1, version: 1, state, steps: [], stale: new Map() }),
    proposals: {
      reset: async () => [],
      inviters: async () => [],
      open: async () => [opened],
      one: async () => opened,
      requests: async () => [approved, { ...approved, outcome: undefined }],
      closed: async () => ({ heads: [approved], total: 1 }),
    },
  };
  return [context, { ...context, state }];
}

/** By view: every answer and refusal, as the browser would get it. */
async function everythingTold(live, name) {
  const told = new Map();
  const contexts = contextsOf(live, name);
  for (const [view, { params }] of Object.entries(OF_STATE)) {
    const asked = new Set(QUESTIONS.map((question) => JSON.stringify(params.safeParse(question).data)));
    asked.delete(undefined);
    const replies = [];
    for (const context of contexts) {
      for (const question of asked) {
        const reply = await answer(context, view, JSON.parse(question)).catch((error) => {
          if (!isRefusal(error)) throw error;
          return { refused: error.message, missing: error.missing };
        });
        replies.push(`${question} ${JSON.stringify(reply)}`);
      }
    }
    told.set(view, replies);
  }
  return told;
}

const differing = (a, b) => [...a.keys()].filter((view) => a.get(view).join() !== b.get(view).join());

describe('two states that differ only in what someone may not see', () => {
  test.each([
    ['a plain user', 'paula', ANYWHERE],
    ['a technical owner', 'tess', ANYWHERE.filter(({ role }) => role !== 'tagger')],
    ['a keeper of users', 'uma', [...IN_HR, ...OF_GROUPS]],
    ['a keeper of groups', 'gus', [...IN_HR, ...OF_USERS]],
    ['the grant manager of another catalog', 'manny', IN_HR],
  ])('give %s the same answers from every view', async (_, name, secrets) => {
    const [one, other] = [await everythingTold(base, name), await everythingTold(apply(base, secrets), name)];
    for (const view of Object.keys(OF_STATE)) {
      expect(one.get(view).length, `No question fits the view ${view}`).toBeGreaterThan(0);
      expect(other.get(view), view).toEqual(one.get(view));
    }
  });

  test('are asked something by every view that gets an answer, from an owner or a plain user', async () => {
    const told = [await everythingTold(apply(base, IN_HR), 'olga'), await everythingTold(base, 'paula')];
    const isAnswer = (reply) => !/ (null|\[\]|\{"refused":.*)$/.test(reply);
    expect(Object.keys(OF_STATE).filter((view) => !told.some((each) => each.get(view).some(isAnswer)))).toEqual([]);
  });

  test('are told apart by an owner, so the questions do reach what is hidden', async () => {
    const whole = await everythingTold(base, 'olga');
    expect(differing(whole, await everythingTold(apply(base, IN_HR), 'olga'))).toEqual(
      expect.arrayContaining([
        ...['grid', 'objectAccess', 'personAccess', 'explanation', 'exposures', 'grantsOn', 'grants', 'role'],
        ...['findingCounts', 'findings', 'finding', 'findingHits', 'fixes', 'tests', 'counterexamples', 'dependents'],
        ...['planSummary', 'planRisks', 'planBroken', 'planFacet', 'planPairs', 'planExplanations', 'planFindings'],
        ...['preview', 'previewBroken', 'previewFindings', 'accessReview', 'attention', 'entryOffer'],
      ]),
    );
    expect(differing(whole, await everythingTold(apply(base, ANYWHERE), 'olga'))).toEqual(
      expect.arrayContaining([
        ...['attribute', 'attributes', 'attributeValues', 'attributeHolders', 'heldAttributes'],
        'fixChanges',
        'names',
        'totals',
        'related',
        'user',
        'group',
        'guardrails',
        'future',
        'policyReach',
        'policyReaches',
        'policyPeople',
        'policies',
      ]),
    );
  });

  test('give the same dry run, which says that it is partial', async () => {
    const dryRuns = (state) =>
      Promise.all(
        WRITES.slice(0, 5).map(async (changes) => {
          const { rights, preview } = contextOf(state, 'manny');
          return JSON.parse(JSON.stringify(await dryRunOf({ ...(await preview(changes)), rights, revision: 1 }, {})));
        }),
      );
    const runs = await dryRuns(base);
    expect(await dryRuns(apply(base, IN_HR))).toEqual(runs);
    expect(runs[0]).toMatchObject({
      partial: true,
      headline: '3 people gain read on 1 table, as far as you may see',
      summary: { gained: 3 },
      changes: [{ users: ['bob', 'cara', 'paula'], objects: ['sales.eu.leads'] }],
    });
  });
});

describe('the grant manager of one catalog', () => {
  const ask = (view, params = {}) => answer(contextOf(base, 'manny'), view, params);

  test('gets the simulator, the findings, the tests and the grants of that catalog', async () => {
    expect((await ask('grid')).columns.items.map(({ name }) => name)).toEqual(['sales']);
    expect((await ask('objectAccess', { object: 'sales.eu.orders' })).counts).toMatchObject({ limited: 4 });
    expect((await ask('personAccess', { user: 'cara' })).rows.total).toBe(3);
    const [conflict] = (await ask('findings', { severity: 'error' })).items;
    expect((await ask('findingHits', { key: conflict.key, list: 'objects' })).items).toMatchObject([
      { name: 'sales.eu.margins' },
    ]);
    expect((await ask('tests')).items).toMatchObject([{ definition: { name: 'bob reads no leads' } }]);
    expect((await ask('grants', { name: 'sales_grants' })).items).toMatchObject([{ fullName: 'sales' }]);
  });

  test('is told what is missing for another catalog, and for the history', async () => {
    await expect(ask('objectAccess', { object: 'hr.pay.salaries' })).rejects.toThrow(
      'takes MANAGE_GRANTS on the table "hr.pay.salaries", or VIEW_ACCESS on the metalake "prod".',
    );
    await expect(ask('history')).rejects.toThrow('VIEW_ACCESS');
    await expect(ask('planSummary', { source: { from: 0, to: 1 } })).rejects.toThrow('VIEW_ACCESS');
  });
});

test('taking someone else’s name in a draft shows nothing of theirs', async () => {
  const rename = (name, to) => ({ op: 'user.update', name, value: { name: to } });
  const state = apply(base, [rename('uma', 'former'), rename('cara', 'uma')]);
  const context = { ...contextOf(base, 'uma'), state, draft: async () => ({ state }) };
  const asked = { user: 'uma', object: 'hr.pay.salaries', source: { draft: 1 } };
  for (const view of ['explanation', 'personAccess', 'planExplanations'])
    await expect(answer(context, view, asked), view).rejects.toMatchObject({ kind: 'forbidden' });
  expect((await answer(context, 'planPairs', asked)).total).toBe(0);
  expect((await answer(context, 'user', { name: 'uma' })).definition.roles).toBeUndefined();
  expect(await answer(context, 'myAccess', { list: 'readable' })).toMatchObject({
    user: 'former',
    counts: { readable: 0 },
  });
});

test('delegates know of people as far as their job needs', async () => {
  const listed = async (name, kind, state = base) =>
    (await answer(contextOf(state, name), 'names', { kinds: [kind] })).total;
  const all = (name, state) => Promise.all(['user', 'group', 'role'].map((kind) => listed(name, kind, state)));
  expect(await all('paula'), 'herself and her own roles').toEqual([1, 0, 2]);
  expect(await all('uma')).toEqual([9, 0, 1]);
  expect(await all('gus')).toEqual([9, 2, 1]);
  expect(await all('manny')).toEqual([9, 2, 8]);
  expect(await all('cara'), 'who owns a collection, and so chooses its owners').toEqual([9, 2, 3]);
  const choosing = apply(base, [grant('tagger', 'TABLE', 'sales.eu.leads', 'ALLOW', 'EDIT_OWNERS')]);
  expect(await all('tess', choosing)).toEqual([9, 2, 2]);

  const { definition, seen } = await answer(contextOf(base, 'gus'), 'group', { name: 'finance' });
  expect([definition, seen]).toEqual([{ name: 'finance', users: ['cara'], groups: [] }, undefined]);
});
