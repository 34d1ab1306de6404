import { expect, test } from 'vitest';
import { twoCatalogs, stateOf } from '../../test/load';
import { dice, edited, NOW, randomWorld, withGuardrails } from '../../test/random-world';
import { rightsNamed } from '../../test/views';
import { check, finish, problems, review, whoCan } from '../engine';
import { findObject } from '../model/tree';
import { isDataAction } from '../model/vocabulary';
import { apply, isPartial, visibleProblems, visibleReview, visibleUsers } from '.';

const base = await twoCatalogs();
const sides = (...states) => states.map((state) => ({ state, at: NOW }));
const grant = (role, type, fullName, effect, privilege) => ({
  op: 'grant.add',
  ...{ role, type, fullName, effect, privileges: [privilege] },
});

const linesOf = (entries) =>
  entries.flatMap(({ kind, action, users, object, objects = [object] }) =>
    users.names().flatMap((user) => objects.map((name) => ({ kind, action, user, object: name }))),
  );
const sorted = (lines) => lines.map((line) => JSON.stringify(line)).sort();

test('a review holds exactly the caller’s own access and that on what they manage, on random worlds', async () => {
  const met = { kept: 0, hidden: 0 };
  for (let seed = 1; seed <= 40; seed++) {
    const d = dice(seed);
    const world = withGuardrails(d, randomWorld(d));
    const loaded = await stateOf(world);
    const { type, fullName } = d.pick(world.objects);
    const before = apply(loaded, [grant('r0', type, fullName, 'ALLOW', 'MANAGE_GRANTS')]);
    const after = await stateOf(edited(d, edited(d, world)), before);
    const whole = finish(review(...sides(before, after)));

    for (const { name } of world.users) {
      const rights = rightsNamed(before, name);
      const manages = (object) =>
        findObject(before, object)
          ? check(before, { user: name, action: 'MANAGE_GRANTS', object, at: NOW }).allowed
          : /[.:]/.test(object)
            ? manages(object.replace(/[.:][^.:]*$/, ''))
            : rights.has({ privilege: 'MANAGE_GRANTS', on: { type: 'METALAKE', name: before.name } });
      const isShown = ({ user, object }) => rights.seesEveryone || user === name || manages(object);
      const cut = finish(visibleReview(rights, ...sides(before, after)));
      const violations = ({ broken }) => linesOf(broken.flatMap((each) => each.violations));
      const kept = linesOf(whole.plan.changes).filter(isShown);

      expect(sorted(linesOf(cut.plan.changes)), `seed ${seed}`).toEqual(sorted(kept));
      expect(sorted(linesOf(cut.risks)), `seed ${seed}`).toEqual(sorted(linesOf(whole.risks).filter(isShown)));
      expect(violations(cut).every(isShown), `seed ${seed}`).toBe(true);
      expect(cut.plan.summary.gained).toBe(
        kept.filter(({ kind, action }) => kind === 'GAINED' && isDataAction(action)).length,
      );
      const hidden = linesOf(whole.plan.changes).length - kept.length;
      expect(cut.partial || hidden === 0, `seed ${seed}`).toBe(true);
      met.kept += kept.filter(({ user }) => user !== name && cut.partial).length;
      met.hidden += hidden;
    }
  }
  expect(Math.min(met.kept, met.hidden)).toBeGreaterThan(50);
});

test('only an owner, VIEW_ACCESS, or MANAGE_GRANTS on the metalake that nothing denies, gives whole answers', () => {
  const whole = (state) => [...state.users.byName.keys()].filter((name) => !isPartial(rightsNamed(state, name)));
  expect(whole(base)).toEqual(['olga', 'vera']);
  const managing = apply(base, [grant('hiring', 'METALAKE', undefined, 'ALLOW', 'MANAGE_GRANTS')]);
  expect(whole(managing)).toEqual(['olga', 'uma', 'vera']);
  const barred = [
    grant('hiring', 'TABLE', 'hr.pay.salaries', 'DENY', 'MANAGE_GRANTS'),
    grant('audit', 'METALAKE', undefined, 'DENY', 'VIEW_ACCESS'),
  ];
  expect(whole(apply(managing, barred))).toEqual(['olga']);
});

test('a new object is judged by its nearest ancestor in the live state, not by the rights that it would bring', () => {
  const after = apply(base, [
    { op: 'object.create', value: { type: 'TABLE', fullName: 'sales.us.orders', tags: ['certified'] } },
    { op: 'object.create', value: { type: 'SCHEMA', fullName: 'hr.mine', owners: [{ user: 'manny' }] } },
    { op: 'object.create', value: { type: 'TABLE', fullName: 'hr.mine.copy', tags: ['certified'] } },
  ]);
  const lines = linesOf(finish(visibleReview(rightsNamed(base, 'manny'), ...sides(base, after))).plan.changes);
  const readersOf = (name) =>
    lines.filter(({ object, action }) => object === name && action === 'MODIFY_TABLE').map(({ user }) => user);
  expect([readersOf('sales.us.orders'), readersOf('hr.mine.copy')]).toEqual([['olga'], ['manny']]);
});

test('a finding does not keep the people whom only a hidden object brought into it', () => {
  const state = apply(base, [grant('payroll', 'CATALOG', 'sales', 'DENY', 'USE_CATALOG')]);
  const hit = (found) => found.find(({ kind }) => kind === 'CONFLICT').users.names();
  expect(hit(finish(problems(state, NOW)))).toEqual(['bob', 'cara', 'paula']);
  expect(hit(finish(visibleProblems(rightsNamed(state, 'manny'), state, NOW)))).toEqual(['bob', 'paula']);
  expect(finish(visibleProblems(rightsNamed(state, 'paula'), state, NOW))).toEqual([]);
});

test('who can read an object is everyone for its manager, and oneself for anyone else', () => {
  const object = 'sales.eu.orders.email';
  const seenBy = (name) =>
    visibleUsers(rightsNamed(base, name), base)(object, whoCan(base, { object, at: NOW })).names();
  expect(['manny', 'paula', 'tess'].map(seenBy)).toEqual([['bob', 'cara', 'olga', 'paula'], ['paula'], []]);
});

test('a preview that moves a table into the caller’s schema tells nothing of who reads it', () => {
  const before = apply(base, [
    { op: 'object.create', value: { type: 'SCHEMA', fullName: 'hr.mine', owners: [{ user: 'paula' }] } },
  ]);
  const after = apply(before, [
    { op: 'object.rename', name: 'hr.pay.salaries', to: 'hr.mine.salaries' },
    grant('staff', 'TABLE', 'hr.mine.salaries', 'DENY', 'SELECT_TABLE'),
    grant('payroll', 'TABLE', 'hr.mine.salaries', 'DENY', 'SELECT_TABLE'),
  ]);
  const usersIn = ({ plan }) => [...new Set(linesOf(plan.changes).map(({ user }) => user))];
  expect(usersIn(finish(review(...sides(before, after)))).length).toBeGreaterThan(1);
  expect(usersIn(finish(visibleReview(rightsNamed(before, 'paula'), ...sides(before, after))))).toEqual(['paula']);
});
