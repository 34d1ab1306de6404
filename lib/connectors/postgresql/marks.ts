/** How what a rollout makes in PostgreSQL is known again: by the next rollout, and by an import, which leaves it out. */

/** What every target's roles, policies and schemas start with. */
export const OURS = 'tagwarden_';

/** What the comments on them start with. */
export const MADE_BY = 'Made by Tagwarden';

export const isOfAnyTarget = (name: string): boolean => /^tagwarden_[\da-f]{10}_/.test(name);

/** PostgreSQL's own. A grant there could give password hashes, any table's statistics, or the right to make oneself a superuser. */
export const isSystemSchema = (name: string): boolean => name.startsWith('pg_') || name === 'information_schema';
