import { isRefusal, Refusal } from '../../../model/faults';
import { isEqual, listed, quote } from '../../../model/values';
import { type Access, type Intended, onlyUser } from '../../../targets/intended';
import { identitiesFor } from '../identities';
import { trinoErrorOf, trinoName, trinoText, type TrinoSession, VALIDATE } from '../session';
import type { CompiledRules } from './compile';
import { listing } from './has-attribute';
import { type Limits, limitsOf } from './limits';
import type { Pair } from './match';

export interface Mismatch {
  /** A clause that says what differs, and follows the login's name. */
  readonly clause: string;
  readonly givesMore?: boolean;
}

const more = (clause: string): Mismatch => ({ clause, givesMore: true });

/** The name of the error, if Trino refused the statement itself. */
function errorNameIn(error: unknown): string | undefined {
  const name = trinoErrorOf(error);
  return isRefusal(error) && error.kind === 'invalid' && name !== 'CANNOT_IMPERSONATE' ? name : undefined;
}

/** Nothing if the user could run the statement, or else the name of Trino's error. */
export const errorNameOf = (session: TrinoSession, sql: string, user: string): Promise<string | undefined> =>
  session.query(`${VALIDATE} ${sql}`, { user, readsRows: true }).then(
    () => undefined,
    (error) => errorNameIn(error) ?? Promise.reject(error),
  );

const columnsText = (names: readonly string[]): string =>
  `the column${names.length === 1 ? '' : 's'} ${listed(names.map(quote))}`;

/** Asks Trino about one table as one login. A question that Trino cannot answer is a `Refusal`. */
export class Probe {
  private readonly from: string;
  private readonly table: string;
  private readonly reader: string;
  private readonly limits: Limits;

  /** What is expected always lists the login's values, so that a table of values is checked too. */
  constructor(
    private readonly session: TrinoSession,
    { part: { catalog }, key }: CompiledRules,
    private readonly pair: Pair,
    private readonly access: Access,
    private readonly login: string,
    intended: Intended,
  ) {
    this.from = trinoName(catalog, pair.theirs.schema, pair.theirs.name);
    this.table = quote(pair.ours.fullName);
    this.reader = identitiesFor(catalog).reader;
    const name = onlyUser(intended, login);
    const user = name && `CAST(${trinoText(name)} AS varchar)`;
    this.limits = limitsOf(pair, access, { user, key, hasAttribute: listing(intended.attributes, login) });
  }

  async reading(): Promise<Mismatch[]> {
    const { table, limits } = this;
    if (!this.access.read)
      return (await this.errorName(`SELECT 1 FROM ${this.from}`))
        ? []
        : [more(`can read ${table}, which the simulator refuses`)];
    const denied = new Set(limits.denied);
    const names = this.pair.theirs.columns.map(({ name }) => name);
    const open = await this.columnsWhere(
      true,
      names.filter((name) => denied.has(name)),
    );
    const differences = await this.rows(names.filter((name) => !denied.has(name)));
    return open.length > 0
      ? [more(`can read ${columnsText(open)} of ${table}, which the simulator does not give`), ...differences]
      : differences;
  }

  async writing(): Promise<Mismatch[]> {
    const { from, table } = this;
    if (this.pair.theirs.isView && !this.access.write) return [];
    const column = trinoName(this.pair.theirs.columns[0]?.name ?? '');
    const insert = `INSERT INTO ${from} (${column}) VALUES (NULL)`;
    if (this.access.write) {
      return (await this.errorName(insert)) === 'PERMISSION_DENIED'
        ? [{ clause: `cannot write to ${table}, which the simulator allows` }]
        : [];
    }
    for (const sql of [insert, `UPDATE ${from} SET ${column} = NULL`, `DELETE FROM ${from}`]) {
      const errorName = await this.errorName(sql);
      // Trino looks at the privilege before it says that a write is not supported, except on a view.
      const hasPrivilege =
        errorName === undefined ||
        (errorName === 'NOT_SUPPORTED' && (await errorNameOf(this.session, sql, this.reader)) === 'PERMISSION_DENIED');
      if (hasPrivilege) return [{ clause: `can write to ${table}, which the simulator refuses` }];
    }
    return [];
  }

  private errorName(sql: string): Promise<string | undefined> {
    return errorNameOf(this.session, sql, this.login);
  }

  private async columnsWhere(isReadable: boolean, names: readonly string[]): Promise<string[]> {
    const found: string[] = [];
    for (const name of names) {
      if (!(await this.errorName(`SELECT ${trinoName(name)} FROM ${this.from}`)) === isReadable) found.push(name);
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

  private async refused(names: readonly string[], cause: string): Promise<Mismatch> {
    const allows = `${this.table}, which the simulator allows`;
    if (!['PERMISSION_DENIED', 'INVALID_VIEW'].includes(cause)) {
      // A table that fails for the reader too says nothing about the rules.
      await this.summary(names, true);
      return { clause: `cannot read ${allows}: ${cause}` };
    }
    if (!(await this.errorName(`SELECT 1 FROM ${this.from}`)))
      return { clause: `cannot read ${columnsText(await this.columnsWhere(false, names))} of ${allows}` };
    const hint = this.pair.theirs.isView ? ". A view needs its owner's or its user's rights on its tables" : '';
    return { clause: `cannot read ${allows}${hint}` };
  }

  private async rows(names: readonly string[]): Promise<Mismatch[]> {
    const { table } = this;
    let seen: unknown[];
    try {
      seen = await this.summary(names, false);
    } catch (error) {
      const cause = errorNameIn(error);
      if (!cause) throw error;
      return [await this.refused(names, cause)];
    }
    let expected = await this.summary(names, true);
    // Someone may have written to the table between the two.
    if (!isEqual(seen, expected)) seen = await this.summary(names, false);
    if (isEqual(seen, expected)) return [];
    const earlier = expected;
    expected = await this.summary(names, true);
    if (isEqual(seen, expected)) return [];
    if (!isEqual(earlier, expected)) throw new Refusal('unavailable', 'Its rows keep changing.');

    if (seen[0] !== expected[0]) {
      const givesMore = Number(seen[0]) > Number(expected[0]);
      return [{ clause: `sees ${givesMore ? 'more' : 'fewer'} rows of ${table} than the simulator gives`, givesMore }];
    }
    const differing = names.filter((_, i) => seen[i + 1] !== expected[i + 1]);
    const where = `${columnsText(differing)} of ${table}`;
    return differing.every((name) => this.limits.masks.has(name))
      ? [more(`does not get the simulator's mask on ${where}`)]
      : [more(`gets other values than the simulator gives in ${where}: a mask or the filter differs`)];
  }
}
