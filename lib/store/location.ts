import { join, resolve } from 'node:path';
import type { Environment } from '../model/values';

/** A PostgreSQL server, or the folder of the embedded database. */
export type Location = { readonly url: string } | { readonly folder: string };

export const locationOf = (env: Environment, folder: string): Location =>
  env.DATABASE_URL ? { url: env.DATABASE_URL } : { folder: resolve(folder) };

/** The embedded database's own files, in a data folder. */
export const databaseIn = (folder: string): string => join(folder, 'database');

/** It never quotes the URL, which may hold a password. */
export const placeOf = (location: Location): string =>
  'url' in location ? 'the database that DATABASE_URL names' : `the data folder ${JSON.stringify(location.folder)}`;
