import { expect, it } from 'vitest';
import { forWorldsOf } from '../../test/for-worlds';
import { randomWorld } from '../../test/random-world';
import { rightsNamed } from '../../test/views';
import { finish } from '../engine';
import { walk } from '../model/tree';
import { STEWARDSHIP_ACTIONS } from '../model/vocabulary';
import { hasSomewhere } from './somewhere';
import { hasOnMetalake } from './visibility';

it('finds a privilege exactly when the metalake or some object gives it', async () => {
  const seen = new Set();
  await forWorldsOf(randomWorld)(60, ({ state, seed }) => {
    for (const user of state.users.byName.keys()) {
      const rights = rightsNamed(state, user);
      for (const privilege of STEWARDSHIP_ACTIONS) {
        const hasOn = ({ type, fullName }) => rights.has({ privilege, on: { type, name: fullName } });
        const expected = hasOnMetalake(rights, privilege) || [...walk(state.catalogs)].some(hasOn);
        expect(finish(hasSomewhere(rights, privilege)), `${seed}: ${user} ${privilege}`).toBe(expected);
        seen.add(expected);
      }
    }
  });
  expect(seen.size).toBe(2);
});
