import { seeds } from './effort';
import { stateOf } from './load';
import { dice } from './random-world';

/** Makes a function that holds a property against seeded worlds of one kind, each with its state. */
export const forWorldsOf = (make) => async (count, property) => {
  for (const seed of seeds(count)) {
    const d = dice(seed);
    const world = make(d, seed);
    await property({ d, world, state: await stateOf(world), seed: `seed ${seed}` });
  }
};
