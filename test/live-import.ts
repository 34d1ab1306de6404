import { apply } from '../lib/changes';
import { findObject, walk } from '../lib/model/tree';
import { sync } from '../lib/sources';
import { readLive } from '../lib/connectors';
import { stateOf } from './load';

/** A metalake, by default an empty one, that a live source is imported into again and again. */
export async function importer(login, options = {}, start?) {
  const metalake = {
    state: start ?? (await stateOf({ version: 1, metalake: 'm' })),
    async import(syncOptions?) {
      const result = sync(
        metalake.state,
        [await readLive(login, { name: 'live', connectSeconds: 60, ...options })],
        syncOptions,
      );
      metalake.state = apply(metalake.state, result.changes);
      return result;
    },
    /** By full name: each one's type, and its columns with theirs. */
    objects: () =>
      Object.fromEntries(
        [...walk(metalake.state.catalogs)].map(({ fullName, type, columns }) => [
          fullName,
          `${type} ${columns.map(({ name, dataType }) => `${name} ${dataType}`).join('; ')}`.trim(),
        ]),
      ),
    commentOf(fullName) {
      const { object, column } = findObject(metalake.state, fullName);
      return (column ?? object).comment;
    },
  };
  return metalake;
}
