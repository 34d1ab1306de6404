import { groupBy } from './maps';
import { normalize } from './names';
import { unlessEmpty } from './values';

/** The same for names that differ only in letter case. */
export const foldCase = (name: string): string => normalize(name).toLowerCase();

/** Gives the things that a name stands for: those that have it, or else all whose names differ from it only in case. */
export function byAnyCase<T>(things: Iterable<T>, nameOf: (thing: T) => string): (name: string) => readonly T[] {
  const folded = groupBy(things, (thing) => foldCase(nameOf(thing)));
  return (name) => {
    const alike = folded.get(foldCase(name)) ?? [];
    return unlessEmpty(alike.filter((thing) => normalize(nameOf(thing)) === normalize(name))) ?? alike;
  };
}

export const spellingsAmong = (names: Iterable<string>): ((name: string) => readonly string[]) =>
  byAnyCase(new Set(names), (name) => name);

/** People write a case-sensitive name with its SQL quotes. */
export const unquoted = (name: string): string => /^(["`])((?:(?!\1).)+)\1$/s.exec(name)?.[2] ?? name;
