import { both, either, minus, NOBODY, type TableVerdict, type UserSet } from '../engine';
import { groupBy, remember } from '../model/maps';
import { maskKey } from '../model/masks';
import { byText } from '../model/names';
import type { Mask } from '../model/vocabulary';
import type { Audience, Audiences } from './audiences';
import type { Logins } from './logins';

/** What one login may do with one table or view. Without `read` there is no filter, mask or hidden column. */
export interface Access {
  readonly read: boolean;
  /** `MODIFY_TABLE`. It can come without `read`, and with a filter or masks. */
  readonly write: boolean;
  readonly filter: string | null;
  /** The filters of which `filter` is the `AND`, while an earlier one stays in force beside the latest. */
  readonly conjuncts?: readonly string[];
  /** By column, in the table's order. */
  readonly masks: ReadonlyMap<string, Mask>;
  /** In the table's order. */
  readonly hidden: readonly string[];
  /** A column that the catalog does not list yet would be hidden or masked. */
  readonly restrictsNewColumns?: boolean;
}

export interface AudienceAccess extends Access {
  /** The logins that have this access. It is never empty. */
  readonly audience: Audience;
}

/** Some logins, and the access that has been worked out for them so far. */
export interface LoginAccess {
  readonly set: UserSet;
  readonly access: Access;
}

export const NO_ACCESS: Access = { read: false, write: false, filter: null, masks: new Map(), hidden: [] };

export const isLimited = ({ filter, masks, hidden }: Access): boolean =>
  filter !== null || masks.size + hidden.length > 0;

export const isHashed = ({ masks }: Access): boolean => masks.size > 0 && [...masks.values()].includes('HASH');

/** `current_user` is our name for the user, so renaming one changes what it gives, even if the login stays. */
export const namesUser = ({ filter, masks }: Access): boolean =>
  [filter ?? '', ...Array.from(masks.values(), maskKey)].some((text) => /(current|session)_user/i.test(text));

/** The same text exactly for the same access. */
export const accessKey = ({ read, write, filter, masks, hidden, restrictsNewColumns }: Access): string =>
  JSON.stringify([read, write, filter, [...masks], hidden, Boolean(restrictsNewColumns)]);

export const partsOf = ({ outcomes }: { readonly outcomes: readonly AudienceAccess[] }): LoginAccess[] =>
  outcomes.map(({ audience, ...access }) => ({ set: audience.set, access }));

export const unionOf = (parts: readonly LoginAccess[]): UserSet =>
  parts.reduce((all, { set }) => either(all, set), NOBODY);

/** One outcome for each distinct access, in an order that does not depend on that of the parts. */
export function outcomesFrom(parts: readonly LoginAccess[], audiences: Audiences): AudienceAccess[] {
  const giving = parts.filter(({ set, access }) => set && (access.read || access.write));
  return [...groupBy(giving, ({ access }) => accessKey(access))]
    .sort(([a], [b]) => byText(a, b))
    .map(([, some]) => ({ ...(some[0]?.access ?? NO_ACCESS), audience: audiences.of(unionOf(some)) }));
}

/** Changes the access of the logins in `by`. */
export function split(
  parts: readonly LoginAccess[],
  by: UserSet,
  change: (access: Access) => Partial<Access>,
): readonly LoginAccess[] {
  if (!by) return parts;
  return parts.flatMap((part) => {
    const inside = both(part.set, by);
    if (!inside) return part;
    const changed = { set: inside, access: { ...part.access, ...change(part.access) } };
    return inside === part.set ? changed : [{ set: minus(part.set, by), access: part.access }, changed];
  });
}

/** Each distinct filter or mask with the logins that get it, and the logins that would get more than one. */
function distinctly<T>(
  entries: readonly (readonly [text: string, value: T, logins: UserSet])[],
): [each: { value: T; set: UserSet }[], torn: UserSet] {
  const byKey = new Map<string, { value: T; set: UserSet }>();
  for (const [text, value, set] of entries.toSorted(([a], [b]) => byText(a, b))) {
    const entry = remember(byKey, text, () => ({ value, set: NOBODY }));
    entry.set = either(entry.set, set);
  }
  let [once, twice] = [NOBODY, NOBODY];
  for (const { set } of byKey.values()) [once, twice] = [either(once, set), either(twice, both(once, set))];
  return [[...byKey.values()], twice];
}

/**
 * The distinct outcomes on one table. A login gets the least of what its users get: every restriction counts, two
 * different filters refuse the read, and two different masks hide the column.
 */
export function outcomesOf(verdict: TableVerdict, logins: Logins): AudienceAccess[] {
  const [filters, ambiguous] = distinctly(
    verdict.filters.map(({ filter, users }) => [filter, filter, logins.some(users)]),
  );
  const read = minus(logins.every(verdict.read), ambiguous);
  const write = logins.every(verdict.write);
  if (!read && !write) return [];

  let parts = split([{ set: either(read, write), access: NO_ACCESS }], read, () => ({ read: true }));
  parts = split(parts, write, () => ({ write: true }));
  for (const { value, set } of filters) parts = split(parts, both(set, read), () => ({ filter: value }));

  const restricted = logins.some(verdict.restrictedOnNewColumns);
  parts = split(parts, both(restricted, read), () => ({ restrictsNewColumns: true }));

  for (const { name, ...column } of verdict.columns) {
    const [masks, ambiguous] = distinctly(
      column.masks.map(({ mask, users }) => [maskKey(mask), mask, logins.some(users)]),
    );
    const hidden = both(read, either(logins.some(column.hidden), ambiguous));
    parts = split(parts, hidden, (access) => ({ hidden: [...access.hidden, name] }));
    for (const { value, set } of masks) {
      const masked = minus(both(set, read), hidden);
      parts = split(parts, masked, (access) => ({ masks: new Map(access.masks).set(name, value) }));
    }
  }
  return parts.map(({ set, access }) => ({ ...access, audience: logins.audiences.of(set) }));
}
