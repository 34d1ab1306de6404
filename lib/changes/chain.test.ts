import { expect, test } from 'vitest';
import { enough, seeds } from '../../test/effort';
import { stateOf } from '../../test/load';
import { randomSurgery } from '../../test/random-draft';
import { dice, edited, NOW, randomWorld, ROLES, TIMES } from '../../test/random-world';
import { check, finish, plan, problems, whatCan, whoCan } from '../engine';
import { toBundle } from '../model/describe';
import { isRefusal } from '../model/faults';
import { columnName } from '../model/names';
import { walk } from '../model/tree';
import { actionsOf } from '../model/vocabulary';
import { apply } from '.';
import { restore } from './undo';

/** All that a state answers, by question. Asking also fills the caches that the next state may take over. */
function answersOf(state, moment) {
  const answers = new Map();
  const note = (question, answer) => answers.set(question.join(' '), JSON.stringify(answer));
  const users = [...state.users.byName.keys()];
  for (const { type, fullName, columns } of walk(state.catalogs)) {
    for (const object of [fullName, ...columns.map(({ name }) => columnName(fullName, name))]) {
      for (const action of actionsOf(type)) {
        note([action, object], whoCan(state, { object, action, ...moment }));
        for (const user of users) note([user, action, object], check(state, { user, action, object, ...moment }));
      }
    }
  }
  for (const user of users) note([user], whatCan(state, { user, ...moment }));
  const findings = finish(problems(state, moment.at));
  note(['findings'], findings.map(({ kind, users, objects }) => JSON.stringify([kind, users, objects])).sort());
  return answers;
}

/** In most random worlds no decision hangs on a collection. */
const stewarded = (world) => ({
  ...world,
  objects: world.objects.map((object) => ({ ...object, in: { c0: ['d0'], c1: ['d1'] }[object.fullName] ?? object.in })),
  policies: [
    ...world.policies,
    {
      name: 'stewards',
      policyType: 'system_access_control',
      content: { effect: 'ALLOW', action: 'EDIT_METADATA', subjects: { owners: [{ of: 'DOMAIN' }] } },
      bindings: [{ tag: 'system_all' }],
    },
  ],
});

function operated(d, state) {
  try {
    return apply(state, randomSurgery(d, state));
  } catch (error) {
    if (isRefusal(error)) return state;
    throw error;
  }
}

test('a state reached by a chain of small changes, each asked about in full, answers as a freshly loaded one does', async () => {
  let stepsThatTell = 0;
  for (const seed of seeds(12)) {
    const d = dice(seed);
    const moment = {
      at: d.pick([NOW, ...TIMES.map(Date.parse)]),
      activeRoles: seed % 4 ? undefined : d.some(ROLES, 0.5),
    };
    let world = stewarded(randomWorld(d));
    let state = await stateOf(world);
    let answers = answersOf(state, moment);
    for (let step = 1; step <= 16; step++) {
      const before = state;
      // A world's edits name its first users and tags, so renames and deletions come last.
      if (step > 10) state = operated(d, state);
      else state = apply(state, restore(state, await stateOf((world = edited(d, world)), state)));

      const fresh = await stateOf(toBundle(state));
      const expected = answersOf(fresh, moment);
      const [earlier, where] = [answers, `seed ${seed}, step ${step}`];
      answers = answersOf(state, moment);
      expect(
        [...expected].filter(([question, answer]) => answers.get(question) !== answer),
        where,
      ).toEqual([]);
      // Two states that share nothing are compared in full, so this also tries what a plan skips. A bundle would lose the renames.
      expect(JSON.stringify(finish(plan(before, state, moment.at))), where).toBe(
        JSON.stringify(finish(plan(structuredClone(before), structuredClone(state), moment.at))),
      );
      if ([...answers].some(([question, answer]) => earlier.get(question) !== answer)) stepsThatTell++;
    }
  }
  expect(stepsThatTell).toBeGreaterThan(enough(80));
});
