/** The marks by which the next rollout recognises what a rollout made in PostgreSQL, and by which an import leaves it out. */

/** What every target's roles, policies and schemas start with. */
export const OURS = 'tagwarden_';

/** What the comments on those roles, policies and schemas start with. */
export const MADE_BY = 'Made by Tagwarden';

export const isOfAnyTarget = (name: string): boolean => /^tagwarden_[\da-f]{10}_/.test(name);

/**
 * Whether a schema is PostgreSQL's own. A grant there could give password hashes, any table's statistics, or the right
 * to become a superuser.
 */
export const isSystemSchema = (name: string): boolean => name.startsWith('pg_') || name === 'information_schema';
