import { groupBy } from '../model/maps';
import { normalize } from '../model/names';

/** The same for names that differ only in letter case. */
export const foldCase = (name: string): string => normalize(name).toLowerCase();

/** Gives what a name stands for among `names`: itself if it is there, else those that differ from it only in case. */
export function spellingsAmong(names: Iterable<string>): (name: string) => readonly string[] {
  const exact = new Set(names);
  const folded = groupBy(exact, foldCase);
  return (name) => (exact.has(normalize(name)) ? [normalize(name)] : (folded.get(foldCase(name)) ?? []));
}

/** People write a case-sensitive name with its SQL quotes. */
export const unquoted = (name: string): string => /^(["`])((?:(?!\1).)+)\1$/s.exec(name)?.[2] ?? name;
