import { expect, test } from 'vitest';
import { enough, seeds } from '../../test/effort';
import { stateOf } from '../../test/load';
import { dice, NOW, randomWorld } from '../../test/random-world';
import { walk } from '../model/tree';
import { readActionOf } from '../model/vocabulary';
import { allFindings, engineOf, explain, finish } from '.';

/** Policies form a group only if their bindings are equal, comments included. */
const eachApart = (world) => ({
  ...world,
  policies: world.policies.map((policy) => ({
    ...policy,
    bindings: policy.bindings.map((binding) => ({ ...binding, comment: policy.name })),
  })),
});

const groupsIn = (state) =>
  [...engineOf(state).classes()].filter(({ context }) => context.policyGroups.all.some(({ parts }) => parts)).length;

function answersOf(state) {
  const reads = [...walk(state.catalogs)].filter(({ type }) => readActionOf(type));
  const explained = reads.flatMap(({ type, fullName: object }) =>
    [...state.users.byName.keys()].map((user) => explain(state, { user, object, action: readActionOf(type), at: NOW })),
  );
  return JSON.stringify([finish(allFindings(state, NOW)), explained]);
}

test('policies in a group give the findings and explanations that they give each by itself', async () => {
  let withGroups = 0;
  for (const seed of seeds(120)) {
    const world = randomWorld(dice(seed));
    const [together, apart] = [await stateOf(world), await stateOf(eachApart(world))];
    expect(groupsIn(apart)).toBe(0);
    if (groupsIn(together) === 0) continue;
    withGroups++;
    expect(answersOf(together), `seed ${seed}`).toBe(answersOf(apart));
  }
  expect(withGroups).toBeGreaterThan(enough(30));
});
