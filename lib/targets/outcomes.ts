import { both, either, minus, NOBODY, remember, type TableVerdict, type UserSet } from '../engine';
import { maskKey } from '../model/masks';
import { byText } from '../model/names';
import type { Mask } from '../model/vocabulary';
import type { Audience, Logins } from './logins';

/** What one login may do with one table or view. Without `read` there is no filter, mask or hidden column. */
export interface Access {
  readonly read: boolean;
  /** `MODIFY_TABLE`. It can come without `read`, and with a filter or masks. */
  readonly write: boolean;
  readonly filter: string | null;
  /** By column, in the table's order. */
  readonly masks: ReadonlyMap<string, Mask>;
  /** In the table's order. */
  readonly hidden: readonly string[];
  /** A column that the catalog does not list yet would be hidden or masked. */
  readonly restrictsNewColumns?: boolean;
}

export interface Outcome extends Access {
  /** Never empty. */
  readonly audience: Audience;
}

/** Logins, and what has been settled for them so far. */
interface Part {
  readonly set: UserSet;
  readonly access: Access;
}

export const NO_ACCESS: Access = { read: false, write: false, filter: null, masks: new Map(), hidden: [] };

function split(parts: readonly Part[], by: UserSet, change: (access: Access) => Partial<Access>): readonly Part[] {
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
 * The distinct outcomes on one table. A login gets the least that all the verdicts give all its users: every
 * restriction counts, two different filters refuse the read, and two different masks hide the column.
 */
export function outcomesOf(verdicts: readonly [TableVerdict, ...TableVerdict[]], logins: Logins): Outcome[] {
  const [filters, torn] = distinctly(
    verdicts.flatMap(({ filters }) => filters).map(({ filter, users }) => [filter, filter, logins.some(users)]),
  );
  const read = minus(logins.every(verdicts.map(({ read }) => read).reduce(both)), torn);
  const write = logins.every(verdicts.map(({ write }) => write).reduce(both));
  if (!read && !write) return [];

  let parts = split([{ set: either(read, write), access: NO_ACCESS }], read, () => ({ read: true }));
  parts = split(parts, write, () => ({ write: true }));
  for (const { value, set } of filters) parts = split(parts, both(set, read), () => ({ filter: value }));

  const restricted = logins.some(verdicts.map((verdict) => verdict.restrictedOnNewColumns).reduce(either));
  parts = split(parts, both(restricted, read), () => ({ restrictsNewColumns: true }));

  const limited = verdicts.map(({ columns }) => new Map(columns.map((column) => [column.name, column])));
  for (const { name } of limited.some(({ size }) => size > 0) ? verdicts[0].object.columns : []) {
    const columns = limited.flatMap((byName) => byName.get(name) ?? []);
    if (columns.length === 0) continue;
    const [masks, ambiguous] = distinctly(
      columns.flatMap(({ masks }) => masks).map(({ mask, users }) => [maskKey(mask), mask, logins.some(users)]),
    );
    const hidden = both(read, columns.map(({ hidden }) => logins.some(hidden)).reduce(either, ambiguous));
    parts = split(parts, hidden, (access) => ({ hidden: [...access.hidden, name] }));
    for (const { value, set } of masks) {
      const masked = minus(both(set, read), hidden);
      parts = split(parts, masked, (access) => ({ masks: new Map(access.masks).set(name, value) }));
    }
  }
  return parts.map(({ set, access }) => ({ ...access, audience: logins.audience(set) }));
}
