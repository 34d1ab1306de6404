import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { brokenChecks, check, FINDING_KINDS, finish, problems, runTest, violations, whatCan } from '../engine';
import { walk } from '../model/tree';
import { DATA_ACTIONS, POLICY_TYPES } from '../model/vocabulary';
import { apply, holdersOf, loadBundle, refreshSample, withAdministrator } from '.';

const FILE = 'public/sample-company.yaml';
const { state } = await loadBundle(readFileSync(FILE, 'utf8'), FILE);
const NOW = Date.parse('2026-12-25');
const LATER = Date.parse('2031-05-05');
const DAY = 86_400_000;
const served = apply(state, [...withAdministrator(state), ...refreshSample(state, LATER)]);

describe('the sample company', () => {
  it('has about 200 tables, 60 people, and 22 policies of every type', () => {
    const types = [...walk(state.catalogs)].map(({ type }) => type);
    expect(types.filter((type) => type === 'TABLE').length).toBeCloseTo(200, -1.5);
    expect(types).toEqual(expect.arrayContaining(['VIEW', 'TOPIC', 'FILESET', 'MODEL', 'FUNCTION']));
    expect(state.users.byId.size).toBe(60);
    expect(state.policies.byId.size).toBe(22);
    expect(new Set([...state.policies.byId.values()].map(({ type }) => type))).toEqual(new Set(POLICY_TYPES));
  });

  it.each([
    ['as a file', state, NOW],
    ['as a server loads it years later', served, LATER],
  ])('has one error or warning of each kind, and passes its tests, %s', (_, world, at) => {
    expect(finish(problems(world, at)).map(({ kind }) => kind)).toEqual(
      FINDING_KINDS.filter(
        (kind) => !['TYPE_MISMATCH', 'UNKNOWN_ATTRIBUTE', 'SUSPECT_SQL', 'REDUNDANT'].includes(kind),
      ),
    );
    expect(world.tests.length).toBeGreaterThan(5);
    expect(world.tests.flatMap((test) => runTest(world, test, at).problems)).toEqual([]);
    expect(world.guardrails.map((guardrail) => finish(violations(world, guardrail, at)))).toEqual([[], []]);
  });

  it('has a guardrail that tagging a topic breaks', () => {
    const object = 'streams.commerce.order_placed';
    const tagged = apply(served, [{ op: 'tag.assign', object, tag: 'sensitivity', values: ['restricted'] }]);
    expect(finish(brokenChecks({ state: served, at: LATER }, { state: tagged, at: LATER }))).toMatchObject([
      { name: served.guardrails[1].name, violations: [{ object }] },
    ]);
  });

  it('lets the governance office manage access and read nothing', () => {
    const user = 'grace.adeyemi';
    expect(DATA_ACTIONS.flatMap((action) => whatCan(state, { user, action, at: NOW }))).toEqual([]);
    expect(whatCan(state, { user, action: 'MANAGE_GRANTS', at: NOW })).toHaveLength([...walk(state.catalogs)].length);
  });

  it('has a manager of one catalog, and technical owners who may each tag their own', () => {
    const managed = whatCan(state, { user: 'dora.kiss', action: 'MANAGE_GRANTS', at: NOW });
    expect(new Set(managed.map((name) => name.split('.')[0]))).toEqual(new Set(['warehouse']));
    for (const { fullName, owners } of state.catalogs.values()) {
      if (!owners.some(({ type }) => type === 'TECHNICAL_OWNER')) continue;
      const needs = [
        { privilege: 'EDIT_TAGS', on: { type: 'CATALOG', name: fullName } },
        { privilege: 'APPLY_TAG', on: { type: 'TAG', name: 'deprecated' } },
      ];
      const besidesGovernance = holdersOf(state, NOW, needs).size - 3;
      expect(besidesGovernance, fullName).toBeGreaterThan(0);
    }
  });

  it("ends the auditors' exception ten days after it is loaded", () => {
    const request = { user: 'nadia.rahman', action: 'SELECT_TABLE', object: 'lakehouse.finance.payroll_journal' };
    expect(check(served, { ...request, at: LATER + 10 * DAY - 1 }).reason).toBe('ALLOWED');
    expect(check(served, { ...request, at: LATER + 10 * DAY }).reason).toBe('DENIED');
  });
});
