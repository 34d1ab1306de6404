import { seeds } from './effort';
import { stateOf } from './load';
import { dice, withSiblingsShuffled } from './random-world';

/** Makes a function that holds a property against seeded worlds of one kind, each with its state. */
export const forWorldsOf = (make) => async (count, property) => {
  for (const seed of seeds(count)) {
    const d = dice(seed);
    const world = make(d, seed);
    const state = withSiblingsShuffled(dice(-seed), await stateOf(world));
    await property({ d, world, state, seed: `seed ${seed}` });
  }
};
