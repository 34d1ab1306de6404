/** Where one person queries a masked or filtered table, by what has really been rolled out. It calls no engine. */
import { queryNameOf } from '../../connectors';
import { addressOf } from '../../model/connections';
import { ENGINES } from '../../model/engines';
import { remember } from '../../model/maps';
import { isWithin, parseName } from '../../model/names';
import type { Granted, GrantedTable } from '../../targets/granted';
import { schemaNamer } from '../../targets/schemas';
import type { Requester } from '../requester';
import { allTargets, type Opened } from './opening';

/** It names no host and no target, as most people may not see those. */
export interface QueryPlace {
  readonly engine: string;
  /** PostgreSQL's database. Trino's catalog is part of `name`. */
  readonly database?: string;
  /**
   * `waiting`: the last rollout does not give this person the table. `no_login`: the engine has no login for them.
   * `unconfirmed`: a change has not reached the engine, or the engine refused this table.
   */
  readonly status: 'ready' | 'waiting' | 'no_login' | 'unconfirmed';
  /** Quoted for the engine's SQL. Only what is `ready` has one. */
  readonly name?: string;
  /** The name is that of a masking view, not of the table. */
  readonly isView?: boolean;
}

interface RolledOutAccess extends Pick<Granted, 'logins' | 'users' | 'sets' | 'accesses' | 'queryNames'> {
  readonly outcomes: ReadonlyMap<string, GrantedTable['outcomes']>;
}

/** By target. The stored access can be many megabytes, and every person's screen asks. */
const known = new Map<number, { key: string; access: Promise<RolledOutAccess | undefined>; expiry: NodeJS.Timeout }>();

/** Nothing else would free the access of a target that is unlinked, or that nobody asks about any more. */
const KEPT_MS = 10 * 60_000;

function forget(id: number): void {
  clearTimeout(known.get(id)?.expiry);
  known.delete(id);
}

function rolledOutAccess({ store, target: { id, progress } }: Opened): Promise<RolledOutAccess | undefined> {
  const key = JSON.stringify([progress.inForce?.at, progress.confirmedAt, progress.approved?.digest]);
  if (known.get(id)?.key !== key) forget(id);
  const read = async (): Promise<RolledOutAccess | undefined> => {
    const granted = await store.targets.large<Granted>(id, 'granted');
    if (!granted) return undefined;
    const { logins, users, sets, accesses, queryNames, tables } = granted;
    return {
      logins,
      users,
      sets,
      accesses,
      queryNames,
      outcomes: new Map(tables.map((one) => [one.fullName, one.outcomes])),
    };
  };
  const { access, expiry } = remember(known, id, () => {
    const access = read();
    access.catch(() => forget(id));
    return { key, access, expiry: setTimeout(forget, KEPT_MS, id).unref() };
  });
  expiry.refresh();
  return access;
}

async function placesIn(opened: Opened, user: string): Promise<(object: string) => QueryPlace | undefined> {
  const { settings, progress, login: sealed } = opened.target;
  const { mapping } = progress.inForce ?? settings;
  const access = await rolledOutAccess(opened);
  const bit = access?.users.findIndex((names) => names.includes(user)) ?? -1;
  const address = addressOf(sealed);
  const { name: engine, url } = ENGINES[settings.kind];
  const where = { engine, database: url.needsDatabase ? address.database : undefined };
  const schemaOf = schemaNamer(mapping);

  return (object) => {
    const parts = parseName(object);
    if (typeof parts === 'string' || !isWithin(object, mapping.catalog)) return undefined;
    const schema = schemaOf(parts.schemas);
    if (schema === undefined || parts.leaf === undefined) return undefined;
    const isRefused = progress.faults?.some((fault) => fault.object === object);
    if (!access || progress.begun || progress.owed || isRefused) return { ...where, status: 'unconfirmed' };
    if (access.queryNames?.absentLogins.includes(access.logins[bit] ?? '')) return { ...where, status: 'no_login' };

    const isOwn = ([set]: GrantedTable['outcomes'][number]): boolean =>
      bit >= 0 && ((BigInt(`0x${access.sets[set]}`) >> BigInt(bit)) & 1n) === 1n;
    const [, index = -1] = access.outcomes.get(object)?.find(isOwn) ?? [];
    if (!access.accesses[index]?.read) return { ...where, status: 'waiting' };
    const found =
      access.queryNames?.tables[object] ?? queryNameOf(address, mapping.catalog, { schema, name: parts.leaf });
    return found ? { ...where, status: 'ready', ...found } : { ...where, status: 'unconfirmed' };
  };
}

/** Gives, for a table or view, the requester's own place in each target that is rolled out and covers it. */
export async function ownQueryPlaces(requester: Requester): Promise<(object: string) => QueryPlace[]> {
  const { user } = requester.rights;
  if (!user) return () => [];
  const out = (await allTargets(requester)).filter(({ target }) => target.progress.inForce);
  const finders = await Promise.all(out.map((opened) => placesIn(opened, user.name)));
  return (object) => finders.flatMap((find) => find(object) ?? []);
}
