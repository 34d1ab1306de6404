import { describe, expect, it } from 'vitest';
import { stateOf } from '../../test/load';
import { check } from '../engine';
import { exportBundle } from '../model/export';
import { LIMITS } from '../model/limits';
import { apply } from './apply';
import { revert } from './undo';

const ODD = ['O\'Brien, "Sons"', '東京', 'a\\b'];
const bundle = {
  version: 1,
  metalake: 'm',
  owners: [{ user: 'ann' }],
  users: [{ name: 'ann', attributes: { region: ODD } }],
  groups: [{ name: 'sales', users: ['ann'], attributes: { region: 'eu' } }, { name: 'temps' }],
  tags: [{ name: 'place' }, { name: 'unit' }],
  objects: [{ type: 'TABLE', fullName: 'c.s.t', columns: [{ name: 'sold_in', tags: ['place'] }] }],
  policies: [
    {
      name: 'own',
      policyType: 'system_row_filter',
      content: {
        filter: "has_attribute('region',  COLUMN_TAGGED('place'))",
        subjects: { everyone: true },
        except: { matching: [{ groups: ['temps'], attributes: [{ name: 'unit', tag: 'unit' }] }] },
      },
      bindings: [{ tag: 'system_all' }],
    },
  ],
};
const world = await stateOf(bundle);
const contentIn = (state) => exportBundle(state).policies[0].content;
const filterIn = (state) => check(state, { user: 'ann', action: 'SELECT_TABLE', object: 'c.s.t', at: 0 }).filter;
const rename = (name, to) => ({ op: 'tag.update', name, value: { name: to } });
const give = (attributes) => ({ op: 'user.update', name: 'ann', value: { attributes } });

describe('a tag that a policy names', () => {
  it('is followed through a rename, which changes no decision', () => {
    const renamed = apply(world, [rename('place', "l'endroit"), rename('unit', 'team')]);
    expect(contentIn(renamed)).toMatchObject({
      filter: "has_attribute('region',  COLUMN_TAGGED('l''endroit'))",
      except: { matching: [{ attributes: [{ tag: 'team' }] }] },
    });
    expect(filterIn(renamed)).toBe(filterIn(world));
  });

  it.each(['place', 'unit'])('cannot be deleted: %s', (name) => {
    expect(() => apply(world, [{ op: 'tag.delete', name }])).toThrow('"own"');
  });
});

it('drops a matching entry with its last group, so that the entry does not take in everyone else', () => {
  expect(contentIn(apply(world, [{ op: 'group.delete', name: 'temps' }])).except).toBeUndefined();
});

it('keeps any text as a value, through an export and into SQL', async () => {
  expect(exportBundle(await stateOf(exportBundle(world)))).toEqual(exportBundle(world));
  expect(filterIn(world)).toBe(`CAST("sold_in" AS text) IN ('O''Brien, "Sons"', E'a\\\\b', 'eu', '東京')`);
});

it('undoes a change to one attribute, and keeps a later change to another', () => {
  const moved = apply(world, [give({ region: ['us'] })]);
  const live = apply(moved, [give({ region: ['us'], site: ['oslo'] })]);
  expect(exportBundle(apply(live, revert(live, world, moved))).users[0].attributes).toEqual({
    ...exportBundle(world).users[0].attributes,
    site: ['oslo'],
  });
});

it('refuses more attributes or values than the limits allow', () => {
  const names = (count) => Array.from({ length: count + 1 }, (_, at) => `n${at}`);
  expect(() => apply(world, [give({ region: names(LIMITS.attributeValues) })])).toThrow('10,000');
  const many = Object.fromEntries(names(LIMITS.attributes).map((name) => [name, ['x']]));
  expect(() => apply(world, [give(many)])).toThrow('200');
});
