import { CHANGE_KINDS, type ChangeKind, either, NOBODY, type PlanEntry, sizeOf, type UserSet } from '../../engine';
import { spelledOut } from '../../model/labels';
import { append } from '../../model/maps';
import { byText } from '../../model/names';
import { distinct, isEqual } from '../../model/values';
import { type Action, LEAVES } from '../../model/vocabulary';

/** What happens to one person on some objects, or to some people on one object. */
export interface EditEffect {
  readonly kind: ChangeKind;
  /** Such as "read" or "edit tags". */
  readonly rights: readonly string[];
  /** The first of the objects, or of the people, and how many there are in all. */
  readonly first: string;
  readonly count: number;
  /** For `CHANGED`: what differs on, or for, the first. */
  readonly differences: readonly string[];
}

export const usersOf = (entries: readonly Pick<PlanEntry, 'users'>[]): UserSet =>
  entries.reduce((set, { users }) => either(set, users.set), NOBODY);
export const objectsOf = (entries: readonly Pick<PlanEntry, 'objects'>[]): string[] =>
  distinct(entries.flatMap(({ objects }) => objects));

export interface Total {
  readonly kind: ChangeKind;
  readonly users: number;
  readonly objects: number;
}

/** How many people and objects each kind of change touches. A kind that touches none is left out. */
export const totalsOf = (all: readonly PlanEntry[]): Total[] =>
  CHANGE_KINDS.flatMap((kind) => {
    const entries = all.filter((entry) => entry.kind === kind);
    return entries.length > 0 ? [{ kind, users: sizeOf(usersOf(entries)), objects: objectsOf(entries).length }] : [];
  });

export function rightOf(action: Action): string {
  if (Object.values(LEAVES).some(({ read }) => read === action)) return 'read';
  if (Object.values(LEAVES).some(({ write }) => write === action)) return 'write';
  return spelledOut(action);
}

/** The people, or the objects, that some entries name. */
export interface Names {
  readonly first: string;
  readonly count: number;
  /** In order. It can be long, so it is asked for only to tell two lists apart. */
  all(): string[];
}

export const namesIn = (names: string[]): Names => ({ first: names[0] ?? '', count: names.length, all: () => names });

/** For entries of one kind and right, which name no object twice for one person. */
export const objectsIn = (entries: readonly Pick<PlanEntry, 'objects'>[]): Names => ({
  first: entries.map(({ objects }) => objects[0] ?? '').sort(byText)[0] ?? '',
  count: entries.reduce((count, { objects }) => count + objects.length, 0),
  all: () => objectsOf(entries).sort(byText),
});

/** Merges entries by kind and right, then the rights that touch the very same names. */
export function effectsOf(
  entries: readonly PlanEntry[],
  namesOf: (entries: readonly PlanEntry[]) => Names,
  differencesOn: (name: string) => string[],
): EditEffect[] {
  const byRight = new Map<string, PlanEntry[]>();
  for (const entry of entries) append(byRight, `${entry.kind} ${rightOf(entry.action)}`, entry);
  const merged: { kind: ChangeKind; names: Names; rights: string[] }[] = [];
  for (const alike of byRight.values()) {
    const [{ kind, action }] = alike as [PlanEntry];
    const names = namesOf(alike);
    const counterpart = merged.find(
      (other) => other.kind === kind && other.names.count === names.count && isEqual(other.names.all(), names.all()),
    );
    if (counterpart) counterpart.rights.push(rightOf(action));
    else merged.push({ kind, names, rights: [rightOf(action)] });
  }
  return merged.map(({ kind, names: { first, count }, rights }) => ({
    kind,
    rights,
    first,
    count,
    differences: kind === 'CHANGED' ? differencesOn(first) : [],
  }));
}
