import { CHANGE_KINDS, type ChangeKind, check, type PlanEntry, type Side } from '../engine';
import { append } from '../engine/support';
import { either, NOBODY, sizeOf, type UserSet } from '../engine/user-set';
import { byText } from '../model/names';
import type { AccessRequest, Decision } from '../model/state';
import { findObject } from '../model/tree';
import { distinct, isEqual } from '../model/values';
import { type Action, LEAVES, type Mask } from '../model/vocabulary';

/** What happens to one person on some objects, or to some people on one object. */
export interface Effect {
  readonly kind: ChangeKind;
  /** Such as "read" or "edit tags". */
  readonly rights: readonly string[];
  /** The first of the objects, or of the people, and how many there are in all. */
  readonly first: string;
  readonly count: number;
  /** For `CHANGED`: what differs on, or for, the first. */
  readonly differences: readonly string[];
}

export const usersOf = (entries: readonly PlanEntry[]): UserSet =>
  entries.reduce((set, { users }) => either(set, users.set), NOBODY);
export const objectsOf = (entries: readonly PlanEntry[]): string[] =>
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
  return action.toLowerCase().replace('_', ' ');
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
export const objectsIn = (entries: readonly PlanEntry[]): Names => ({
  first: entries.map(({ objects }) => objects[0] ?? '').sort(byText)[0] ?? '',
  count: entries.reduce((count, { objects }) => count + objects.length, 0),
  all: () => objectsOf(entries).sort(byText),
});

/** Merges entries by kind and right, then the rights that touch the very same names. */
export function effectsOf(
  entries: readonly PlanEntry[],
  namesOf: (entries: readonly PlanEntry[]) => Names,
  differencesOn: (name: string) => string[],
): Effect[] {
  const byRight = new Map<string, PlanEntry[]>();
  for (const entry of entries) append(byRight, `${entry.kind} ${rightOf(entry.action)}`, entry);
  const merged: { kind: ChangeKind; names: Names; rights: string[] }[] = [];
  for (const alike of byRight.values()) {
    const [{ kind, action }] = alike as [PlanEntry];
    const names = namesOf(alike);
    const twin = merged.find(
      (other) => other.kind === kind && other.names.count === names.count && isEqual(other.names.all(), names.all()),
    );
    if (twin) twin.rights.push(rightOf(action));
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

const maskName = (mask: Mask): string => (typeof mask === 'string' ? mask : mask.expression);

function columnsOf({ masks, hidden }: Decision): Map<string, string> {
  const masked = Object.entries(masks).map(([name, mask]) => [name, maskName(mask)] as const);
  return new Map([...masked, ...hidden.map((name) => [name, 'hidden'] as const)]);
}

/** How an allowed read differs between two states, as "email: clear → HASH". */
export function differencesOf(before: Side, after: Side, request: AccessRequest): string[] {
  const [old, now] = [
    check(before.state, { ...request, at: before.at }),
    check(after.state, { ...request, at: after.at }),
  ];
  const [was, is] = [columnsOf(old), columnsOf(now)];
  const plain = ({ state }: Side, column: string): string =>
    findObject(state, request.object)?.object.columns.some(({ name }) => name === column) ? 'clear' : 'no such column';
  const columns = distinct([...was.keys(), ...is.keys()])
    .filter((name) => was.get(name) !== is.get(name))
    .map((name) => `${name}: ${was.get(name) ?? plain(before, name)} → ${is.get(name) ?? plain(after, name)}`);
  return [...(old.filter === now.filter ? [] : [`rows: ${old.filter ?? 'all'} → ${now.filter ?? 'all'}`]), ...columns];
}
