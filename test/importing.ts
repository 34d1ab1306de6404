import { apply } from '../lib/changes';
import { check } from '../lib/engine';
import { describeObject } from '../lib/model/describe';
import { parseName } from '../lib/model/names';
import { findObject } from '../lib/model/tree';
import { Inventory, sync } from '../lib/sources';
import { stateOf } from './load';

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

/** Fills in `{ user: ['attribute=value'] }`. A group is written `group:name`. */
export const values = (holders) => (inventory) => {
  for (const [place, texts] of Object.entries<string[]>(holders)) {
    const holder = place.startsWith('group:') ? inventory.group(place.slice(6), place) : inventory.user(place, place);
    for (const [name, value] of texts.map((text) => text.split('='))) holder.attributes.push({ name, value, place });
  }
};

/** A user's or a group's own values, written as for `values`. */
export const valuesOn = ({ users, groups }, holder) =>
  ((holder.startsWith('group:') ? groups.byName.get(holder.slice(6)) : users.byName.get(holder)).attributes ?? [])
    .flatMap(({ name, values }) => values.map((value) => `${name}=${value}`))
    .sort();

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

/** What a user gets who reads a table or a view: the reason of a refusal, or the filter and the masked or hidden columns. */
export function seenBy(state, user, object, at = Date.now()) {
  const action = `SELECT_${findObject(state, object).object.type}`;
  const { allowed, reason, filter, masks, hidden } = check(state, { user, action, object, at });
  return allowed ? [filter, ...Object.keys(masks).sort(), ...hidden].filter(Boolean).join(', ') || 'all' : reason;
}

/** The places of the notes of one kind. */
export const placesOf = ({ notes }, wanted) =>
  notes.flatMap(({ kind, place }) => (kind === wanted ? place : [])).sort();

/** A restriction on everyone, as a bundle has it. `what` is a mask, a filter or `DENY`. */
export function restriction(name, what, binding, more = {}) {
  const [policyType, content] =
    what === 'DENY'
      ? ['system_access_control', { effect: 'DENY', action: 'SELECT_TABLE' }]
      : /^[A-Z]+$/.test(what)
        ? ['system_column_mask', { mask: what }]
        : ['system_row_filter', { filter: what }];
  const [tag, value] = binding.split?.('=') ?? [];
  const bindings = [tag ? { tag, selector: value && { type: 'TAG_VALUE', value } } : binding];
  return { name, policyType, content: { subjects: { everyone: true }, ...content, ...more }, bindings };
}

/** A metalake in which ann may read everything that no restriction keeps from her. */
export const readable = ({ roles = [], users = [], ...more }) =>
  stateOf({
    version: 1,
    metalake: 'm',
    users: [{ name: 'ann', roles: ['reader'] }, ...users],
    roles: [
      {
        name: 'reader',
        grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE', 'SELECT_VIEW'] }],
      },
      ...roles,
    ],
    tags: ['pii', 'level', 'zone', 'open'].map((name) => ({ name })),
    ...more,
  });
