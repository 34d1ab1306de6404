import { groupBy } from '../../../model/maps';
import { byText } from '../../../model/names';

/** Trino reads each name in a rule as a Java regular expression, over the whole string. */
const SPECIAL = /[\\^$.|?*+()[\]{}]/g;

/** Up to this many names are listed as they are, for people to read. */
const MOST_LISTED = 16;

export const exactly = (name: string): string => name.replace(SPECIAL, '\\$&');

export const nameIn = (pattern: string): string => pattern.replace(/\\(.)/g, '$1');

/** Sorted names that are the same up to `from`. They share their beginnings, so a match takes no longer for more names. */
function branching(names: readonly string[], from: number, escape: (text: string) => string): string {
  const [first = '', last = ''] = [names[0], names.at(-1)];
  if (names.length === 1) return escape(first.slice(from));
  let end = from;
  // By code point, so that no bracket comes between the halves of a character.
  while (first.codePointAt(end) === last.codePointAt(end)) end++;
  const branches = groupBy(names, (name) => name.codePointAt(end));
  const rests = [...branches.values()].map((branch) => branching(branch, end, escape));
  return `${escape(first.slice(from, end))}(?:${rests.join('|')})`;
}

/** Matches these names, of which there is at least one, and no other. */
export function anyOf(names: Iterable<string>, escape = exactly): string {
  const sorted = [...names].sort(byText).filter((name, i, all) => name !== all[i - 1]);
  return sorted.length > MOST_LISTED ? branching(sorted, 0, escape) : sorted.map((name) => escape(name)).join('|');
}

/**
 * For an impersonation rule's `new_user`. Trino compiles it, then takes one backslash off each pair and compiles it
 * again: `a\.b` would match `aXb`, and `\\(` would not compile.
 */
export const anyNewUser = (names: Iterable<string>): string =>
  anyOf(names, (text) => text.replace(SPECIAL, (character) => `\\\\x${character.charCodeAt(0).toString(16)}`));
