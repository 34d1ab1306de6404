import type { Task } from '../../../engine';
import { Refusal } from '../../../model/faults';
import { LIMITS } from '../../../model/limits';
import { append, groupBy, remember } from '../../../model/maps';
import { counted, listed, mebibytes, quote } from '../../../model/values';
import { type Access, type Audience, type Intended, onlyUser } from '../../../targets/intended';
import { INEXPRESSIBLE, type FoundDrift } from '../../../targets/causes';
import { digest, identitiesFor, RESERVED } from '../identities';
import { trinoText } from '../session';
import { looksUp } from './barrier';
import { NO_PROCEDURES } from './guards';
import { listing, lookingUp, splitterBy } from './has-attribute';
import { type Hashing, NO_KEY } from './key';
import { bodyOf, type Given, type Limits, limitsOf } from './limits';
import type { Matching, Pair } from './match';
import { anyOf, exactly } from './patterns';
import { impersonationRules, NO_ROWS, type TargetRules, type TrinoRule, viewerRule } from './rules';
import { type ValueRows, valueRowsOf } from './value-table';

export interface CompiledRules extends Matching {
  readonly part: TargetRules;
  /** The fingerprint of the access that the rules give. */
  readonly fingerprint: string;
  /** SQL for the key of the `HASH` mask, if Trino has it. */
  readonly key?: string;
  /** The table of attribute values, if the rules name one. */
  readonly valueTable?: ValueRows;
}

/** Logins, and the tables on which they have one and the same decision. */
interface Group {
  readonly audience: Audience;
  readonly pairs: [Pair, ...Pair[]];
  /** The access to the first of the tables. */
  readonly access: Access;
  readonly limits: Limits;
}

/** Logins in one CASE that turns a login back into a user's name. */
const CASE_LENGTH = 100;

/** Tagwarden's own names get no user's access. */
export const isOurs = (name: string, login: string): boolean => name === login || name.startsWith(RESERVED);

/** The logins in lists, each with the SQL for its user's name. Trino's `current_user` is the login, even in another's environment. */
function byUserSql(intended: Intended, logins: readonly string[]): [logins: readonly string[], user?: string][] {
  const kindOf = (login: string): string => {
    const user = onlyUser(intended, login);
    return user === undefined ? 'shared' : user === login ? 'same' : 'renamed';
  };
  const kinds = groupBy(logins, kindOf);
  const lists: ReturnType<typeof byUserSql> = [[kinds.get('same') ?? [], 'current_user'], [kinds.get('shared') ?? []]];
  const renamed = kinds.get('renamed') ?? [];
  for (let from = 0; from < renamed.length; from += CASE_LENGTH) {
    const some = renamed.slice(from, from + CASE_LENGTH);
    const cases = some.map((login) => `WHEN ${trinoText(login)} THEN ${trinoText(onlyUser(intended, login) ?? '')}`);
    lists.push([some, `CAST(CASE current_user ${cases.join(' ')} END AS varchar)`]);
  }
  return lists.filter(([{ length }]) => length > 0);
}

/** A rule covers each of its tables in each of its schemas, so schemas share one only if they have the same tables. */
function placesOf(pairs: readonly Pair[]): { place: TrinoRule; covered: Pair[] }[] {
  const schemas = groupBy(pairs, ({ theirs }) => theirs.schema);
  const alike = groupBy([...schemas], ([, inside]) => anyOf(inside.map(({ theirs }) => theirs.name)));
  return [...alike].map(([table, same]) => ({
    place: { schema: anyOf(same.map(([schema]) => schema)), table },
    covered: same.flatMap(([, inside]) => inside),
  }));
}

/** The masks that go with the table of values would make Trino refuse these writers' INSERT and DELETE. */
const writesOnlyWithLists = ({ access, limits, pairs }: Group): boolean =>
  access.write && limits.masks.size === 0 && looksUp(limits.filter) && !pairs[0].theirs.isView;

/** Where Trino departs from a decision although the rules state it exactly. Each caveat has one report for all its tables. */
const CAVEATS: readonly (readonly [applies: (pair: Pair, access: Access, limits: Limits) => boolean, words: string])[] =
  [
    [
      (_, { write }, { masks }) => write && masks.size > 0,
      'Trino refuses every write by a user for whom a column is masked',
    ],
    [
      (_, { write }, { filter }) => write && filter !== undefined,
      'Trino refuses UPDATE and MERGE by a user whose rows are filtered, and DELETE where the connector cannot delete single rows. It keeps INSERT and DELETE to those rows',
    ],
    [
      (_, { write }, { filter, masks, guards }) =>
        write && filter === undefined && masks.size === 0 && guards.length > 0,
      'Trino refuses UPDATE and MERGE by a user from whom a column is hidden, or a new one would be',
    ],
    [
      (_, { write }, { denied }) => write && denied.length > 0,
      'Trino shows the names of hidden columns to a user who may write, and refuses their SELECT *',
    ],
  ];

const noteOn = (words: string, tables: ReadonlySet<string>): string =>
  `${words}. This concerns ${counted(tables.size, 'table')}: ${listed([...tables].map(quote), 3)}.`;

function* groupsOf(
  pairs: readonly Pair[],
  filterUser: string,
  given: Given,
  hashing: Hashing,
  reports: FoundDrift[],
): Task<Group[]> {
  const keyless = new Set<string>();
  const groups = new Map<string, Group>();
  const caveats = new Map<string, Set<string>>();
  for (const pair of pairs) {
    const object = pair.ours.fullName;
    const losing = new Map<string, (readonly string[])[]>();
    for (const access of pair.ours.outcomes) {
      const { audience } = access;
      const limits = limitsOf(pair, access, given);
      if (limits.lacksKey) keyless.add(object);
      const isFilteredView = pair.theirs.isView && limits.filter !== undefined;
      const key = `${audience.id} ${isFilteredView} ${JSON.stringify(bodyOf(pair, access, limits, filterUser))}`;
      const group = groups.get(key);
      if (group) group.pairs.push(pair);
      else groups.set(key, { audience, access, limits, pairs: [pair] });
      for (const loss of limits.losses) append(losing, loss, audience.logins);
      for (const [applies, words] of CAVEATS)
        if (applies(pair, access, limits)) remember(caveats, words, () => new Set()).add(object);
    }
    for (const [message, logins] of losing)
      reports.push({ severity: 'error', cause: INEXPRESSIBLE, message, object, logins: logins.flat() });
    yield;
  }
  const withoutKey = `The HASH mask gives NULL. ${hashing.advice}`;
  if (keyless.size > 0)
    reports.push({
      severity: 'error',
      cause: { title: 'Trino lacks the key of the HASH mask', cure: hashing.advice ?? INEXPRESSIBLE.cure },
      message: noteOn(withoutKey, keyless),
    });
  for (const [words, tables] of caveats)
    reports.push({ severity: 'warning', cause: INEXPRESSIBLE, message: noteOn(words, tables) });
  return [...groups.values()];
}

const BY_TAG = 'Each table with owners or grants of its own needs rules of its own: give access by tag or by schema';

const tooLarge = (catalog: string, advice = BY_TAG): Refusal =>
  new Refusal(
    'invalid',
    `The rules for ${quote(catalog)} take more than ${mebibytes(LIMITS.trinoRulesBytes)}, which Trino would have to read at every refresh. ${advice}.`,
  );

/**
 * No two rules for users match the same login and table, so their order means nothing. The last rule refuses the rest.
 * `noValueTable` says why Trino cannot hold a table of values, and makes the rules list them however many they are.
 */
export function* compile(
  intended: Intended,
  matching: Matching,
  { catalog, login }: Pick<TargetRules, 'catalog' | 'login'>,
  hashing = NO_KEY,
  noValueTable?: string,
): Task<CompiledRules> {
  const { key } = hashing;
  const identities = identitiesFor(catalog);
  const whole = { catalog: exactly(catalog) };
  const reports = [...matching.reports];
  const valueRows = yield* valueRowsOf(catalog, intended.attributes);
  const given = { user: 'current_user', key, hasAttribute: lookingUp(valueRows.table) };
  const groups = yield* groupsOf(matching.pairs, identities.filter, given, hashing, reports);

  const byValues = splitterBy(intended.attributes);
  // Each further set of values repeats a group's rules, with its own lists in them.
  let [listedBytes, writersBytes] = [0, 0];
  for (const group of groups.filter(({ limits }) => limits.attributes.length > 0)) {
    const { audience, access, limits, pairs } = group;
    const bare = limitsOf(pairs[0], access, { ...given, hasAttribute: () => '' });
    const places = placesOf(pairs).map(({ place, covered }) => [place, bodyOf(pairs[0], access, bare, '', covered)]);
    const repeated = JSON.stringify(places).length;
    // A table's rule holds its filter twice.
    const copies = places.length * (looksUp(limits.filter) && !pairs[0].theirs.isView ? 2 : 1);
    const sets = byValues(audience, limits.attributes);
    const added = sets.reduce((sum, { characters }, at) => sum + copies * characters + (at > 0 ? repeated : 0), 0);
    listedBytes += added;
    if (writesOnlyWithLists(group)) writersBytes += added;
    yield;
  }
  const isCrowded = listedBytes > LIMITS.trinoListedBytes;
  const valueTable = isCrowded && noValueTable === undefined ? valueRows : undefined;
  const advice = isCrowded && !valueTable ? `They list each user's attribute values. ${noValueTable}` : undefined;
  if (advice && listedBytes > LIMITS.trinoRulesBytes) throw tooLarge(catalog, advice);
  if (advice) {
    const message = `The rules are large, which makes queries slower. ${advice}.`;
    reports.push({
      severity: 'warning',
      cause: { title: "The rules list many people's values", cure: advice },
      message,
    });
  }
  const listsWriters = writersBytes <= LIMITS.trinoListedBytes;
  if (valueTable && !listsWriters) {
    const tables = groups.filter(writesOnlyWithLists).flatMap(({ pairs }) => pairs.map(({ ours }) => ours.fullName));
    const words =
      'Trino refuses every write by a user whose filter has has_attribute, as such writers have too many values to list in the rules';
    reports.push({ severity: 'warning', cause: INEXPRESSIBLE, message: noteOn(words, new Set(tables)) });
  }

  const rules: TrinoRule[] = [];
  let bytes = 0;
  const patterns = new Map<Audience, string | false>();
  const patternOf = (logins: readonly string[]): string | false => {
    const theirs = logins.filter((name) => !isOurs(name, login));
    return theirs.length > 0 && anyOf(theirs);
  };
  for (const group of groups) {
    const { audience, access, limits, pairs } = group;
    const places = placesOf(pairs);
    const add = (user: string | false, limits: Limits): void => {
      for (const { place, covered } of user === false ? [] : places) {
        const rule = { user, ...whole, ...place, ...bodyOf(pairs[0], access, limits, identities.filter, covered) };
        if ((bytes += JSON.stringify(rule).length) > LIMITS.trinoRulesBytes) throw tooLarge(catalog, advice);
        rules.push(rule);
      }
    };
    const isListed = limits.attributes.length > 0 && (!valueTable || (listsWriters && writesOnlyWithLists(group)));
    if (!limits.usesUser && !isListed) {
      add(
        remember(patterns, audience, () => patternOf(audience.logins)),
        limits,
      );
      yield;
      continue;
    }
    const shared: string[] = [];
    for (const { logins: alike } of isListed ? byValues(audience, limits.attributes) : [audience]) {
      const hasAttribute = isListed ? listing(intended.attributes, alike[0] ?? '') : given.hasAttribute;
      for (const [logins, user] of limits.usesUser ? byUserSql(intended, alike) : [[alike, given.user] as const]) {
        add(patternOf(logins), limitsOf(pairs[0], access, { user, key, hasAttribute }));
        if (user === undefined) shared.push(...logins);
      }
      yield;
    }
    if (shared.length === 0) continue;
    const tables = new Set(pairs.map(({ ours }) => ours.fullName));
    const words =
      'A login that users share has no current_user, so a filter with it shows no rows, and a mask gives NULL';
    reports.push({ severity: 'error', cause: INEXPRESSIBLE, logins: shared, message: noteOn(words, tables) });
  }

  const loginsOf = (chosen: readonly Group[]): Set<string> => {
    const logins = new Set<string>();
    for (const audience of new Set(chosen.map(({ audience }) => audience)))
      for (const name of audience.logins) logins.add(name);
    return logins;
  };
  const [users, writers] = [loginsOf(groups), loginsOf(groups.filter(({ access }) => access.write))];
  for (const name of users) {
    if (!isOurs(name, login)) continue;
    const message = `Tagwarden itself uses the login ${quote(name)}, so it gets no user's access. Give the two different logins.`;
    reports.push({ severity: 'error', cause: INEXPRESSIBLE, message, logins: [name] });
  }
  const allowing = (allow: string, user: string | false): TrinoRule[] =>
    user === false ? [] : [{ user, ...whole, allow }];
  const catalogs = [
    ...allowing('read-only', anyOf([login, identities.reader, identities.filter, identities.viewer])),
    ...allowing('read-only', patternOf([...users].filter((name) => !writers.has(name)))),
    ...allowing('all', patternOf([...writers])),
    { ...whole, allow: 'none' },
  ];
  const views = matching.pairs.filter(({ theirs }) => theirs.isView);
  const tables = [
    { user: identities.reader, ...whole, privileges: ['SELECT'], filter: NO_PROCEDURES },
    { user: anyOf([login, identities.filter]), ...whole, ...NO_ROWS },
    ...placesOf(views).map(({ place }) => ({ user: identities.viewer, ...whole, ...place, ...NO_ROWS })),
    viewerRule(catalog),
    ...rules,
    { ...whole, privileges: [] },
  ];
  const fingerprint = digest(JSON.stringify([catalogs, tables]));
  const theirs = intended.logins.filter((name) => !isOurs(name, login));
  const versions = valueTable ? [fingerprint, valueTable.name] : [fingerprint];
  const impersonation = impersonationRules(catalog, login, [...versions.map(identities.version), ...theirs]);
  return {
    ...matching,
    reports,
    fingerprint,
    key,
    valueTable,
    part: { catalog, login, catalogs, tables, impersonation },
  };
}
