import { apply } from '../lib/changes';
import { describeObject } from '../lib/model/describe';
import { parseName } from '../lib/model/names';
import { findObject } from '../lib/model/tree';
import { Inventory, sync } from '../lib/sources';

/**
 * An inventory from `{ fullName: { tags, owners, in, … } }`. A full name may be a column's, and an owner is `user` or
 * `user:TYPE`. Each place is the name as it is written here.
 */
export function inventoryOf(format, source, things = {}, more = (_inventory) => {}) {
  const inventory = new Inventory(format, source);
  for (const [place, { tags = [], owners = [], in: within = [], ...fields }] of Object.entries<never>(things)) {
    const { column, ...path } = parseName(place) as never;
    const object = inventory.object(path, place);
    const thing = Object.assign(column ? inventory.column(object, column, place) : object, fields);
    for (const [name, value] of tags.map((text) => text.split('='))) thing.tags.push({ name, value, place });
    for (const [name, type = 'DATA_STEWARD'] of owners.map((text) => text.split(':')))
      object.owners.push({ kind: 'user', name, type, place });
    for (const name of within) object.in.push({ name: inventory.collection(name, 'DOMAIN', place).name, place });
  }
  more(inventory);
  return inventory;
}

export const sheet = (things?, more?) => inventoryOf('sheet', 'sheet', things, more);
export const dbt = (things?, more?) => inventoryOf('dbt', 'dbt', things, more);

/** Fills in `{ group: [user] }`. */
export const members = (groups) => (inventory) => {
  for (const [group, users] of Object.entries<string[]>(groups))
    for (const name of users) inventory.group(group, group).users.push({ name, place: group });
};

/** The result of a sync, with the state that it gives. */
export function imported(state, inventories, options?) {
  const result = sync(state, [inventories].flat(), options);
  return { ...result, state: apply(state, result.changes) };
}

export const importing = (state, ...inventories) =>
  inventories.reduce((current, inventory) => imported(current, inventory).state, state);

/** The definition of an object or a column. */
export function thingIn(state, fullName) {
  const found = findObject(state, fullName);
  const def = found && describeObject(state, found.object);
  return found?.column ? def.columns.find(({ name }) => name === found.column.name) : def;
}

export const tagsOn = (state, fullName) => (thingIn(state, fullName).tags ?? []).toSorted();

export const said = ({ notes }) => notes.map(({ kind, place, reason }) => `${kind} | ${place} | ${reason}`);
