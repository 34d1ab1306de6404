import { writeFileSync } from 'node:fs';
import { finish } from '../lib/engine';
import { inTurns, trinoErrorOf, trinoName } from '../lib/connectors/trino/session';
import { withFormerColumns } from '../lib/targets/intended';
import { intendedAccess } from '../lib/targets/derive';
import { trinoDriver } from '../lib/connectors/trino/rollout';
import { installRules } from '../lib/connectors/trino/rollout/file';
import { HASH_KEY } from './rollout-meanings';
import { rowsQuery } from './rollout-worlds';

/** What Trino says to a user who lacks a privilege, for a statement that names its columns. */
export const refusedOr = (work) =>
  work.catch((error) => (trinoErrorOf(error) === 'PERMISSION_DENIED' ? 'refused' : Promise.reject(error)));

export const placeOf = (catalog: string, { schema, name }) => trinoName(catalog, schema, name);

/** Makes a memory catalog with a world's tables and views. A view holds its rows itself. */
export async function fill(trino, catalog: string, tables) {
  await trino.createCatalog(catalog);
  for (const schema of new Set(tables.map(({ schema }) => schema))) {
    await trino.query(`CREATE SCHEMA IF NOT EXISTS ${trinoName(catalog, schema)}`);
  }
  await inTurns(tables, (table) =>
    trino.query(`CREATE ${table.type} ${placeOf(catalog, table)} AS ${rowsQuery('trino', table)}`),
  );
}

/** A target on one of Trino's catalogs. Each `rollOut` is of a new revision, and ends when Trino has loaded it. */
export function targetOn(
  trino,
  catalog: string,
  mapping,
  { login = 'tagwarden', name = catalog, hashKey = HASH_KEY } = {},
) {
  const target = { ...mapping, metalake: 'prod', name, kind: 'trino', url: trino.urlOf(login, catalog), hashKey };
  const driver = trinoDriver(target, { reloadSeconds: 0, connectSeconds: 60 });
  const intended = async ({ state, at, dropped = [] }) =>
    withFormerColumns(finish(intendedAccess(state, mapping, { at, ...(await driver.survey()) })), dropped);
  let revision = 0;
  async function install(rollout) {
    const { rulesFile } = rollout;
    const written = await installRules(trino.rulesFile, {
      metalake: 'prod',
      target: name,
      revision: ++revision,
      at: 0,
      rulesFile,
    });
    await trino.reloaded();
    return { ...rollout, ...written };
  }
  const rollOut = async (world) => install(await driver.apply(await intended(world)));
  return {
    driver,
    install,
    preview: async (world) => driver.preview(await intended(world)),
    rollOut,
    /** Takes the catalog over, keeps `first` as the operator's exceptions, and rolls out under our own rules. */
    async rollOutWith(first, world) {
      await install(await driver.remove({}));
      writeFileSync(`${trino.rulesFile}.d/first.json`, JSON.stringify(first));
      await install(await driver.remove({}));
      return rollOut(world);
    },
    verify: async (world) => driver.verify(await intended(world)),
  };
}
