/** Renames of leaves and columns in an undo. Like the renames of entities they come first, so that all else matches by name. */
import type { Change } from '../../model/change';
import { Refusal } from '../../model/faults';
import { columnName, lineageOf, shortName } from '../../model/names';
import { Renames } from '../../model/renames';
import type { State } from '../../model/state';
import { findObject } from '../../model/tree';
import { distinct, quote } from '../../model/values';
import { apply } from '../apply';
import { renameChanges, type RenamePair, spareName } from '../renaming';
import type { MergeStates } from './names';

/** A column's new name is given under its leaf's old one. */
function pairsOf(renames: Renames): RenamePair[] {
  const columns = [...renames.leavesWithRenamedColumns].flatMap((leaf) =>
    Array.from(renames.columnsOf(leaf), ([from, to]): RenamePair => [columnName(leaf, from), columnName(leaf, to)]),
  );
  return [...columns, ...renames.leaves];
}

/** The schemas that these renames move leaves to, and that the state lacks. Outer ones come first. */
const missingSchemas = (state: State, pairs: readonly RenamePair[]): string[] =>
  distinct(pairs.flatMap(([, to]) => lineageOf(to).slice(1, -1))).filter((name) => !findObject(state, name));

const creating = (schemas: readonly string[]): Change[] =>
  schemas.map((fullName) => ({ op: 'object.create', value: { type: 'SCHEMA', fullName } }));

/** Whatever stays at a name that is wanted is moved out of the way, if `mayMove` it. */
function displacing(state: State, pairs: readonly RenamePair[], mayMove: (name: string) => boolean): Change[] {
  const leaving = new Set(pairs.map(([from]) => from));
  const inTheWay = pairs.map(([, to]) => to).filter((to) => !leaving.has(to) && findObject(state, to) && mayMove(to));
  return renameChanges(state, [...pairs, ...inTheWay.map((name): RenamePair => [name, spareName(state, name, 'old')])]);
}

/** The changes that rename in `live` what was renamed from `base` to `target`. */
export function objectRenames({ base, target, live }: MergeStates): Change[] {
  const undone = pairsOf(Renames.between(base, target));
  if (undone.length === 0) return [];
  const [since, back] = [Renames.between(base, live), Renames.between(live, base)];
  const isInBase = (name: string): boolean =>
    since.follow(back.follow(name)) === name && !!findObject(base, back.follow(name));
  const pairs = undone.flatMap(([given, to]): RenamePair[] => {
    const name = since.follow(given);
    const found = findObject(live, name);
    if (!found || back.follow(name) !== given) return [];
    const wanted = found.column ? columnName(found.object.fullName, shortName(to)) : to;
    if (name === wanted) return [];
    if (found.column ? found.column.name === shortName(given) : name === given) return [[name, wanted]];
    throw new Refusal('stale', `${quote(given)} has been renamed again since, to ${quote(name)}. Revert that first.`);
  });
  return [...creating(missingSchemas(live, pairs)), ...displacing(live, pairs, isInBase)];
}

interface RenamedState {
  readonly state: State;
  readonly pairs: readonly RenamePair[];
}

/** The two earlier states, in which each leaf and column that still exists goes by its present name. */
export function inObjectNamesOf({ base, target, live }: MergeStates): MergeStates {
  const renamedState = (state: State): RenamedState => ({ state, pairs: pairsOf(Renames.between(state, live)) });
  const [from, to] = [renamedState(base), renamedState(target)];
  // A schema that is made only to hold a leaf is made in both, so that it is no difference between them.
  const renamed = (own: RenamedState, other: RenamedState): State => {
    const lacking = missingSchemas(other.state, other.pairs).filter(
      (name) => !findObject(own.state, name) && findObject(own.state, lineageOf(name)[0] ?? ''),
    );
    const schemas = distinct([...missingSchemas(own.state, own.pairs), ...lacking]);
    return apply(own.state, [...creating(schemas), ...displacing(own.state, own.pairs, () => true)]);
  };
  return { base: renamed(from, to), target: renamed(to, from), live };
}
