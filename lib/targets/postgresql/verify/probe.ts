import { type PostgresSession, sqlStateOf } from '../../../connectors/postgresql';
import { isRefusal, Refusal } from '../../../model/faults';
import { listed, quote } from '../../../model/values';
import type { Dialect } from '../../sql';
import { familyOf } from '../../sql/kinds';
import { identifier } from '../../sql/postgresql';
import type { Drift } from '../../target';
import type { Bound, Case } from '../bind';
import type { HeldColumn, Relation } from '../held';
import { qualified } from '../names';

export type Difference = Pick<Drift, 'severity' | 'message'>;

const REFUSED = '42501';
const TOO_SLOW = '57014';
const WRITES = ['INSERT', 'UPDATE', 'DELETE'] as const;

/** $1: the relation. Without the use of its schema, no privilege counts. */
const RIGHTS = `
  SELECT ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
      AND usable AND has_column_privilege(c.oid, attnum, 'SELECT') ORDER BY attnum) AS columns,
    usable AND has_any_column_privilege(c.oid, 'INSERT') AS "INSERT", usable AND has_any_column_privilege(c.oid, 'UPDATE') AS "UPDATE",
    usable AND has_table_privilege(c.oid, 'DELETE') AS "DELETE"
  FROM pg_class c, has_schema_privilege(c.relnamespace, 'USAGE') usable WHERE c.oid = $1`;

type Rights = { columns: string[] } & Record<(typeof WRITES)[number], boolean>;

/** The expected digest stays in the session, so that not even a hash of a row leaves the database. */
const EXPECTED = "'tagwarden.expected'";

const error = (message: string): Difference => ({ severity: 'error', message });
const quoted = (names: readonly string[]): string => listed(names.map(quote));

/** Asks about one table as one login, inside a read-only transaction that has the savepoint `clean`. */
export class Probe {
  constructor(
    private readonly session: PostgresSession,
    private readonly dialect: Dialect,
    private readonly bound: Bound,
    private readonly login: string,
    private readonly expected: Case | undefined,
  ) {}

  /** `relation` is the table, or its masking view. One that is not needed may give less, but never more. */
  async differences(relation: Relation, isNeeded = true): Promise<Difference[]> {
    const isTable = relation === this.bound.relation;
    const wanted = (isTable ? this.expected?.direct : this.expected?.visible) ?? [];
    const place = isTable ? 'it' : `its masking view ${qualified(relation)}`;

    await this.become();
    const [rights] = await this.session.query<Rights>(RIGHTS, [relation.oid]);
    const granted = new Set(rights?.columns);
    const list = rights?.columns.map(identifier).join(', ');
    const failure = await this.attempt(`SELECT ${list} FROM ${qualified(relation)} LIMIT 0`);
    const readable = typeof failure === 'string' ? new Set<string>() : granted;

    const found: Difference[] = [];
    const names = new Set(wanted.map(({ name }) => name));
    const extra = [...readable].filter((name) => !names.has(name));
    const missing = [...names].filter((name) => isNeeded && !readable.has(name));
    if (extra.length > 0) {
      found.push(
        error(
          this.expected?.outcome.read
            ? `can read ${quoted(extra)} from ${place}, which should be refused there`
            : `can read ${place}, and should not`,
        ),
      );
    }
    if (typeof failure === 'string' && failure !== REFUSED && missing.length > 0)
      found.push(error(`gets the error ${failure} from ${place}`));
    else if (missing.length > 0)
      found.push(
        error(readable.size > 0 ? `cannot read ${quoted(missing)} from ${place}` : `cannot read ${place}, and should`),
      );

    const shouldWrite = isTable && Boolean(this.expected?.writes);
    const wrong = WRITES.filter((privilege) => rights?.[privilege] !== shouldWrite).join(', ');
    if (wrong)
      found.push(error(shouldWrite ? `lacks ${wrong} on ${place}` : `has ${wrong} on ${place}, and should not write`));

    const columns = wanted.filter(({ name }) => readable.has(name));
    // With neither row security nor a view in between, the rows are the table's own.
    const canDiffer = !isTable || relation.hasRowSecurity || this.expected?.filter !== undefined;
    if (columns.length > 0 && canDiffer) found.push(...(await this.compareRows(relation, columns, place)));
    return found;
  }

  private async become(): Promise<void> {
    await this.session.query(`SET LOCAL ROLE ${identifier(this.login)}`).catch((failure: unknown) => {
      if (sqlStateOf(failure) !== REFUSED) throw failure;
      const self = this.session.address.user;
      throw new Refusal(
        'invalid',
        `To verify, ${quote(self)} must be able to SET ROLE to each user, and cannot to ${quote(this.login)}. Run: GRANT ${identifier(this.login)} TO ${identifier(self)}`,
      );
    });
  }

  /** The first row, or only the SQLSTATE of a failure, whose message could quote a value. Then we are ourselves again. */
  private async attempt<Row>(query: string, staysIfFine = false): Promise<Row | undefined | string> {
    const result = await this.session.query<Row>(query).then(
      ([row]) => row,
      (failure: unknown) => {
        const state = sqlStateOf(failure);
        if (state === '55P03')
          throw new Refusal(
            'unavailable',
            `${qualified(this.bound.relation)} is locked by another transaction. Try again.`,
          );
        if (state === undefined || !isRefusal(failure)) throw failure;
        return state;
      },
    );
    if (!staysIfFine || typeof result === 'string') await this.session.query('ROLLBACK TO clean');
    return result;
  }

  /** Sums that no order of rows changes: their count, a hash of whole rows, and one of each column. */
  private digest(columns: readonly HeldColumn[], from: string): string {
    const values = columns.map((column) => {
      const name = identifier(column.name);
      if (familyOf(column) === 'a number') return `trim_scale(CAST(${name} AS numeric))`;
      return column.kind === 'text' ? this.dialect.read(column) : name;
    });
    const sums = [values.join(', '), ...values].map(
      (list) => `sum(hashtextextended(CAST(ROW(${list}) AS text) COLLATE "C", 0))`,
    );
    return `(SELECT ARRAY[count(*), ${sums.join(', ')}] FROM ${from})`;
  }

  private async compareRows(relation: Relation, columns: readonly HeldColumn[], place: string): Promise<Difference[]> {
    const list = columns.map(
      (column) => `${this.expected?.masks.get(column)?.sql ?? identifier(column.name)} AS ${identifier(column.name)}`,
    );
    const rows = `(SELECT ${list.join(', ')} FROM ${qualified(this.bound.relation)} WHERE ${this.expected?.filter?.sql ?? 'TRUE'}) AS expected`;
    const unchecked = (why: string): Difference[] => [
      { severity: 'warning', message: `was not checked for the rows of ${place}, because ${why}` },
    ];

    /** For each of the digest's numbers, whether it is lower (-1), the same or higher. */
    const compare = async (from: string, asUser: boolean): Promise<number[] | Difference[]> => {
      // Off, row security is an error where it would leave out rows.
      await this.session.query('SET LOCAL row_security = off');
      const stored = await this.attempt(
        `SELECT set_config(${EXPECTED}, CAST(${this.digest(columns, rows)} AS text), true) IS NULL`,
        true,
      );
      if (typeof stored === 'string') {
        return unchecked(
          stored === TOO_SLOW
            ? 'reading them took too long'
            : `the target's own role gets the error ${stored} from them`,
        );
      }
      await this.session.query('SET LOCAL row_security = on');
      if (asUser) await this.become();
      const answer = await this.attempt<{ signs: number[] }>(`
        SELECT ARRAY(SELECT CAST(sign(coalesce(found, 0) - coalesce(wanted, 0)) AS int)
          FROM unnest(${this.digest(columns, from)}, CAST(current_setting(${EXPECTED}) AS numeric[])) AS pair (found, wanted)) AS signs`);
      if (answer === TOO_SLOW) return unchecked('reading them took too long');
      return typeof answer === 'string' ? [error(`gets the error ${answer} from ${place}`)] : (answer?.signs ?? []);
    };

    const signs = await compare(qualified(relation), true);
    if (!signs.every((sign) => typeof sign === 'number')) return signs;
    const [count = 0, whole, ...each] = signs;
    if (count === 0 && whole === 0) return [];
    if (this.bound.relation.kind === 'v' && (await compare(rows, false)).some((sign) => sign !== 0)) {
      return unchecked('it gives other rows each time');
    }
    if (count !== 0)
      return [error(`gets ${count > 0 ? 'more' : 'fewer'} rows from ${place} than the simulator's decision gives`)];
    const differing = columns.filter((_, i) => each[i] !== 0).map(({ name }) => name);
    const what = differing.length > 0 ? `other values of ${quoted(differing)}` : 'other rows';
    return [error(`gets ${what} from ${place} than the simulator's decision gives`)];
  }
}
