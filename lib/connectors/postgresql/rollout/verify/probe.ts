import { listed, quote } from '../../../../model/values';
import { familyOf } from '../../../../model/sql/kinds';
import type { FoundDrift } from '../../../../targets/causes';
import { identifier } from '../../dialect';
import { type PostgresSession, sqlStateOf } from '../../session';
import { type BoundTable, type Case, privilegesOf } from '../cases';
import { type PgColumn, type PgRelation, WRITES } from '../installed';
import { qualified } from '../names';

/** The message follows a login's name. A warning says that something was not checked. */
export type Mismatch = Pick<FoundDrift, 'severity' | 'message' | 'givesMore'> & {
  readonly writesMore?: boolean;
};

export const SNAPSHOT = 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY';

const REFUSED = '42501';
const TOO_SLOW = '57014';
const LOCKED = '55P03';

/** $1: relations. $2: a login. Without the use of its schema, no privilege counts. */
const RIGHTS = `
  SELECT c.oid, ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
      AND usable AND has_column_privilege($2::name, c.oid, attnum, 'SELECT') ORDER BY attnum) AS columns,
    usable AND has_any_column_privilege($2::name, c.oid, 'INSERT') AS "INSERT",
    usable AND has_any_column_privilege($2::name, c.oid, 'UPDATE') AS "UPDATE",
    usable AND has_table_privilege($2::name, c.oid, 'DELETE') AS "DELETE"
  FROM pg_class c, has_schema_privilege($2::name, c.relnamespace, 'USAGE') usable WHERE c.oid = ANY ($1::oid[])`;

type Rights = { oid: number; columns: string[] } & Record<(typeof WRITES)[number], boolean>;

/** The expected digest stays in the session, so that not even a hash of a row leaves the database. */
const EXPECTED = "'tagwarden.expected'";

const isOfConnection = (failure: unknown): boolean => /^(08|57P|$)/.test(sqlStateOf(failure) ?? '');

const error = (message: string): Mismatch => ({ severity: 'error', message });
const excess = (message: string): Mismatch => ({ ...error(message), givesMore: true });
const names = (columns: readonly string[]): string => listed(columns.map(quote));

/** Sums that no order of rows changes: their count, a hash of whole rows, and one of each column. */
function digest(columns: readonly PgColumn[], from: string): string {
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
  readonly bound: BoundTable;
  readonly relation: PgRelation;
  readonly expected: Case | undefined;
}

const isTable = ({ bound, relation }: Question): boolean => relation === bound.relation;
const placeOf = (question: Question): string =>
  isTable(question) ? 'it' : `its masking view ${qualified(question.relation)}`;

function unchecked(question: Question, why: string): Mismatch {
  return { severity: 'warning', message: `was not checked for the rows of ${placeOf(question)}, because ${why}` };
}

const PASSING = new Map([
  [TOO_SLOW, 'reading them took too long'],
  [LOCKED, 'another transaction has locked it'],
]);

/** A read-only session that has become one login. If it cannot, it only asks what the login is granted. */
export class Probe {
  private constructor(
    private readonly session: PostgresSession,
    private readonly login: string,
    private readonly rights: ReadonlyMap<number, Rights>,
    private readonly locked: Set<PgRelation>,
    readonly canAct: boolean,
  ) {}

  /** `oids` are the relations that it will be asked about. All probes share `locked`, so that each lock is waited for once. */
  static async become(
    session: PostgresSession,
    login: string,
    oids: readonly number[],
    locked: Set<PgRelation>,
  ): Promise<Probe> {
    const canAct = await session.query(`SET ROLE ${identifier(login)}`).then(
      () => true,
      (failure: unknown) => (isOfConnection(failure) ? Promise.reject(failure) : false),
    );
    const rights = await session.query<Rights>(RIGHTS, [oids, login]);
    return new Probe(session, login, new Map(rights.map((row) => [row.oid, row])), locked, canAct);
  }

  async ask(question: Question): Promise<Mismatch[]> {
    const { bound, relation, expected } = question;
    const place = placeOf(question);
    const rights = this.rights.get(relation.oid);
    const granted = rights?.columns ?? [];
    const query = `SELECT ${granted.map(identifier).join(', ')} FROM ${qualified(relation)} LIMIT 0`;
    const failure = this.canAct ? await this.attempt(question, query) : undefined;
    const readable = new Set(typeof failure === 'string' && failure !== LOCKED ? [] : granted);

    const found: Mismatch[] = [];
    const wanted = (isTable(question) ? expected?.direct : expected?.visible) ?? [];
    const wantedNames = new Set(wanted.map(({ name }) => name));
    const extra = [...readable].filter((name) => !wantedNames.has(name));
    if (extra.length > 0) {
      const what = expected?.outcome.read ? `${names(extra)} from ${place}` : place;
      found.push(excess(`can read ${what}, and should not`));
    }
    // A view that is no longer needed may give less, but never more.
    const missing = isTable(question) || bound.needsView ? [...wantedNames].filter((name) => !readable.has(name)) : [];
    if (missing.length > 0) {
      const cause = typeof failure === 'string' && failure !== REFUSED ? ` (error ${failure})` : '';
      found.push(
        error(`cannot read ${readable.size > 0 ? `${names(missing)} from ` : ''}${place}${cause}, and should`),
      );
    }

    const due = isTable(question) && expected ? privilegesOf(bound, expected).map(({ privilege }) => privilege) : [];
    const shouldWrite = due.includes('INSERT');
    const wrong = WRITES.filter((privilege) => Boolean(rights?.[privilege]) !== due.includes(privilege)).join(', ');
    if (wrong)
      found.push(
        shouldWrite
          ? error(`lacks ${wrong} on ${place}`)
          : { ...error(`has ${wrong} on ${place}, and should not`), writesMore: true },
      );

    const columns = wanted.filter(({ name }) => readable.has(name));
    // With neither row security nor a view in between, the rows are the table's own.
    const canDiffer = !isTable(question) || relation.hasRowSecurity || expected?.filter !== undefined;
    const rows = columns.length > 0 && canDiffer && this.canAct ? await this.compareRows(question, columns) : undefined;
    return rows ? [...found, rows] : found;
  }

  /** The first row, or only the SQLSTATE of a failure, whose message could quote a value. */
  private async attempt<Row extends object>({ relation }: Question, query: string): Promise<Row | undefined | string> {
    if (this.locked.has(relation)) return LOCKED;
    try {
      return (await this.session.query<Row>(query))[0];
    } catch (failure) {
      if (isOfConnection(failure)) throw failure;
      if (sqlStateOf(failure) === LOCKED) this.locked.add(relation);
      return sqlStateOf(failure);
    }
  }

  /**
   * Whether each number of the digest of `from`, read as `role`, is lower (-1), the same or higher than that of the
   * expected rows, read as ourselves. Both are read in one snapshot, so others' writes make no difference.
   */
  private async signs(question: Question, wanted: string, found: string, role: string): Promise<number[] | Mismatch> {
    const place = placeOf(question);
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
      if (typeof stored === 'string')
        return unchecked(question, PASSING.get(stored) ?? `the target's own role gets error ${stored}`);
      await act(role, 'on');
      const answer = await this.attempt<{ signs: number[] }>(
        question,
        `SELECT ARRAY(SELECT CAST(sign(coalesce(found, 0) - coalesce(wanted, 0)) AS int)
          FROM unnest(${found}, CAST(current_setting(${EXPECTED}) AS numeric[])) AS pair (found, wanted)) AS signs`,
      );
      if (typeof answer !== 'string') return answer?.signs ?? [];
      const why = PASSING.get(answer);
      return why ? unchecked(question, why) : error(`gets error ${answer} from ${place}`);
    } finally {
      await this.session.query('ROLLBACK');
    }
  }

  private async compareRows(question: Question, columns: readonly PgColumn[]): Promise<Mismatch | undefined> {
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
    if (Array.isArray(again) && again.some((sign) => sign !== 0))
      return unchecked(question, 'they change with every query');
    const differing = columns.filter((_, i) => each[i] !== 0).map(({ name }) => name);
    const other = differing.length > 0 ? `other values of ${names(differing)}` : 'other rows';
    const what = count === 0 ? other : `${count > 0 ? 'more' : 'fewer'} rows`;
    return (count < 0 ? error : excess)(`gets ${what} from ${place} than the simulator's decision gives`);
  }
}
