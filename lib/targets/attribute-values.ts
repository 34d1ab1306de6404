/** The values that an engine holds for each login. One list serves all of the login's filters and masks. */
import { both, either, engineOf, NOBODY, type Task, type UserSet } from '../engine';
import { remember } from '../model/maps';
import { byText } from '../model/names';
import type { State } from '../model/state';
import type { Report } from '../model/targets';
import { distinct, isEqual, quote } from '../model/values';
import { type Effect, usesOf, withOnlyEffect } from './attribute-uses';
import type { Audiences } from './audiences';
import type { Intended, TargetAccess } from './intended';
import { type LoginAccess, outcomesFrom, partsOf, split } from './outcomes';

/** By attribute and then by login, both in order. A login that has no value is left out. */
export type AttributeValues = ReadonlyMap<string, ReadonlyMap<string, readonly string[]>>;

/** The logins on whose access an attribute has each effect. */
export type Affected = Record<Effect, UserSet>;

const nobodyAffected = (): Affected => ({ shows: NOBODY, hides: NOBODY, unknown: NOBODY });

export const allAffected = ({ shows, hides, unknown }: Affected): UserSet => shows | hides | unknown;

/** For each attribute that the tables' filters and masks name, in order. */
export function* affectedIn(tables: Intended['tables']): Task<Map<string, Affected>> {
  const found = new Map<string, Affected>();
  for (const { outcomes } of tables) {
    for (const outcome of outcomes) {
      for (const { attribute, effect } of usesOf(outcome)) {
        const affected = remember(found, attribute, nobodyAffected);
        affected[effect] = either(affected[effect], outcome.audience.set);
      }
    }
    yield;
  }
  return new Map([...found].sort(([a], [b]) => byText(a, b)));
}

/** Logins whose values stand for several lists. They give the least of those only where the attribute has this effect. */
export interface Compromise {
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
export function reconciled(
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

/** Takes away what the compromises could show beyond any of their lists. With nothing to take, it returns `parts`. */
export function madeSafe(parts: readonly LoginAccess[], compromises: readonly Compromise[]): readonly LoginAccess[] {
  return compromises.reduce((all, { attribute, effect, set }) => {
    const safe = all.flatMap((part) => {
      const access = both(part.set, set) ? withOnlyEffect(part.access, attribute, effect) : part.access;
      return access === part.access ? part : split([part], set, () => access);
    });
    return safe.every((part, at) => part === all[at]) ? all : safe;
  }, parts);
}

/** Those of the values that these tables need. */
export function* valuesWithin(
  tables: Intended['tables'],
  audiences: Audiences,
  values: AttributeValues | undefined,
): Task<AttributeValues> {
  if (!values?.size) return new Map();
  const listsOf = (attribute: string, login: string): (readonly string[])[] => [
    values.get(attribute)?.get(login) ?? [],
  ];
  return reconciled(yield* affectedIn(tables), audiences, listsOf).values;
}

const sharedReport = ({ attribute, set }: Compromise, audiences: Audiences): Report => ({
  message: `Users who share a login differ in the attribute ${quote(attribute)}. The login gets only the rows and values that each of them may see for certain. Give each user a login of their own.`,
  logins: audiences.of(set).logins,
});

/** Adds the values of the logins' users. */
export function* withValues(access: TargetAccess, state: State): Task<TargetAccess> {
  const { audiences, usersOf } = access;
  const { people } = engineOf(state);
  const { values, compromises } = reconciled(yield* affectedIn(access.tables), audiences, (attribute, login) =>
    (usersOf.get(login) ?? []).map((user) => people.named(user)?.valuesOf(attribute) ?? []),
  );
  if (compromises.length === 0) return { ...access, attributes: values };
  const tables = [];
  for (const table of access.tables) {
    const parts = partsOf(table);
    const safe = madeSafe(parts, compromises);
    tables.push(safe === parts ? table : { ...table, outcomes: outcomesFrom(safe, audiences) });
    yield;
  }
  const reports = [...access.reports, ...compromises.map((one) => sharedReport(one, audiences))];
  return { ...access, tables, reports, attributes: yield* valuesWithin(tables, audiences, values) };
}
