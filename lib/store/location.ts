import { join, resolve } from 'node:path';
import type { Environment } from '../model/values';

/**
 * A PostgreSQL server, or the folder of the embedded database. `data` is the folder of a server's key file. Without it,
 * as in a benchmark, a generated key ends with the connection. A scratch folder is a throw-away copy.
 */
export type Location =
  { readonly url: string; readonly data?: string } | { readonly folder: string; readonly isScratch?: boolean };

export const locationOf = (env: Environment, folder: string): Location =>
  env.DATABASE_URL ? { url: env.DATABASE_URL, data: resolve(folder) } : { folder: resolve(folder) };

export function keyFileOf(location: Location): string | undefined {
  const folder = 'url' in location ? location.data : location.folder;
  return folder && join(folder, 'secret.key');
}

/** The embedded database's own files, in a data folder. */
export const databaseIn = (folder: string): string => join(folder, 'database');

/** It never quotes the URL, which may hold a password. */
export const placeOf = (location: Location): string =>
  'url' in location ? 'the database that DATABASE_URL names' : `the data folder ${JSON.stringify(location.folder)}`;
