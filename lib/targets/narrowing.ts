/** Takes from what an engine was given all that the latest revision takes away, and adds nothing. */
import { both, either, minus, NOBODY, type Task, type UserSet } from '../engine';
import { reachable, remember } from '../model/maps';
import { parseName } from '../model/names';
import { isEqual } from '../model/values';
import { commonValues, madeSafe, partsOfEach, readingOn, safeTable, valuesWithin } from './attribute-values';
import type { Audience, Audiences } from './audiences';
import { type AccessDifference, type Granted, grantedOf, type GrantedTable, readsDigest } from './granted';
import type { ComparedColumn, TableAccess, TargetAccess } from './intended';
import { leastAccess, renamedAccess } from './least';
import {
  type Access,
  accessKey,
  type LoginAccess,
  namesUser,
  NO_ACCESS,
  outcomesFrom,
  partsOf,
  unionOf,
} from './outcomes';
import { schemaNamer } from './schemas';

export interface Narrowed {
  /** The least of the two, by login, table and column. With no gains it is the latest access itself. */
  readonly access: TargetAccess;
  /** Where the latest access is more, and waits. */
  readonly gains: readonly AccessDifference[];
  /** Where the latest access is less than was given. The entries of `Granted.revoked` are among these. */
  readonly losses: readonly AccessDifference[];
}

/** Each set of logins that has one access in the first list and one in the second. A list gives none to those whom it lacks. */
function* crossJoin(
  first: readonly LoginAccess[],
  second: readonly LoginAccess[],
): Generator<[UserSet, Access, Access]> {
  for (const [at, { set, access }] of first.entries()) {
    let left = set;
    // Most outcomes stay as they were, and in their place.
    for (const other of second[at]?.set === set ? second.slice(at, at + 1) : second) {
      const common = both(left, other.set);
      if (common) yield [common, access, other.access];
      if (!(left = minus(left, common))) break;
    }
    if (left) yield [left, access, NO_ACCESS];
  }
  const listed = unionOf(first);
  for (const { set, access } of second) if (minus(set, listed)) yield [minus(set, listed), NO_ACCESS, access];
}

const identityOf = ({ name, originalName }: ComparedColumn): string => originalName ?? name;

interface ColumnChanges {
  /** The latest columns, of which the new ones are marked. */
  readonly columns: readonly ComparedColumn[];
  readonly added: readonly string[];
  /** This field and the next use the columns' former names. */
  readonly dropped: ReadonlySet<string>;
  readonly renamed: ReadonlyMap<string, string>;
}

/** A table that lists no columns gives all that the engine has. */
function columnChanges(given: readonly ComparedColumn[], latest: readonly ComparedColumn[]): ColumnChanges {
  const [dropped, renamed] = [new Set<string>(), new Map<string, string>()];
  const isSame = (column: ComparedColumn, at: number): boolean =>
    !column.isNew && column.name === latest[at]?.name && column.originalName === latest[at].originalName;
  if (given.length === 0 || (given.length === latest.length && given.every(isSame)))
    return { columns: latest, added: [], dropped, renamed };
  if (latest.length === 0) return { columns: given, added: [], dropped, renamed };

  const names = new Map(latest.map((column) => [identityOf(column), column.name]));
  for (const column of given) {
    const name = names.get(identityOf(column));
    if (name === undefined) dropped.add(column.name);
    else if (name !== column.name) renamed.set(column.name, name);
  }
  const known = new Set(given.filter(({ isNew }) => !isNew).map(identityOf));
  const columns = latest.map((column): ComparedColumn =>
    known.has(identityOf(column)) ? column : { ...column, isNew: true },
  );
  return { columns, added: columns.filter(({ isNew }) => isNew).map(({ name }) => name), dropped, renamed };
}

/** One table's part of `Narrowed`. */
interface Compared {
  readonly table: TableAccess;
  readonly gaining: UserSet;
  /** The logins in `gaining` that gain more than new columns or a new table. */
  readonly freed: UserSet;
  readonly losing: UserSet;
}

/** `reassigned` are the logins that other users have now, for which `current_user` gives something else. */
function compare(
  given: GrantedTable,
  parts: readonly LoginAccess[],
  latest: TableAccess,
  { audiences, reassigned }: { audiences: Audiences; reassigned: UserSet },
): Compared {
  const { columns, added, dropped, renamed } = columnChanges(given.columns, latest.columns);
  const isUnlisted = latest.columns.length === 0 && columns.length > 0;
  const isKept = (name: string): boolean => !dropped.has(name);
  let [gaining, freed, losing] = [NOBODY, NOBODY, NOBODY];

  const had = parts.flatMap(({ set, access }): LoginAccess[] => {
    if (!access.read) return [{ set, access }];
    if ([...dropped].some((name) => !access.hidden.includes(name))) losing = either(losing, set);
    const masks = new Map([...access.masks].filter(([name]) => isKept(name)));
    const kept = renamedAccess({ ...access, masks, hidden: access.hidden.filter(isKept) }, renamed);
    const changed = namesUser(access) ? both(set, reassigned) : NOBODY;
    losing = either(losing, changed);
    return [
      { set: minus(set, changed), access: kept },
      { set: changed, access: { ...NO_ACCESS, write: access.write } },
    ].filter((part) => part.set);
  });

  const withoutAdded = (access: Access): Access =>
    leastAccess({ ...access, hidden: [...access.hidden, ...added] }, access, columns);
  const least: LoginAccess[] = [];
  for (const [set, old, now] of crossJoin(had, partsOf(latest))) {
    if (added.length === 0 && !isUnlisted && accessKey(old) === accessKey(now)) {
      least.push({ set, access: now });
      continue;
    }
    const access = leastAccess(withoutAdded(old), now, columns);
    const key = accessKey(access);
    least.push({ set, access });
    if (key !== accessKey(now) || (isUnlisted && now.read)) gaining = either(gaining, set);
    if (key !== accessKey(withoutAdded(now))) freed = either(freed, set);
    // Trino's rules name the columns to refuse, so there a new column's restriction takes something away.
    const limitsAdded = (name: string): boolean =>
      !old.hidden.includes(name) && (now.masks.has(name) || now.hidden.includes(name));
    // With the two swapped, a filter that is only spelt anew keeps its old text.
    const isLess = accessKey(leastAccess(now, withoutAdded(old), columns)) !== accessKey(withoutAdded(old));
    if (isLess || (old.read && added.some(limitsAdded))) losing = either(losing, set);
  }
  const table = gaining ? { ...latest, columns, outcomes: outcomesFrom(least, audiences) } : latest;
  return { table, gaining, freed, losing };
}

function asNew(latest: TableAccess): Compared {
  const table = { ...latest, outcomes: [], isNew: true };
  return { table, gaining: unionOf(partsOf(latest)), freed: NOBODY, losing: NOBODY };
}

/**
 * The latest rules decide on what a view reads, but a restriction that they have lifted may still be in force. So a
 * view that has come to read something else is withheld from the logins that wait for a gain on any of its sources.
 */
function* withholdChangedViews(
  all: Map<string, Compared>,
  changed: ReadonlySet<string>,
  audiences: Audiences,
): Task<void> {
  if (changed.size === 0 || ![...all.values()].some(({ freed }) => freed)) return;
  const sourcesOf = (name: string): string[] => all.get(name)?.table.reads?.map(({ object }) => object) ?? [];
  for (const [name, compared] of all) {
    const { table, gaining, losing } = compared;
    if (!table.reads) continue;
    const reached = [...reachable([name], sourcesOf).keys()];
    yield;
    if (!reached.some((view) => changed.has(view))) continue;
    const waiting = reached.slice(1).reduce((set, source) => either(set, all.get(source)?.freed ?? NOBODY), NOBODY);
    const parts = partsOf(table);
    const withheld = both(waiting, unionOf(parts));
    if (!withheld) continue;
    const left = parts.map(({ set, access }) => ({ set: minus(set, withheld), access }));
    all.set(name, {
      ...compared,
      table: { ...table, outcomes: outcomesFrom(left, audiences) },
      gaining: either(gaining, withheld),
      losing: either(losing, withheld),
    });
  }
}

/** Gathers the logins whose access differs, by table. One whose rules differ there is not also listed for its values. */
class Differences {
  private readonly byObject = new Map<string, { byRules: UserSet; byValues: UserSet }>();

  constructor(private readonly audiences: Audiences) {}

  add(object: string, set: UserSet, isByValues = false): void {
    const sets = remember(this.byObject, object, () => ({ byRules: NOBODY, byValues: NOBODY }));
    const kind = isByValues ? 'byValues' : 'byRules';
    sets[kind] = either(sets[kind], set);
  }

  list(): AccessDifference[] {
    return [...this.byObject].flatMap(([object, { byRules, byValues }]) => {
      const rest = minus(byValues, byRules);
      return [
        ...(byRules ? [{ object, audience: this.audiences.of(byRules) }] : []),
        ...(rest ? [{ object, audience: this.audiences.of(rest), isByValues: true }] : []),
      ];
    });
  }
}

/** A table is followed through renames by its id. One that the mapping has moved to another schema of the engine is new there. */
export function* narrowed(granted: Granted, latest: TargetAccess): Task<Narrowed> {
  const { audiences, usersOf } = latest;
  const translate = audiences.translator(granted.logins);
  const sets = new Map<number, UserSet>();
  const setAt = (at: number): UserSet => remember(sets, at, () => translate(BigInt(`0x${granted.sets[at]}`)));
  const accesses = granted.accesses.map((access): Access => ({ ...access, masks: new Map(access.masks) }));
  const partsIn = ({ outcomes }: GrantedTable): LoginAccess[] =>
    outcomes.map(([set, access]) => ({ set: setAt(set), access: accesses[access] ?? NO_ACCESS }));
  const reassigned = audiences.setOf(
    granted.logins.filter((login, at) => usersOf.has(login) && !isEqual(usersOf.get(login), granted.users[at])),
  );
  const schemaOf = schemaNamer(granted.mapping);
  const unmatched = new Map(granted.tables.filter(({ isNew }) => !isNew).map((table) => [table.id, table]));

  const ids = new Set(latest.tables.map(({ id }) => id));
  // One write can drop a table and make it anew, as when it becomes a view.
  const replaced = new Map(
    [...unmatched.values()].filter(({ id }) => !ids.has(id)).map((table) => [table.fullName, table]),
  );

  const givenValues = new Map(granted.attributes?.map(([attribute, byLogin]) => [attribute, new Map(byLogin)]));
  const versions = [
    { tables: granted.tables.map(partsIn), values: givenValues },
    { tables: partsOfEach(latest.tables), values: latest.attributes },
  ];
  const { values, compromises, differing } = yield* commonValues(versions, audiences);
  const [lost, gained] = [new Differences(audiences), new Differences(audiences)];

  const all = new Map<string, Compared>();
  const changedViews = new Set<string>();
  for (const table of latest.tables) {
    const name = parseName(table.fullName);
    const isInPlace = typeof name !== 'string' && schemaOf(name.schemas) === table.schema;
    const given = isInPlace && (unmatched.get(table.id) ?? replaced.get(table.fullName));
    const [had, has] = [madeSafe(given ? partsIn(given) : [], compromises), safeTable(table, compromises, audiences)];
    const compared = given ? compare(given, had.parts, has.table, { audiences, reassigned }) : asNew(table);
    all.set(table.fullName, compared);
    lost.add(table.fullName, either(had.cut, readingOn(compared.table, differing[0])), true);
    gained.add(table.fullName, either(has.cut, readingOn(compared.table, differing[1])), true);
    if (given) unmatched.delete(given.id);
    if (given && given.reads !== readsDigest(table)) changedViews.add(table.fullName);
    yield;
  }
  yield* withholdChangedViews(all, changedViews, audiences);

  for (const [name, { losing, gaining }] of all) {
    lost.add(name, losing);
    gained.add(name, gaining);
  }
  for (const gone of unmatched.values()) lost.add(gone.fullName, unionOf(partsIn(gone)));
  for (const [name, set, isByValues] of granted.revoked) lost.add(name, setAt(set), isByValues);
  const tables = Array.from(all.values(), ({ table }) => table);
  const attributes = yield* valuesWithin(tables, audiences, values);
  return { access: { ...latest, tables, attributes }, gains: gained.list(), losses: lost.list() };
}

/**
 * As `narrowed`, across a date of the revision that was rolled out. `before` and `after` are that revision's access on
 * either side of the date. A login gains by the date on each table where nothing was revoked from it and then given again.
 */
export function* advanced(granted: Granted, latest: TargetAccess, before: Granted, after: Granted): Task<Narrowed> {
  const held = yield* narrowed(granted, latest);
  const { tables: untouched } = (yield* narrowed(before, latest)).access;
  const { tables: dated, attributes } = (yield* narrowed(after, latest)).access;
  const versions = [
    { tables: partsOfEach(held.access.tables), values: held.access.attributes },
    { tables: partsOfEach(dated), values: attributes },
  ];
  const { values, compromises } = yield* commonValues(versions, latest.audiences);
  const tables: TableAccess[] = [];
  for (const [at, table] of held.access.tables.entries()) {
    const [was, next] = [untouched[at] ?? table, dated[at] ?? table];
    let revoked = NOBODY;
    for (const [set, has, would] of crossJoin(partsOf(table), partsOf(was)))
      if (accessKey(has) !== accessKey(would)) revoked = either(revoked, set);
    const joined = [
      ...partsOf(table).map(({ set, access }) => ({ set: both(set, revoked), access })),
      ...partsOf(next).map(({ set, access }) => ({ set: minus(set, revoked), access })),
    ];
    const { parts } = madeSafe(joined, compromises);
    tables.push(table.isNew ? table : { ...table, outcomes: outcomesFrom(parts, latest.audiences) });
    yield;
  }
  const widened = yield* grantedOf({ ...latest, tables, attributes: values });
  return { ...(yield* narrowed(widened, latest)), losses: held.losses };
}

/** The logins that lose something and have nothing left, as a leaver's. */
export function leftWithNothing({ access: { tables, audiences }, losses }: Narrowed): readonly string[] {
  const union = (some: Iterable<Audience>): UserSet =>
    [...new Set(some)].reduce((all, { set }) => either(all, set), NOBODY);
  const keeping = union(tables.flatMap(({ outcomes }) => outcomes.map(({ audience }) => audience)));
  return audiences.of(minus(union(losses.map(({ audience }) => audience)), keeping)).logins;
}
