import { append } from '../../engine';
import { byText } from '../../model/names';

/** Trino reads each name in a rule as a Java regular expression, over the whole string. */
const SPECIAL = /[\\^$.|?*+()[\]{}]/g;

/** Up to this many names are listed as they are, for people to read. */
const MOST_LISTED = 16;

export const exactly = (name: string): string => name.replace(SPECIAL, '\\$&');

export const nameIn = (pattern: string): string => pattern.replace(/\\(.)/g, '$1');

/** Sorted names that are the same up to `from`. They share their beginnings, so a match takes no longer for more names. */
function branching(names: readonly string[][], from: number, escape: (text: string) => string): string {
  const [first = [], last = []] = [names[0], names.at(-1)];
  let end = from;
  while (end < first.length && first[end] === last[end]) end++;
  const shared = escape(first.slice(from, end).join(''));
  if (names.length === 1) return shared;
  const branches = new Map<string | undefined, string[][]>();
  for (const name of names) append(branches, name[end], name);
  return `${shared}(?:${[...branches.values()].map((branch) => branching(branch, end, escape)).join('|')})`;
}

/** Matches these names, of which there is at least one, and no other. */
export function anyOf(names: Iterable<string>, escape = exactly): string {
  const sorted = [...new Set(names)].sort(byText);
  if (sorted.length <= MOST_LISTED) return sorted.map((name) => escape(name)).join('|');
  return branching(
    sorted.map((name) => [...name]),
    0,
    escape,
  );
}

/**
 * For an impersonation rule's `new_user`. Trino compiles it, then takes one backslash off each pair and compiles it
 * again: `a\.b` would match `aXb`, and `\\(` would not compile.
 */
export const anyNewUser = (names: Iterable<string>): string =>
  anyOf(names, (text) => text.replace(SPECIAL, (character) => `\\\\x${character.charCodeAt(0).toString(16)}`));
