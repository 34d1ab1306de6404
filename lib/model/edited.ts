import { IdentityCache, NONE } from './maps';
import type { Entity, Registry } from './state';

/** One entity in two states. It is missing from the one that lacks it. */
export interface Versions<T> {
  readonly old?: T;
  readonly now?: T;
}

const known = new IdentityCache<readonly Versions<Entity>[]>();

function compare<T extends Entity>({ byId: before }: Registry<T>, { byId: after }: Registry<T>): Versions<T>[] {
  const edited: Versions<T>[] = [];
  let kept = 0;
  after.forEach((now, id) => {
    const old = before.get(id);
    if (old) kept++;
    if (old !== now) edited.push({ old, now });
  });
  if (kept < before.size) for (const [id, old] of before) if (!after.has(id)) edited.push({ old });
  return edited;
}

/** The entities that differ by reference, with the deleted ones last. Each stage of a write needs them, so they are cached. */
export const editedIn = <T extends Entity>(before: Registry<T>, after: Registry<T>): readonly Versions<T>[] =>
  before === after ? NONE : (known.get([before, after], () => compare(before, after)) as readonly Versions<T>[]);
