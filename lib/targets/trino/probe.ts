import { trinoErrorOf, trinoName, trinoText, type TrinoSession } from '../../connectors/trino';
import { isEqual, listed, quote } from '../../model/values';
import type { Access } from '../intended';
import { identitiesFor } from './identities';
import { type Limits, limitsOf } from './limits';
import type { Pair } from './match';

/** Trino checks the statement and its privileges, and does not run it. */
const VALIDATE = 'EXPLAIN (TYPE VALIDATE) ';

/** Nothing if the user could run the statement, or else the name of Trino's error. */
export const objectionTo = (session: TrinoSession, sql: string, user: string): Promise<string | undefined> =>
  session.query(VALIDATE + sql, { user, readsRows: true }).then(
    () => undefined,
    (error) => {
      const name = trinoErrorOf(error);
      return name && name !== 'CANNOT_IMPERSONATE' && error.kind === 'invalid' ? name : Promise.reject(error);
    },
  );

const columnsText = (names: readonly string[]): string =>
  `the column${names.length === 1 ? '' : 's'} ${listed(names.map(quote))}`;

/** Asks Trino about one table as one login. Each answer is a list of clauses that say what differs, to follow the login's name. */
export class Probe {
  private readonly from: string;
  private readonly table: string;
  private readonly reader: string;
  private readonly limits: Limits;

  /** `user` is the Tagwarden user who has the login, if just one has. */
  constructor(
    private readonly session: TrinoSession,
    catalog: string,
    private readonly pair: Pair,
    private readonly access: Access,
    private readonly login: string,
    user: string | undefined,
  ) {
    this.from = trinoName(catalog, pair.theirs.schema, pair.theirs.name);
    this.table = quote(pair.ours.fullName);
    this.reader = identitiesFor(catalog).reader;
    this.limits = limitsOf(pair, access, user === undefined ? undefined : `CAST(${trinoText(user)} AS varchar)`);
  }

  async reading(): Promise<string[]> {
    const { table, limits } = this;
    if (!this.access.read)
      return (await this.objection(`SELECT 1 FROM ${this.from}`))
        ? []
        : [`can read ${table}, which the simulator refuses`];
    const denied = new Set(limits.denied);
    const names = this.pair.theirs.columns.map(({ name }) => name);
    const open = await this.columnsWhere(
      true,
      names.filter((name) => denied.has(name)),
    );
    const differences = await this.rows(names.filter((name) => !denied.has(name)));
    return open.length > 0
      ? [`can read ${columnsText(open)} of ${table}, which the simulator does not give`, ...differences]
      : differences;
  }

  async writing(): Promise<string[]> {
    const { from, table } = this;
    if (this.pair.theirs.isView && !this.access.write) return [];
    const column = trinoName(this.pair.theirs.columns[0]?.name ?? '');
    const insert = `INSERT INTO ${from} (${column}) VALUES (NULL)`;
    if (this.access.write) {
      return (await this.objection(insert)) === 'PERMISSION_DENIED'
        ? [`cannot write to ${table}, which the simulator allows`]
        : [];
    }
    for (const sql of [insert, `UPDATE ${from} SET ${column} = NULL`, `DELETE FROM ${from}`]) {
      const objection = await this.objection(sql);
      // Trino looks at the privilege before it says that a write is not supported, except on a view.
      const hasPrivilege =
        objection === undefined ||
        (objection === 'NOT_SUPPORTED' && (await objectionTo(this.session, sql, this.reader)) === 'PERMISSION_DENIED');
      if (hasPrivilege) return [`can write to ${table}, which the simulator refuses`];
    }
    return [];
  }

  private objection(sql: string): Promise<string | undefined> {
    return objectionTo(this.session, sql, this.login);
  }

  private async columnsWhere(isReadable: boolean, names: readonly string[]): Promise<string[]> {
    const found: string[] = [];
    for (const name of names) {
      if (!(await this.objection(`SELECT ${trinoName(name)} FROM ${this.from}`)) === isReadable) found.push(name);
    }
    return found;
  }

  /** A count, then a checksum for each column. Trino works them out, so that no value leaves it. */
  private async summary(names: readonly string[], isExpected: boolean): Promise<unknown[]> {
    const { filter, masks } = this.limits;
    const unhashable = new Set(this.pair.theirs.columns.filter(({ kind }) => kind === 'other').map(({ name }) => name));
    const sums = names.map((name) => {
      const value = (isExpected && masks.get(name)) || trinoName(name);
      return `${unhashable.has(name) ? 'count' : 'checksum'}(${value})`;
    });
    const sql = `SELECT ${['count(*)', ...sums].join(', ')} FROM ${this.from}${isExpected && filter ? ` WHERE ${filter}` : ''}`;
    const [row = []] = await this.session.query(sql, { user: isExpected ? this.reader : this.login, readsRows: true });
    return row;
  }

  private async rows(names: readonly string[]): Promise<string[]> {
    const { table } = this;
    let seen: unknown[];
    try {
      seen = await this.summary(names, false);
    } catch (error) {
      if (!['PERMISSION_DENIED', 'INVALID_VIEW'].includes(trinoErrorOf(error) ?? '')) throw error;
      if (await this.objection(`SELECT 1 FROM ${this.from}`)) {
        const hint = this.pair.theirs.isView ? ". A view needs its owner's or its user's rights on its tables" : '';
        return [`cannot read ${table}, which the simulator allows${hint}`];
      }
      return [
        `cannot read ${columnsText(await this.columnsWhere(false, names))} of ${table}, which the simulator allows`,
      ];
    }
    let expected = await this.summary(names, true);
    // Someone may have written to the table between the two.
    if (!isEqual(seen, expected)) seen = await this.summary(names, false);
    if (isEqual(seen, expected)) return [];
    const earlier = expected;
    expected = await this.summary(names, true);
    if (isEqual(seen, expected)) return [];
    if (!isEqual(earlier, expected)) return [`could not be checked on ${table}, whose rows keep changing`];

    if (seen[0] !== expected[0]) {
      return [
        `sees ${Number(seen[0]) > Number(expected[0]) ? 'more' : 'fewer'} rows of ${table} than the simulator gives`,
      ];
    }
    const differing = names.filter((_, i) => seen[i + 1] !== expected[i + 1]);
    return differing.every((name) => this.limits.masks.has(name))
      ? [`does not get the simulator's mask on ${columnsText(differing)} of ${table}`]
      : [
          `gets other values than the simulator gives in ${columnsText(differing)} of ${table}: a mask or the filter differs`,
        ];
  }
}
