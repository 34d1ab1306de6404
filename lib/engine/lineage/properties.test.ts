import { expect, test } from 'vitest';
import { enough } from '../../../test/effort';
import { forWorldsOf } from '../../../test/for-worlds';
import { stateOf } from '../../../test/load';
import { attributeWorld, edited, NOW, ROLES, TIMES, viewWorld } from '../../../test/random-world';
import { decide, personOf, restrictionsBehind } from '../../../test/reference';
import { apply } from '../../changes';
import { restore } from '../../changes/undo';
import {
  check,
  engineOf,
  explain,
  findingsDiff,
  finish,
  identitiesOf,
  plan,
  problems,
  redundancies,
  restrictionsShown,
  diffFindings,
  whatCan,
  whoCan,
} from '..';

const forWorlds = forWorldsOf((d, seed) => (seed % 4 === 0 ? attributeWorld : viewWorld)(d));

const sorted = (lines) => [...new Set(lines)].sort();
const viewsOf = (world) => world.objects.filter(({ type }) => type === 'VIEW');

/** The reference decision of each user on each view. */
const readsOf = (world, moment = { at: NOW }) =>
  viewsOf(world).flatMap((view) =>
    world.users.map((person) => {
      const request = { user: person.name, action: 'SELECT_VIEW', object: view.fullName, ...moment };
      return { view, person, request, ...request, ...decide(world, request) };
    }),
  );

test('decisions and listings on views equal those of the reference evaluator', async () => {
  await forWorlds(90, ({ d, world, state, seed }) => {
    const moment = { at: Date.parse(d.pick(TIMES)), activeRoles: d.chance(0.3) ? d.some(ROLES, 0.6) : undefined };
    const reads = readsOf(world, moment);
    const allowed = reads.filter((read) => read.allowed);
    for (const { request, reason } of reads) expect(check(state, request).reason, seed).toBe(reason);
    for (const { fullName: object } of viewsOf(world)) {
      const users = allowed.filter((read) => read.object === object).map(({ user }) => user);
      expect(whoCan(state, { object, ...moment }).names(), seed).toEqual(users.sort());
    }
    for (const { name: user } of world.users) {
      const objects = allowed.filter((read) => read.user === user).map(({ object }) => object);
      expect(whatCan(state, { user, action: 'SELECT_VIEW', ...moment }), seed).toEqual(objects.sort());
    }
  });
});

test('the restrictions behind a view are those that the reference evaluator finds, cleared in each way', async () => {
  const seen = new Set();
  await forWorlds(150, ({ world, state, seed }) => {
    const lineOf = ({ policy, view, source, column }) => [policy.name, view.fullName, source.fullName, column].join();
    for (const { view, person, request, allowed, reason } of readsOf(world)) {
      const behind = restrictionsBehind(world, personOf(world, person, undefined), NOW, view);
      const shown = restrictionsShown(state, view.fullName, NOW, engineOf(state).person(person.name));
      expect(sorted(shown.map(lineOf)), seed).toEqual(sorted(behind.filter((one) => !one.clearedBy).map(lineOf)));

      const { sources } = explain(state, request).explanation;
      expect(sorted(sources.map(({ step, through }) => `${step.policy} ${through.at(-1)}`)), seed).toEqual(
        sorted(behind.map(({ policy, view: reader }) => `${policy.name} ${reader.fullName}`)),
      );
      for (const { policy, view: reader, column, clearedBy } of behind) {
        const kind = policy.content.effect ?? policy.policyType;
        if (allowed) seen.add(`${kind} cleared by ${clearedBy}`);
        if (reason === 'RESTRICTED_SOURCE' && !clearedBy)
          seen.add(`${kind} on a ${column ? 'column' : 'leaf'}`).add(reader === view ? 'near' : 'far');
      }
    }
  });
  expect([...seen]).toEqual(
    expect.arrayContaining([
      'near',
      'far',
      'DENY on a leaf',
      'DENY on a column',
      'system_row_filter on a leaf',
      'system_column_mask on a column',
      'DENY cleared by REVIEWED',
      'system_column_mask cleared by REVIEWED',
      'system_row_filter cleared by REVIEWED',
      'system_row_filter cleared by FILTER',
    ]),
  );
});

test('a finding holds exactly the users and views that its policy is the cause of refusing', async () => {
  let count = 0;
  await forWorlds(90, ({ world, state, seed }) => {
    const expected = readsOf(world)
      .filter(({ reason }) => reason === 'RESTRICTED_SOURCE')
      .flatMap(({ rules, user, object }) => rules.flatMap(({ name }) => [`${name} ${user}`, `${name} ${object}`]));
    const found = finish(problems(state, NOW))
      .filter(({ kind }) => kind === 'RESTRICTED_SOURCE')
      .flatMap(({ policies, users, objects }) => [...users.names(), ...objects].map((name) => `${policies} ${name}`));
    expect(found.sort(), seed).toEqual(sorted(expected));
    count += found.length;
  });
  expect(count).toBeGreaterThan(enough(200));
});

test('a plan and its findings reach the views over what changed', async () => {
  let reached = 0;
  await forWorlds(300, async ({ d, world, state, seed }) => {
    const next = edited(d, world);
    const nextState = apply(state, restore(state, await stateOf(next, state)));
    const [before, after] = [readsOf(world), readsOf(next)];
    const flips = after.filter((read, at) => read.allowed !== before[at].allowed);
    const found = finish(plan(state, nextState, NOW))
      .changes.filter(({ kind, action }) => kind !== 'CHANGED' && action === 'SELECT_VIEW')
      .flatMap(({ kind, users, objects }) => users.names().flatMap((u) => objects.map((o) => `${kind} ${u} ${o}`)));
    expect(found.sort(), seed).toEqual(
      sorted(flips.map(({ allowed, user, object }) => `${allowed ? 'GAINED' : 'LOST'} ${user} ${object}`)),
    );
    reached += flips.filter(
      ({ view, reason }) => world.objects.includes(view) && reason === 'RESTRICTED_SOURCE',
    ).length;

    const whole = finish(diffFindings(...[state, nextState].map((each) => finish(problems(each, NOW)))));
    const quick = finish(findingsDiff({ state, at: NOW }, { state: nextState, at: NOW }));
    for (const side of ['appear', 'go'])
      for (const finding of whole[side]) {
        const told = quick[side].flatMap(identitiesOf);
        expect(
          identitiesOf(finding).some((id) => told.includes(id)),
          `${seed} ${finding.key}`,
        ).toBe(true);
      }
  });
  expect(reached).toBeGreaterThan(enough(20));
});

test('a policy is redundant exactly when removing it leaves the plan empty, and is not dead unless it is', async () => {
  await forWorlds(120, ({ state, seed }) => {
    const idle = [...state.policies.byName.keys()].filter(
      (name) => finish(plan(state, apply(state, [{ op: 'policy.delete', name }]), NOW)).changes.length === 0,
    );
    expect(
      finish(redundancies(state, NOW)).flatMap(({ policies }) => policies),
      seed,
    ).toEqual(idle.sort());
    const dead = finish(problems(state, NOW)).filter(({ kind }) => kind === 'DEAD_POLICY');
    expect(idle, seed).toEqual(expect.arrayContaining(dead.flatMap(({ policies }) => policies)));
  });
});
