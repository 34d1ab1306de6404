import { createHash } from 'node:crypto';
import { type TrinoSession, unless } from './session';

/** Names with this prefix are Tagwarden's. Because of the colon, nobody can send one with a password. */
export const RESERVED = 'tagwarden:';

/** No table has a column of this name. The `viewer`'s filter names it, so Trino's error tells where that filter applied. */
export const INVOKER_MARK = `${RESERVED}invoker`;

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** The Trino users that the rules of one catalog make up. None is a person, and none has any other catalog. */
export interface ServiceUsers {
  /** Lists the tables, and reads them whole, for `verify` to compare with. */
  readonly reader: string;
  /** Lets a filter name a hidden column, and lets filters and masks read the key and the values. It runs no query, and nobody may impersonate it. */
  readonly filter: string;
  /** Has the views and not their tables, which shows the views that read with their owner's rights. */
  readonly viewer: string;
  /** Stores the key of the `HASH` mask, and attribute values. It can be impersonated only under rules that keep those from everyone else. */
  readonly keeper: string;
  /** Has nothing, like any name that no user maps to. */
  readonly stranger: string;
  /** Can be impersonated only while the rules with this fingerprint, or that name this table of values, are loaded. */
  readonly version: (fingerprint: string) => string;
}

export function identitiesFor(catalog: string): ServiceUsers {
  const named = (role: string): string => `${RESERVED}${digest(catalog)}:${role}`;
  return {
    reader: named('reader'),
    filter: named('filter'),
    viewer: named('viewer'),
    keeper: named('keeper'),
    stranger: named('stranger'),
    version: named,
  };
}

export const canImpersonate = async (session: TrinoSession, user: string): Promise<boolean> =>
  (await unless('CANNOT_IMPERSONATE', session.query('SELECT 1', { user }))) !== undefined;

/** Whether Trino has loaded rules of ours for the catalog. Others may let the login impersonate anyone, but ours never the filter's user. */
export async function isGoverned(session: TrinoSession, catalog: string): Promise<boolean> {
  const { reader, filter } = identitiesFor(catalog);
  return (
    (await canImpersonate(session, reader)) && !(await unless('PERMISSION_DENIED', canImpersonate(session, filter)))
  );
}
