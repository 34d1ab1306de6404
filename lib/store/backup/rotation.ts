/** The names of automatic backups, and which of them are kept. */
import { LIMITS } from '../../model/limits';

/** The start of the suffix of the folder in which a backup is made, beside its file. */
export const UNFINISHED = '.part-';

const NAME = /^tagwarden-(\d{4}-\d\d-\d\d)T\d{6}\.\d{3}Z\.backup/;

export const nameAt = (time: Date): string => `tagwarden-${time.toISOString().replaceAll(':', '')}.backup`;

/** Of a folder's entries, what a backup that was killed has left. */
export const unfinished = (entries: readonly string[]): string[] =>
  entries.filter((name) => NAME.test(name) && name.replace(NAME, '').startsWith(UNFINISHED));

/**
 * Of a folder's entries, the automatic backups that can go. The newest few stay, and the last of each of the latest days
 * that have one. `made` stays even if the clock has gone back.
 */
export function outdated(entries: readonly string[], made: string): string[] {
  const backups = entries.filter((name) => NAME.exec(name)?.[0] === name).sort();
  const lastOfDay = new Map(backups.map((name) => [NAME.exec(name)![1], name]));
  const kept = [made, ...backups.slice(-LIMITS.newestBackups), ...[...lastOfDay.values()].slice(-LIMITS.dailyBackups)];
  return backups.filter((name) => !kept.includes(name));
}
