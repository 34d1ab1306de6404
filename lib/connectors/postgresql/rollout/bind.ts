import type { Task } from '../../../engine';
import { LIMITS } from '../../../model/limits';
import { append, Memo, remember } from '../../../model/maps';
import { byText } from '../../../model/names';
import { counted, listed, quote } from '../../../model/values';
import { AMBIGUOUS_NAMES, INEXPRESSIBLE, REFUSED_PART, STALE_CATALOG } from '../../../targets/causes';
import type { Audience, AudienceAccess, Intended } from '../../../targets/intended';
import { isHashed } from '../../../targets/outcomes';
import type { Dialect } from '../../../targets/sql';
import { postgresqlDialect } from '../dialect';
import { holdsValues } from './attribute-rows';
import { type BoundTable, type Case, caseOf } from './cases';
import { hashKeyFor } from './hash-key';
import { type Installed, isUsableLogin } from './installed';
import { type LocatedTable, locator } from './locate';
import { isSchemaMark, isSystemSchema, qualified } from './names';
import { Narrower } from './narrow';
import type { RolloutNote } from './notes';
import { installedQuerier } from './queriers';
import type { FailedParts } from './steps';
import { mismatchNotes, lessAccessNotes } from './table-notes';

export interface BoundTables {
  readonly tables: readonly BoundTable[];
  readonly notes: readonly RolloutNote[];
  /** The mapped logins that the database has. */
  readonly logins: readonly string[];
  readonly dialect: Dialect;
  /** Some masking view reads the key of `HASH`. */
  readonly needsKey: boolean;
  /** By attribute, the logins whose filters or masks name it. */
  readonly attributes: ReadonlyMap<string, ReadonlySet<string>>;
}

/**
 * The located tables by oid. A table that is not found gets a note. So do two tables that are one relation, which
 * nobody may then use.
 */
function* locateAll({ tables }: Intended, installed: Installed, notes: RolloutNote[]): Task<Map<number, LocatedTable>> {
  const locate = locator(tables, installed);
  const found = new Map<number, LocatedTable[]>();
  for (const table of tables) {
    const [object, isUsed, located] = [table.fullName, table.outcomes.length > 0, locate(table)];
    const { schema } = typeof located === 'string' ? table : located.relation;
    if (isSystemSchema(schema) || isSchemaMark(installed.schemas.get(schema)?.comment)) {
      const message = `The schema ${quote(schema)} is PostgreSQL's or Tagwarden's own, so nobody is granted anything there.`;
      if (isUsed) notes.push({ severity: 'warning', object, message, cause: INEXPRESSIBLE });
    } else if (typeof located !== 'string') append(found, located.relation.oid, located);
    else notes.push({ severity: isUsed ? 'error' : 'warning', object, message: located, cause: STALE_CATALOG });
    yield;
  }
  const byOid = new Map<number, LocatedTable>();
  for (const [oid, [first, ...others]] of found) {
    if (!first) continue;
    byOid.set(oid, others.length === 0 ? first : { ...first, table: { ...first.table, outcomes: [] } });
    for (const { table } of others) {
      const message = `${quote(first.table.fullName)} and ${quote(table.fullName)} are one table in the database, so nobody gets access to it.`;
      notes.push({ severity: 'error', object: table.fullName, message, cause: AMBIGUOUS_NAMES });
    }
  }
  return byOid;
}

function loginsByAttribute(tables: readonly BoundTable[]): Map<string, Set<string>> {
  const audiences = new Map<string, Set<Audience>>();
  for (const { cases } of tables)
    for (const { attributes, outcome } of cases)
      for (const attribute of attributes) remember(audiences, attribute, () => new Set()).add(outcome.audience);
  return new Map(
    [...audiences]
      .sort(([a], [b]) => byText(a, b))
      .map(([attribute, some]) => {
        const logins = new Set<string>();
        for (const audience of some) for (const login of audience.logins) logins.add(login);
        return [attribute, logins];
      }),
  );
}

/** Finds each of our tables in the database, and prints its filters and masks for the columns that it really has. */
export function* bind(intended: Intended, installed: Installed, failures: FailedParts): Task<BoundTables> {
  const notes: RolloutNote[] = [];
  const logins = intended.logins.filter((login) => isUsableLogin(installed, login));
  const gone = intended.logins.filter((login) => !isUsableLogin(installed, login));
  if (gone.length > 0) notes.push({ message: `The database has no login ${listed(gone.map(quote))}.`, logins: gone });

  const key = hashKeyFor(installed, logins);
  const dialect = postgresqlDialect(installed.caseCollation, key);
  const querier = installedQuerier(installed);
  const narrower = new Narrower(installed, intended.logins);
  const located = yield* locateAll(intended, installed, notes);
  const outcomesOf = (oids: readonly number[]): (readonly AudienceAccess[])[] =>
    oids.flatMap((oid) => located.get(oid) ?? []).map(({ table }) => table.outcomes);
  const [tables, guessable]: [BoundTable[], string[]] = [[], []];

  const valuesFault = failures.causeOf('values');
  const closed = new Set<string>();
  const outdated = new Memo((attribute: string) =>
    logins.filter((login) => !holdsValues(installed, intended, attribute, login)),
  );
  /** A login whose values cannot be written must not go on reading by its old ones. */
  function withValuesInForce(one: Case): Case[] {
    if (valuesFault === undefined) return [one];
    const losing = one.attributes
      .flatMap((name) => outdated.of(name))
      .filter((login) => one.outcome.audience.has(login));
    for (const login of losing) closed.add(login);
    return narrower.without([one.outcome], losing).map((outcome) => ({ ...one, outcome }));
  }

  for (const [oid, one] of located) {
    const { table, relation } = one;
    const found: RolloutNote[] = [];
    const warn = (message: string): unknown => found.push({ severity: 'warning', message, cause: INEXPRESSIBLE });
    const present = narrower.without(table.outcomes, gone);
    const own = narrower.underTakenNames(present, one);
    if (own !== present)
      warn(
        'It, or a column of it, has taken the name of another that gives some logins less, so it gives them less too.',
      );
    let shared = own;
    for (const ancestor of outcomesOf(installed.links.ancestorsOf(oid))) shared = narrower.under(shared, ancestor);
    for (const child of outcomesOf(installed.links.descendantsOf(oid))) shared = narrower.limitedAs(shared, child);
    if (shared !== own)
      warn('It shares rows with a parent or child table that gives some logins less, so it gives them less too.');
    let outcomes = narrower.withoutHashesForWriters(shared, relation, located);
    if (outcomes !== shared) guessable.push(qualified(relation));
    if (outcomes.length > LIMITS.postgresGrantees) {
      const message = `${qualified(relation)} has ${counted(outcomes.length, 'distinct decision')}, and PostgreSQL holds grants for at most ${counted(LIMITS.postgresGrantees, 'role')} on one table, so nobody gets access to it.`;
      found.push({ severity: 'error', isFault: true, message, cause: INEXPRESSIBLE });
      outcomes = [];
    }

    const cases = outcomes.flatMap((outcome) => withValuesInForce(caseOf(dialect, one, outcome, querier)));
    const needsView = relation.isManageable && cases.some(({ visible, direct }) => direct.length < visible.length);
    const bound = { ...one, cases, needsView };
    tables.push(bound);
    found.push(...mismatchNotes(bound, installed), ...cases.flatMap((each) => [...lessAccessNotes(each, intended)]));
    for (const note of found) notes.push({ ...note, object: table.fullName });
    yield;
  }

  if (valuesFault !== undefined) {
    const message = `People's attribute values could not be brought up to date, so the tables that depend on them are closed to those whose values change. ${valuesFault}`;
    notes.push({ severity: 'error', isFault: true, cause: REFUSED_PART, message, logins: [...closed].sort(byText) });
  }
  if (guessable.length > 0) {
    notes.push({
      message: `HASH gives NULL to logins that can write to the same data, as they could write a guess and read its hash: in ${listed(guessable)}. Take away their right to write, or give them another mask.`,
    });
  }
  const isKeyed = ({ needsView, cases }: BoundTable): boolean =>
    needsView && cases.some(({ outcome }) => isHashed(outcome));
  const needsKey = 'table' in key && tables.some(isKeyed);
  return { tables, notes, logins, dialect, needsKey, attributes: loginsByAttribute(tables) };
}
