import { expect, it } from 'vitest';
import { imported, inventoryOf, tagsOn, values, valuesOn } from '../../../test/importing';
import { stateOf } from '../../../test/load';
import { attributeWorld, dice } from '../../../test/random-world';
import { apply } from '../../changes';
import { revert } from '../../changes/undo';
import { exportBundle } from '../../model/export';

const PLACES = ['c.s', 'c.s.t', 'c.s.t.x', 'c.s.u'];
const TEXTS = ['a', 'a=1', 'a=2', 'b', 'b=1'];
const start = await stateOf({
  version: 1,
  metalake: 'm',
  tags: [{ name: 'a' }, { name: 'b' }],
  objects: [
    { type: 'TABLE', fullName: 'c.s.t', tags: ['a', 'b=1'], columns: [{ name: 'x', tags: ['a=2'] }] },
    { type: 'TABLE', fullName: 'c.s.u' },
  ],
});

/** A bare tag does not show beside its values. */
const shown = (texts) =>
  [...new Set<string>(texts)].filter((text) => !texts.some((other) => other.startsWith(`${text}=`))).sort();

it.each([1, 2, 3, 4, 5, 6])(
  'the tags are those by hand and in the last import of each source (seed %i)',
  async (seed) => {
    const random = dice(seed);
    const last = new Map();
    let state = start;
    for (let round = 0; round < 25; round++) {
      const [format, source] = random.pick([
        ['sheet', 'one'],
        ['sheet', 'two'],
        ['dbt', 'three'],
      ]);
      const places = PLACES.filter(() => random.chance(0.6));
      const things = Object.fromEntries(
        places.map((place) => [place, { tags: TEXTS.filter(() => random.chance(0.3)) }]),
      );
      last.set(source, things);
      const before = state;
      state = imported(before, inventoryOf(format, source, things)).state;
      for (const place of PLACES) {
        const given = [...last.values()].flatMap((each) => each[place]?.tags ?? []);
        expect(tagsOn(state, place)).toEqual(shown([...tagsOn(start, place), ...given]));
      }
      expect(imported(state, inventoryOf(format, source, things)).changes).toEqual([]);
      expect(exportBundle(apply(state, revert(state, before, state)))).toEqual(exportBundle(before));
      if (random.chance(0.3)) state = await stateOf(exportBundle(state));
    }
  },
);

it.each([1, 2, 3, 4, 5, 6])(
  'the values are those by hand and in the last import of each source, and no policy changes (seed %i)',
  async (seed) => {
    const random = dice(seed);
    const world = await stateOf(attributeWorld(random));
    const holders = [...world.users.byName.keys(), ...[...world.groups.byName.keys()].map((name) => `group:${name}`)];
    const texts = [...new Set(['__proto__=x', 'site=a', ...holders.flatMap((holder) => valuesOn(world, holder))])];
    const last = new Map();
    let state = world;
    for (let round = 0; round < 10; round++) {
      const source = random.pick(['one', 'two']);
      const some = holders.filter(() => random.chance(0.6));
      last.set(source, Object.fromEntries(some.map((holder) => [holder, texts.filter(() => random.chance(0.3))])));
      const again = (into) =>
        imported(into, inventoryOf('sheet', source, {}, values(last.get(source))), { liftRestrictions: true });
      const before = state;
      state = again(before).state;
      for (const holder of holders) {
        const given = [...last.values()].flatMap((each) => (Object.hasOwn(each, holder) ? each[holder] : []));
        expect(valuesOn(state, holder)).toEqual([...new Set([...valuesOn(world, holder), ...given])].sort());
      }
      expect(again(state).changes).toEqual([]);
      expect(state.policies).toBe(before.policies);
      expect(exportBundle(apply(state, revert(state, before, state)))).toEqual(exportBundle(before));
      if (random.chance(0.3)) state = await stateOf(exportBundle(state));
    }
  },
);
