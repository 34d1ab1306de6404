import { type PostgresSession, sqlStateOf } from '../../../connectors/postgresql';
import { Refusal } from '../../../model/faults';
import { listed, quote } from '../../../model/values';
import { familyOf } from '../../sql/kinds';
import { identifier } from '../../sql/postgresql';
import type { Drift } from '../../target';
import type { Bound, Case } from '../bind';
import { type HeldColumn, type Relation, WRITES } from '../held';
import { qualified } from '../names';

/** Its message goes on from a login's name. */
export type Difference = Pick<Drift, 'severity' | 'message'>;

export const SNAPSHOT = 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY';

const REFUSED = '42501';
const TOO_SLOW = '57014';
const LOCKED = '55P03';

/** $1: relations. Without the use of its schema, no privilege counts. */
const RIGHTS = `
  SELECT c.oid, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
      AND usable AND has_column_privilege(c.oid, attnum, 'SELECT') ORDER BY attnum) AS columns,
    usable AND has_any_column_privilege(c.oid, 'INSERT') AS "INSERT",
    usable AND has_any_column_privilege(c.oid, 'UPDATE') AS "UPDATE",
    usable AND has_table_privilege(c.oid, 'DELETE') AS "DELETE"
  FROM pg_class c, has_schema_privilege(c.relnamespace, 'USAGE') usable WHERE c.oid = ANY ($1::oid[])`;

type Rights = { oid: number; columns: string[] } & Record<(typeof WRITES)[number], boolean>;

/** The expected digest stays in the session, so that not even a hash of a row leaves the database. */
const EXPECTED = "'tagwarden.expected'";

const error = (message: string): Difference => ({ severity: 'error', message });
const names = (columns: readonly string[]): string => listed(columns.map(quote));

/** Sums that no order of rows changes: their count, a hash of whole rows, and one of each column. */
function digest(columns: readonly HeldColumn[], from: string): string {
  // A masked column may have a wider type in the view.
  const values = columns.map((column) => {
    const name = identifier(column.name);
    if (familyOf(column) === 'a number') return `trim_scale(CAST(${name} AS numeric))`;
    return column.kind === 'text' ? `CAST(${name} AS text)` : name;
  });
  const sum = (list: string): string => `sum(hashtextextended(CAST(ROW(${list}) AS text) COLLATE "C", 0))`;
  return `(SELECT ARRAY[count(*), ${[values.join(', '), ...values].map(sum).join(', ')}] FROM ${from})`;
}

/** One table, or its masking view, and what a login should get from it. */
export interface Question {
  readonly bound: Bound;
  readonly relation: Relation;
  readonly expected: Case | undefined;
}

const isTable = ({ bound, relation }: Question): boolean => relation === bound.relation;
const placeOf = (question: Question): string =>
  isTable(question) ? 'it' : `its masking view ${qualified(question.relation)}`;

/** A read-only session that has become one login. */
export class Probe {
  private constructor(
    private readonly session: PostgresSession,
    private readonly login: string,
    private readonly rights: ReadonlyMap<number, Rights>,
  ) {}

  /** `oids` are the relations that it will be asked about. */
  static async become(session: PostgresSession, login: string, oids: readonly number[]): Promise<Probe> {
    await session.query(`SET ROLE ${identifier(login)}`).catch((failure: unknown) => {
      if (sqlStateOf(failure) !== REFUSED) throw failure;
      const self = session.address.user;
      throw new Refusal(
        'invalid',
        `To verify, ${quote(self)} must be able to SET ROLE to each user, and cannot to ${quote(login)}. Run: GRANT ${identifier(login)} TO ${identifier(self)}`,
      );
    });
    const rights = await session.query<Rights>(RIGHTS, [oids]);
    return new Probe(session, login, new Map(rights.map((row) => [row.oid, row])));
  }

  async ask(question: Question): Promise<Difference[]> {
    const { bound, relation, expected } = question;
    const place = placeOf(question);
    const rights = this.rights.get(relation.oid);
    const granted = rights?.columns ?? [];
    const query = `SELECT ${granted.map(identifier).join(', ')} FROM ${qualified(relation)} LIMIT 0`;
    const failure = await this.attempt(question, query);
    const readable = new Set(typeof failure === 'string' ? [] : granted);

    const found: Difference[] = [];
    const wanted = (isTable(question) ? expected?.direct : expected?.visible) ?? [];
    const wantedNames = new Set(wanted.map(({ name }) => name));
    const extra = [...readable].filter((name) => !wantedNames.has(name));
    if (extra.length > 0) {
      const what = expected?.outcome.read ? `${names(extra)} from ${place}` : place;
      found.push(error(`can read ${what}, and should not`));
    }
    // A view that is no longer needed may give less, but never more.
    const missing = isTable(question) || bound.needsView ? [...wantedNames].filter((name) => !readable.has(name)) : [];
    if (missing.length > 0) {
      const cause = typeof failure === 'string' && failure !== REFUSED ? ` (error ${failure})` : '';
      found.push(
        error(`cannot read ${readable.size > 0 ? `${names(missing)} from ` : ''}${place}${cause}, and should`),
      );
    }

    const shouldWrite = isTable(question) && Boolean(expected?.writes);
    const wrong = WRITES.filter((privilege) => Boolean(rights?.[privilege]) !== shouldWrite).join(', ');
    if (wrong)
      found.push(error(shouldWrite ? `lacks ${wrong} on ${place}` : `has ${wrong} on ${place}, and should not`));

    const columns = wanted.filter(({ name }) => readable.has(name));
    // With neither row security nor a view in between, the rows are the table's own.
    const canDiffer = !isTable(question) || relation.hasRowSecurity || expected?.filter !== undefined;
    const rows = columns.length > 0 && canDiffer ? await this.compareRows(question, columns) : undefined;
    return rows ? [...found, rows] : found;
  }

  /** The first row, or only the SQLSTATE of a failure, whose message could quote a value. */
  private attempt<Row extends object>({ relation }: Question, query: string): Promise<Row | undefined | string> {
    return this.session.query<Row>(query).then(
      ([row]) => row,
      (failure: unknown) => {
        const state = sqlStateOf(failure);
        if (state === undefined || /^(08|57P)/.test(state)) throw failure;
        if (state !== LOCKED) return state;
        throw new Refusal('unavailable', `${qualified(relation)} is locked by another transaction. Try again.`);
      },
    );
  }

  /**
   * Whether each number of the digest of `from`, read as `role`, is lower (-1), the same or higher than that of the
   * expected rows, read as ourselves. Both are read in one snapshot, so others' writes make no difference.
   */
  private async signs(question: Question, wanted: string, found: string, role: string): Promise<number[] | Difference> {
    const place = placeOf(question);
    const unchecked = (state: string): Difference => {
      const why = state === TOO_SLOW ? 'reading them took too long' : `the target's own role gets error ${state}`;
      return { severity: 'warning', message: `was not checked for the rows of ${place}, because ${why}` };
    };
    const act = (as: string, rowSecurity: string): Promise<unknown> =>
      this.session.query("SELECT set_config('role', $1, true), set_config('row_security', $2, true)", [
        as,
        rowSecurity,
      ]);

    await this.session.query(SNAPSHOT);
    try {
      // Off, row security is an error where it would leave out rows.
      await act('none', 'off');
      const stored = await this.attempt(
        question,
        `SELECT set_config(${EXPECTED}, CAST(${wanted} AS text), true) IS NULL`,
      );
      if (typeof stored === 'string') return unchecked(stored);
      await act(role, 'on');
      const answer = await this.attempt<{ signs: number[] }>(
        question,
        `SELECT ARRAY(SELECT CAST(sign(coalesce(found, 0) - coalesce(wanted, 0)) AS int)
          FROM unnest(${found}, CAST(current_setting(${EXPECTED}) AS numeric[])) AS pair (found, wanted)) AS signs`,
      );
      if (typeof answer !== 'string') return answer?.signs ?? [];
      return answer === TOO_SLOW ? unchecked(answer) : error(`gets error ${answer} from ${place}`);
    } finally {
      await this.session.query('ROLLBACK');
    }
  }

  private async compareRows(question: Question, columns: readonly HeldColumn[]): Promise<Difference | undefined> {
    const { bound, relation, expected } = question;
    const list = columns.map((column) => {
      const name = identifier(column.name);
      return `${expected?.masks.get(column)?.sql ?? name} AS ${name}`;
    });
    const rows = `SELECT ${list.join(', ')} FROM ${qualified(bound.relation)} WHERE ${expected?.filter?.sql ?? 'TRUE'}`;
    const wanted = digest(columns, `(${rows}) AS expected`);
    const signs = await this.signs(question, wanted, digest(columns, qualified(relation)), this.login);
    if (!Array.isArray(signs)) return signs;
    const [count = 0, whole, ...each] = signs;
    if (count === 0 && whole === 0) return undefined;

    const place = placeOf(question);
    const again = bound.relation.kind === 'v' ? await this.signs(question, wanted, wanted, 'none') : [];
    if (Array.isArray(again) && again.some((sign) => sign !== 0)) {
      return {
        severity: 'warning',
        message: `was not checked for the rows of ${place}, because they change with every query`,
      };
    }
    const differing = columns.filter((_, i) => each[i] !== 0).map(({ name }) => name);
    const other = differing.length > 0 ? `other values of ${names(differing)}` : 'other rows';
    const what = count === 0 ? other : `${count > 0 ? 'more' : 'fewer'} rows`;
    return error(`gets ${what} from ${place} than the simulator's decision gives`);
  }
}
