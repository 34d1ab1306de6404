import { createHash } from 'node:crypto';
import type { EngineName } from '../../../targets/intended';
import type { Target } from '../../../targets/target';
import { identifier, literal } from '../dialect';
import { MADE_BY, OURS } from '../marks';

export { isOfAnyTarget, isSystemSchema, OURS } from '../marks';

/** PostgreSQL cuts a longer name short, without an error. */
export const NAME_BYTES = 63;

/** How the catalog's readers spell everyone. No role can have this name. */
export const PUBLIC = 'public';

export const hashOf = (parts: readonly unknown[], length = 10): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, length);

/** What one target's roles and policies start with. Roles belong to the whole cluster, so the database counts. */
export const prefixOf = ({ metalake, name }: Pick<Target, 'metalake' | 'name'>, database: string): string =>
  `${OURS}${hashOf([metalake, name, database])}_`;

export const qualified = ({ schema, name }: EngineName): string => `${identifier(schema)}.${identifier(name)}`;

/** SQL for a relation's oid, which follows it through a rename. */
export const regclass = (relation: EngineName): string => `CAST(${literal(qualified(relation))} AS regclass)`;

export const nameList = (names: Iterable<string>): string => Array.from(names, identifier).join(', ');

export const granteeList = (roles: readonly string[]): string =>
  roles.map((role) => (role === PUBLIC ? 'PUBLIC' : identifier(role))).join(', ');

/**
 * The comment on a view, policy or function of ours. It names all that went into the object, and is written in the
 * transaction that writes the object: so if their rows in the catalog differ in `xmin`, someone has changed it since.
 */
export const sealOf = (...sources: readonly unknown[]): string => `${MADE_BY}, ${hashOf(sources, 24)}`;

export const isSeal = (comment: string | null): boolean => comment?.startsWith(`${MADE_BY}, `) ?? false;

/** Whether a schema with this comment is that of any target. */
export const isSchemaMark = (comment: string | null | undefined): boolean =>
  comment?.startsWith(`${MADE_BY} (`) ?? false;

/** The comment on a schema of ours goes on with the name of the schema whose masking views it holds. */
export const schemaMark = (prefix: string): string => `${MADE_BY} (${prefix}) for: `;
