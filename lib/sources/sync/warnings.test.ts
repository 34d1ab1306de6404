import { describe, expect, it } from 'vitest';
import { dbt, imported, importing, inventoryOf, said, sheet } from '../../../test/importing';
import { stateOf } from '../../../test/load';

const world = await stateOf(`
version: 1
metalake: m
tags: [{ name: pii }]
objects: [{ type: TABLE, fullName: c.sales.orders, columns: [{ name: id }, { name: email }] }]
`);
const PII = { tags: ['pii'] };
const saidOf = (state, ...inventories) => said(imported(state, inventories));

describe('a tag on a name that is new', () => {
  it.each([
    ['c.sales.orders.emial', 'New in "c.sales.orders": "emial" (did you mean "email"?).'],
    ['c.sales.order.email', 'New in "c.sales": "order" (did you mean "orders"?).'],
    ['c.default.`sales.orders`', 'New in "c": "default".'],
  ])('is warned of where a sheet puts %s beside what others made', (name, warning) => {
    expect(saidOf(world, sheet({ [name]: PII }))).toEqual([
      `warning | ${name} | ${warning} If the sheet misspells a name, what it means stays untagged.`,
    ]);
  });

  it('is one warning for a parent, however many there are', () => {
    const things = Object.fromEntries([...'vwxyz'].map((name) => [`c.sales.${name}`, PII]));
    expect(saidOf(world, sheet(things))).toEqual([expect.stringContaining('"v", "w", "x" and 2 more.')]);
  });

  it("is no surprise among the sheet's own, or if a source that lists objects has it", () => {
    const own = importing(world, sheet({ 'w.s.t.a': PII }));
    expect(saidOf(own, sheet({ 'w.s.t.a': PII, 'w.s.t.b': PII, 'w.s.u': PII, 'x.s.t': PII }))).toEqual([]);
    const things = { 'c.sales.orders.phone': PII, 'c.sales.leads': PII };
    expect(saidOf(world, sheet(things), dbt(things))).toEqual([]);
  });
});

it('a renamed sheet is told, the first time, that it removes nothing of the old one', () => {
  const named = (file, name = 'c.sales.orders.email') => inventoryOf('sheet', `sheet:${file}`, { [name]: PII });
  const state = importing(world, named('tags.csv'));
  const copy = imported(state, named('tags (1).csv'));
  expect(said(copy)).toEqual([expect.stringMatching(/^warning .*gives 1 tag of .* name the source "sheet:tags.csv"/)]);
  expect(saidOf(copy.state, named('tags (1).csv'))).toEqual([]);
  expect(saidOf(state, named('other.csv', 'c.sales.orders.id'))).toEqual([]);
});

it.each([
  ['pii:email', 1],
  ['PII?', 1],
  ['team:sales', 0],
])('a new tag %s is warned of if it only looks like a known one', (tag, warnings) => {
  expect(saidOf(world, sheet({ 'c.sales.orders': { tags: [tag] } }))).toEqual(
    Array(warnings).fill(expect.stringContaining('which policies on "pii" do not see')),
  );
});
