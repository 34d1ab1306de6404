import { expect, it } from 'vitest';
import { world } from '../../../test/delegated-world';
import { dbt, importing, sheet, thingIn } from '../../../test/importing';
import { findObject } from '../../model/tree';
import { Origins } from './origins';
import { originEdits } from '../plans/origin-edits';

const GOLD = 'lake.fin.gold';
const first = importing(world, sheet({ [GOLD]: { tags: ['plain=a', 'plain=b'] } }));
const second = importing(first, dbt({ [GOLD]: { tags: ['certified', 'plain=b'] } }));

it('a tag has one origin, unless its values have different sources', () => {
  const shown = (state) => {
    const { object } = findObject(state, GOLD);
    return object.tags.map((tag) => new Origins(object).ofTag(tag));
  };
  expect(shown(first)).toEqual([[], [{ sources: ['sheet'], byHand: false }]]);
  expect(shown(second)).toEqual([
    [{ sources: ['dbt'], byHand: true }],
    [
      { value: 'a', sources: ['sheet'], byHand: false },
      { value: 'b', sources: ['dbt', 'sheet'], byHand: false },
    ],
  ]);
});

it('a plan says where only the sources change', () => {
  expect(originEdits(thingIn(world, GOLD), thingIn(first, GOLD))).toEqual([]);
  expect(originEdits(thingIn(first, GOLD), thingIn(second, GOLD))).toEqual([
    { field: 'origin', was: 'itself, certified: by hand', is: 'itself, certified: by hand, dbt' },
    { field: 'origin', was: 'plain=b: sheet', is: 'plain=b: dbt, sheet' },
  ]);
});
