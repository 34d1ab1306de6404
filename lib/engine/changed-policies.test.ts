import { expect, test } from 'vitest';
import { seeds } from '../../test/effort';
import { stateOf } from '../../test/load';
import { dice, randomWorld } from '../../test/random-world';
import { walk } from '../model/tree';
import { ChangedPolicies, engineOf } from '.';

test.each([
  ['few', 1],
  ['many', 40],
])('%s changed policies select every object on which one matches, and not all objects', async (_, copies) => {
  const counts = { matched: 0, skipped: 0 };
  for (const seed of seeds(60)) {
    const state = await stateOf(randomWorld(dice(seed)));
    const engine = engineOf(state);
    for (const policy of engine.root.policyIndex.policies) {
      const changed = new ChangedPolicies(Array(copies).fill(policy));
      for (const object of walk(state.catalogs)) {
        const { context, path } = engine.locate(object.fullName);
        const contexts = [context, ...object.columns.map(({ tags }) => context.column(tags))];
        const isSelected = changed.mayMatch(object.fullName, context.parent.assignments, object);
        if (!isSelected) counts.skipped++;
        if (!contexts.some(({ matches }) => matches.all.some((match) => match.policy === policy))) continue;
        counts.matched++;
        const isReached = path.every(({ fullName }) => changed.reaches(fullName));
        expect(isSelected && isReached, `seed ${seed}: ${policy.name} on ${object.fullName}`).toBe(true);
      }
    }
  }
  expect(counts.matched).toBeGreaterThan(100);
  expect(counts.skipped).toBeGreaterThan(100);
});
