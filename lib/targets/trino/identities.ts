import { createHash } from 'node:crypto';

/** Names that begin so are ours. With the colon, nobody can send one with a password. */
export const RESERVED = 'tagwarden:';

export const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 16);

/** The Trino users that the rules of one catalog make up. None is a person, and none has any other catalog. */
export interface Identities {
  /** Lists the tables, and reads them whole, for `verify` to compare with. */
  readonly reader: string;
  /** Lets a filter name a hidden column. It sees no rows, runs no query, and nobody may impersonate it. */
  readonly filter: string;
  /** Has the views and not their tables, which shows the views that read with their owner's rights. */
  readonly viewer: string;
  /** Has nothing, like any name that no user maps to. */
  readonly stranger: string;
  /** Can be impersonated only while the rules with this fingerprint are loaded. */
  version(fingerprint: string): string;
}

export function identitiesFor(catalog: string): Identities {
  const named = (role: string): string => `${RESERVED}${digest(catalog)}:${role}`;
  return {
    reader: named('reader'),
    filter: named('filter'),
    viewer: named('viewer'),
    stranger: named('stranger'),
    version: named,
  };
}
