import { describe, expect, test } from 'vitest';
import { allow, NOW, smallWorld } from '../../test/small-world';
import { contextOf } from '../../test/views';
import { brokenChecks, finish, runTest } from '../engine';
import { findObject } from '../model/tree';
import { answer } from '../services/console';
import { renameSchema } from '../sources/sync/renames/schemas';
import { apply } from '.';
import { privilegesFor } from './authority/privileges';
import { restore, revert } from './undo';

const REFUSED = { name: 't', user: 'ann', action: 'SELECT_TABLE', object: 'c.s.shut', expect: { allowed: false } };

const worldWith = (asked = {}, guardrails = []) =>
  smallWorld({
    objects: { 'c.s.t': ['open'], 'c.s.shut': { columns: [{ name: 'id' }] }, 'c.other': [] },
    policies: [allow('read', 'open')],
    tests: [{ ...REFUSED, ...asked }],
    guardrails,
  });

const rename = (kind, name, to) => ({ op: `${kind}.update`, name, value: { name: to } });
const brokenBy = (state, ...changes) =>
  finish(brokenChecks({ state, at: NOW }, { state: apply(state, changes), at: NOW })).map(({ sentence }) => sentence);

describe('a test follows a rename', () => {
  const RENAMES = [rename('user', 'ann', 'anna'), rename('role', 'staff', 'crew')];

  test('of its user and of its active roles, and so still notices when that user is let in', async () => {
    const renamed = apply(await worldWith({ activeRoles: ['staff'] }), RENAMES);
    expect(renamed.tests).toMatchObject([{ user: 'anna', activeRoles: ['crew'] }]);
    expect(brokenBy(renamed, { op: 'tag.assign', object: 'c.s.shut', tag: 'open', values: [] })).toHaveLength(1);
  });

  test('when two users swap names', async () => {
    const swap = [rename('user', 'ann', 'x'), rename('user', 'bob', 'ann'), rename('user', 'x', 'bob')];
    expect(apply(await worldWith(), swap).tests[0].user).toBe('bob');
  });

  test('and a write that renames and lets in at once breaks it', async () => {
    const opening = { op: 'tag.assign', object: 'c.s.shut', tag: 'open', values: [] };
    expect(brokenBy(await worldWith({ activeRoles: ['staff'] }), ...RENAMES, opening)).toHaveLength(1);
  });

  test('of its schema, which an import makes anew', async () => {
    const state = await worldWith({ action: 'EDIT_TAGS', object: 'c.s' });
    const step = { changes: [], noteRename: () => {} };
    renameSchema(state, findObject(state, 'c.s').object, 'c.renamed', step);
    expect(apply(state, step.changes).tests[0].object).toBe('c.renamed');
  });

  test('which takes no right to change tests', async () => {
    const state = await worldWith();
    const demands = finish(privilegesFor(state, apply(state, [RENAMES[0]])));
    expect(JSON.stringify(demands)).toContain('MANAGE_USERS');
    expect(JSON.stringify(demands)).not.toContain('change a test');
  });

  test('back through a revert or a restore, with what was edited since', async () => {
    const state = await worldWith({ activeRoles: ['staff'] });
    const renamed = apply(state, RENAMES);
    const live = apply(renamed, [{ op: 'test.update', name: 't', value: { comment: 'Later' } }]);
    expect(apply(live, revert(live, state, renamed)).tests).toEqual([{ ...state.tests[0], comment: 'Later' }]);
    expect(apply(live, restore(live, state)).tests).toEqual(state.tests);
  });

  test('even if it was deleted before, and a revert brings it back', async () => {
    const state = await worldWith();
    const without = apply(state, [{ op: 'test.delete', name: 't' }]);
    const live = apply(without, RENAMES);
    expect(apply(live, revert(live, state, without)).tests[0].user).toBe('anna');
  });
});

describe('a test that names nothing', () => {
  const run = async (asked) => {
    const state = await worldWith(asked);
    return runTest(state, state.tests[0], NOW);
  };

  test.each([
    [{ user: 'anne' }, 'There is no user "anne".'],
    [{ object: 'c.s.shutt' }, 'Did you mean "c.s.shut"?'],
    [{ object: 'c.s.shut.idd' }, 'Did you mean "c.s.shut.id"?'],
    [{ object: 'c.s.t', activeRoles: ['staf'] }, 'There is no role "staf".'],
    [{ user: 'anne', expect: { hidden: [] } }, 'There is no user "anne".'],
    [{ user: 'anne', expect: { reason: 'NO_ALLOW' } }, 'There is no user "anne".'],
  ])('fails: %j', async (asked, problem) => {
    expect(await run(asked)).toMatchObject({ passed: false, problems: [expect.stringContaining(problem)] });
  });

  test.each([
    { user: 'anne', expect: { reason: 'UNKNOWN_USER' } },
    { object: 'c.s.shutt', expect: { allowed: false, reason: 'UNKNOWN_OBJECT' } },
    { activeRoles: ['staf'], expect: { reason: 'NO_TRAVERSAL' } },
  ])('holds if it expects just that: %j', async (asked) => expect((await run(asked)).passed).toBe(true));

  test('is broken by the write that deletes what it names', async () => {
    const state = await worldWith();
    expect(brokenBy(state, { op: 'user.delete', name: 'ann' })).toEqual([expect.stringContaining('no user "ann"')]);
    expect(brokenBy(state, { op: 'object.delete', name: 'c.s.shut' })).toHaveLength(1);
  });
});

describe('a guardrail whose scope names nothing', () => {
  const scoped = (schema) => worldWith({}, [{ name: 'g', tag: 'pii', scope: { catalog: 'c', schema } }]);

  test('fails', async () => {
    const rowOf = async (schema) => (await answer(contextOf(await scoped(schema)), 'guardrails', {})).items[0];
    expect(await rowOf('other')).toMatchObject({ holds: true });
    expect(await rowOf('othr')).toMatchObject({ holds: false, problem: expect.stringContaining('"c.other"?') });
  });

  test('is broken by the write that drops its scope, and by no later one', async () => {
    const drop = { op: 'object.delete', name: 'c.other' };
    expect(brokenBy(await scoped('other'), drop)).toEqual([expect.stringContaining('guards nothing')]);
    expect(brokenBy(await scoped('othr'), drop)).toEqual([]);
  });
});
