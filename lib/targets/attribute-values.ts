/** The values that an engine holds for each login. One list serves all of the login's filters and masks. */
import { both, either, engineOf, NOBODY, type Task, type UserSet } from '../engine';
import { remember } from '../model/maps';
import { byText } from '../model/names';
import type { State } from '../model/state';
import type { Report } from '../model/targets';
import { distinct, isEqual, quote } from '../model/values';
import { type Effect, usesOf, withOnlyEffect } from './attribute-uses';
import type { Audience, Audiences } from './audiences';
import type { AttributeValues, Intended, TableAccess, TargetAccess } from './intended';
import { type LoginAccess, outcomesFrom, partsOf, split } from './outcomes';

const NO_VALUES: readonly string[] = [];

export const listIn = (values: AttributeValues | undefined, attribute: string, login: string): readonly string[] =>
  values?.get(attribute)?.get(login) ?? NO_VALUES;

/** The logins on whose access an attribute has each effect. */
type Affected = Record<Effect, UserSet>;

const nobodyAffected = (): Affected => ({ shows: NOBODY, hides: NOBODY, unknown: NOBODY });

const allAffected = ({ shows, hides, unknown }: Affected): UserSet => shows | hides | unknown;

export function* partsOfEach(tables: Intended['tables']): Generator<LoginAccess[]> {
  for (const { outcomes } of tables) yield outcomes.map((access) => ({ set: access.audience.set, access }));
}

/** For each attribute that the tables' filters and masks name, in order. */
function* affectedIn(tables: Iterable<readonly LoginAccess[]>): Task<Map<string, Affected>> {
  const found = new Map<string, Affected>();
  for (const parts of tables) {
    for (const { set, access } of parts) {
      for (const { attribute, effect } of usesOf(access)) {
        const affected = remember(found, attribute, nobodyAffected);
        affected[effect] = either(affected[effect], set);
      }
    }
    yield;
  }
  return new Map([...found].sort(([a], [b]) => byText(a, b)));
}

/** Logins whose values stand for several lists. They give the least of those only where the attribute has this effect. */
interface Compromise {
  readonly attribute: string;
  readonly effect: Effect;
  readonly set: UserSet;
}

/** Having no value shows the least under either effect, since `has_attribute` is then NULL. */
function leastValues(lists: readonly (readonly string[])[], effect: Effect): readonly string[] {
  if (lists.some(({ length }) => length === 0)) return [];
  if (effect === 'hides') return distinct(lists.flat()).sort(byText);
  const [first = [], ...others] = lists;
  const sets = others.map((list) => new Set(list));
  return first.filter((value) => sets.every((set) => set.has(value)));
}

/** One list for each login, of the several that `listsOf` may give. */
function reconciled(
  all: ReadonlyMap<string, Affected>,
  audiences: Audiences,
  listsOf: (attribute: string, login: string) => readonly (readonly string[])[],
): { values: AttributeValues; compromises: Compromise[] } {
  const values = new Map<string, Map<string, readonly string[]>>();
  const compromises: Compromise[] = [];
  for (const [attribute, affected] of all) {
    const [showing, hiding] = [audiences.of(affected.shows), audiences.of(affected.hides)];
    const torn = { shows: [] as string[], hides: [] as string[] };
    const byLogin = new Map<string, readonly string[]>();
    for (const login of audiences.of(allAffected(affected)).logins) {
      const lists = listsOf(attribute, login);
      let [least = []] = lists;
      if (lists.some((list) => !isEqual(list, least))) {
        const effect = hiding.has(login) && !showing.has(login) ? 'hides' : 'shows';
        torn[effect].push(login);
        least = leastValues(lists, effect);
      }
      if (least.length > 0) byLogin.set(login, least);
    }
    values.set(attribute, byLogin);
    for (const effect of ['shows', 'hides'] as const)
      if (torn[effect].length > 0) compromises.push({ attribute, effect, set: audiences.setOf(torn[effect]) });
  }
  return { values, compromises };
}

/** Takes away what the compromises could show beyond any of their lists. `cut` are the logins from which it takes. */
export function madeSafe(
  given: readonly LoginAccess[],
  compromises: readonly Compromise[],
): { parts: readonly LoginAccess[]; cut: UserSet } {
  let [parts, cut] = [given, NOBODY];
  for (const { attribute, effect, set } of compromises) {
    parts = parts.flatMap((part) => {
      const inside = both(part.set, set);
      const access = inside ? withOnlyEffect(part.access, attribute, effect) : part.access;
      if (access === part.access) return part;
      cut = either(cut, inside);
      return split([part], inside, () => access);
    });
  }
  return { parts, cut };
}

export function safeTable(
  table: TableAccess,
  compromises: readonly Compromise[],
  audiences: Audiences,
): { table: TableAccess; cut: UserSet } {
  const { parts, cut } = madeSafe(compromises.length > 0 ? partsOf(table) : [], compromises);
  return { table: cut ? { ...table, outcomes: outcomesFrom(parts, audiences) } : table, cut };
}

/** The outcomes of each table in one version of a target's access, and the values that they read. */
export interface Version {
  readonly tables: Iterable<readonly LoginAccess[]>;
  readonly values: AttributeValues | undefined;
}

export interface CommonValues {
  readonly values: AttributeValues;
  readonly compromises: readonly Compromise[];
  /** For each version, by attribute: the logins that have other values there. */
  readonly differing: readonly ReadonlyMap<string, UserSet>[];
}

/** Values under which the rules of each version, once they are `madeSafe`, show no more than under its own. */
export function* commonValues(versions: readonly Version[], audiences: Audiences): Task<CommonValues> {
  const all = new Map<string, Affected>();
  const readers: Map<string, Audience>[] = [];
  for (const { tables } of versions) {
    const found = yield* affectedIn(tables);
    readers.push(new Map(Array.from(found, ([attribute, one]) => [attribute, audiences.of(allAffected(one))])));
    for (const [attribute, one] of found) {
      const affected = remember(all, attribute, nobodyAffected);
      for (const effect of ['shows', 'hides', 'unknown'] as const) affected[effect] |= one[effect];
    }
  }
  const { values, compromises } = reconciled(all, audiences, (attribute, login) =>
    versions.flatMap((version, at) =>
      readers[at]?.get(attribute)?.has(login) ? [listIn(version.values, attribute, login)] : [],
    ),
  );
  const differing = versions.map((version) => {
    const sets = new Map<string, UserSet>();
    for (const { attribute, set } of compromises) {
      const isOther = (login: string): boolean =>
        !isEqual(listIn(version.values, attribute, login), listIn(values, attribute, login));
      sets.set(attribute, audiences.setOf(audiences.of(set).logins.filter(isOther)) | (sets.get(attribute) ?? NOBODY));
    }
    return sets;
  });
  return { values, compromises, differing };
}

/** Those of the logins, listed by attribute, whose access to the table reads that attribute. */
export function readingOn({ outcomes }: TableAccess, logins: ReadonlyMap<string, UserSet> | undefined): UserSet {
  let found = NOBODY;
  for (const outcome of logins?.size ? outcomes : [])
    for (const { attribute } of usesOf(outcome)) found |= both(outcome.audience.set, logins?.get(attribute) ?? NOBODY);
  return found;
}

/** Those of the values that these tables need. */
export function* valuesWithin(
  tables: Intended['tables'],
  audiences: Audiences,
  values: AttributeValues | undefined,
): Task<AttributeValues> {
  if (!values?.size) return new Map();
  const listsOf = (attribute: string, login: string): (readonly string[])[] => [listIn(values, attribute, login)];
  return reconciled(yield* affectedIn(partsOfEach(tables)), audiences, listsOf).values;
}

const sharedReport = ({ attribute, set }: Compromise, audiences: Audiences): Report => ({
  message: `Users who share a login differ in the attribute ${quote(attribute)}. The login gets only the rows and values that each of them may see for certain. Give each user a login of their own.`,
  logins: audiences.of(set).logins,
});

/** Adds the values of the logins' users. */
export function* withValues(access: TargetAccess, state: State): Task<TargetAccess> {
  const { audiences, usersOf } = access;
  const { people } = engineOf(state);
  const { values, compromises } = reconciled(
    yield* affectedIn(partsOfEach(access.tables)),
    audiences,
    (attribute, login) => (usersOf.get(login) ?? []).map((user) => people.named(user)?.valuesOf(attribute) ?? []),
  );
  if (compromises.length === 0) return { ...access, attributes: values };
  const tables = [];
  for (const table of access.tables) {
    tables.push(safeTable(table, compromises, audiences).table);
    yield;
  }
  const reports = [...access.reports, ...compromises.map((one) => sharedReport(one, audiences))];
  return { ...access, tables, reports, attributes: yield* valuesWithin(tables, audiences, values) };
}
