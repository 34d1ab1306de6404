/** The access that an engine was given, as plain data. It is stored, and does not grow with the revisions. */
import { either, NOBODY, type Task } from '../engine';
import { remember } from '../model/maps';
import type { Id } from '../model/state';
import type { Rollout } from '../model/targets';
import type { Mask } from '../model/vocabulary';
import { hashOf } from './hash';
import type { Access, Audience, ComparedColumn, Intended, TableAccess, TargetAccess } from './intended';
import { accessKey } from './outcomes';
import type { SchemaMapping } from './schemas';

/** The logins whose access to a table differs. */
export interface AccessDifference {
  /** Our full name of the table. */
  readonly object: string;
  readonly audience: Audience;
  /** Their rules there are the same, and only their values of an attribute differ. */
  readonly isByValues?: boolean;
}

export interface GrantedTable {
  readonly id: Id;
  readonly fullName: string;
  readonly columns: readonly Pick<ComparedColumn, 'name' | 'originalName' | 'isNew'>[];
  /** Indexes into `sets` and `accesses`. */
  readonly outcomes: readonly (readonly [set: number, access: number])[];
  /** A digest of what a view reads. */
  readonly reads?: string;
  readonly isNew?: boolean;
}

export interface Granted {
  readonly mapping: SchemaMapping;
  /** The login that each bit of a set stands for, and our names of its users. */
  readonly logins: readonly string[];
  readonly users: readonly (readonly string[])[];
  /** In hexadecimal. */
  readonly sets: readonly string[];
  readonly accesses: readonly (Omit<Access, 'masks'> & { readonly masks: readonly (readonly [string, Mask])[] })[];
  readonly tables: readonly GrantedTable[];
  /** `Intended.attributes`, as entries. */
  readonly attributes?: readonly (readonly [string, readonly (readonly [login: string, readonly string[]])[]])[];
  /** What was taken away on the way here, and may not have reached the engine yet. */
  readonly revoked: readonly (readonly [object: string, set: number, isByValues?: boolean])[];
  /** What a rollout that the server ran found in the engine. */
  readonly queryNames?: {
    readonly tables: NonNullable<Rollout['queryNames']>;
    readonly absentLogins: readonly string[];
  };
}

export const withQueryNames = (granted: Granted, { skipped }: Intended, { queryNames = {} }: Rollout): Granted => ({
  ...granted,
  queryNames: {
    tables: queryNames,
    absentLogins: skipped.flatMap(({ login, reason }) => (login && !reason ? login : [])),
  },
});

export const readsDigest = ({ reads }: TableAccess): string | undefined =>
  reads && hashOf(reads.map(({ object, columns }) => [object, columns]));

export function* grantedOf(access: TargetAccess, revoked: readonly AccessDifference[] = []): Task<Granted> {
  const [setIndexes, accessIndexes] = [new Map<Audience, number>(), new Map<string, number>()];
  const sets: string[] = [];
  const accesses: Granted['accesses'][number][] = [];
  const setOf = (audience: Audience): number =>
    remember(setIndexes, audience, () => sets.push(audience.set.toString(16)) - 1);
  const accessOf = (one: Access): number =>
    remember(accessIndexes, accessKey(one), () => accesses.push({ ...one, masks: [...one.masks] }) - 1);

  const tables: GrantedTable[] = [];
  for (const table of access.tables) {
    tables.push({
      id: table.id,
      fullName: table.fullName,
      columns: table.columns.map(({ name, originalName, isNew }) => ({ name, originalName, isNew })),
      outcomes: table.outcomes.map(({ audience, ...one }) => [setOf(audience), accessOf(one)]),
      reads: readsDigest(table),
      isNew: table.isNew,
    });
    yield;
  }
  const losing = access.audiences.of(revoked.reduce((set, { audience }) => either(set, audience.set), NOBODY)).logins;
  const used = new Set([...access.logins, ...losing]);
  const logins = access.audiences.names.map((login) => (used.has(login) ? login : ''));
  return {
    mapping: { under: access.mapping.under, schemas: access.mapping.schemas },
    logins,
    users: logins.map((login) => access.usersOf.get(login) ?? []),
    revoked: revoked.map(({ object, audience, isByValues = false }) => [object, setOf(audience), isByValues]),
    attributes: Array.from(access.attributes ?? [], ([attribute, byLogin]) => [attribute, [...byLogin]]),
    sets,
    accesses,
    tables,
  };
}
