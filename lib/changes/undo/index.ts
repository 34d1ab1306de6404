import type { Change } from '../../model/change';
import { Refusal } from '../../model/faults';
import { fingerprint } from '../../model/fingerprint';
import { lineageOf } from '../../model/names';
import type { State } from '../../model/state';
import { findObject, walk } from '../../model/tree';
import { listed, type Mapping, patchFor, quote } from '../../model/values';
import { apply } from '../apply';
import { definitionNamed, type EditKind, nameIn, pairingsBetween } from '../edits';
import { CLASH, isSame, merge } from './merge';
import { inNamesOf, renames, type MergeStates } from './names';
import { inObjectNamesOf, objectRenames } from './object-names';

/** One thing as it is, and as it is to be. */
interface Edit {
  readonly kind: EditKind;
  readonly name: string;
  readonly from?: Mapping;
  readonly to?: Mapping;
}

function editsOf({ base, target, live }: MergeStates): Edit[] {
  const edits = new Map<string, Edit>();
  const clashes = new Set<string>();
  for (const { kind, old, now } of pairingsBetween(base, target)) {
    const name = nameIn(now ?? old);
    const from = definitionNamed(live, kind, name);
    const to = merge(definitionNamed(base, kind, name), definitionNamed(target, kind, name), from) as
      Mapping | undefined | typeof CLASH;
    const below = kind === 'object' && !to ? [...walk(findObject(live, name)?.object.children ?? new Map())] : [];
    if (to === CLASH || below.some(({ fullName }) => !findObject(base, fullName)))
      clashes.add(`the ${kind} ${quote(name)}`);
    else if (!isSame(from, to)) edits.set(`${kind} ${name}`, { kind, name, from, to });
  }
  if (clashes.size === 0) return [...edits.values()];
  const advice = 'Filter the history by it and revert those first, or restore an earlier revision whole.';
  throw new Refusal('stale', `Later revisions have changed the same parts of ${listed([...clashes])}. ${advice}`);
}

/** A definition with just enough to be referred to, so that things which name each other can all be created. */
function placeholder({ kind, name, to }: Edit): Mapping {
  if (kind === 'policy') return { name, policyType: 'custom' };
  return kind === 'collection' ? { name, type: to?.type } : { name };
}

/** In an order in which each change finds what it refers to, and nothing is deleted while it is in use. */
function changesOf(edits: readonly Edit[], live: State): Change[] {
  const create = ({ kind }: Edit, value: unknown): unknown => ({ op: `${kind}.create`, value });
  const remove = ({ kind, name }: Edit): unknown => ({ op: `${kind}.delete`, name });
  const update = ({ kind, name }: Edit, from: Mapping, to: Mapping, seen?: string): unknown => ({
    op: `${kind}.update`,
    ...(kind !== 'metalake' && { name }),
    value: patchFor(from, to),
    seen,
  });
  const settle = (edit: Edit, made?: Mapping): unknown[] => {
    const { from, to } = edit;
    if (!to) return [];
    if (from) return [update(edit, from, to, fingerprint(from))];
    return [made ? update(edit, made, to) : create(edit, to)];
  };
  const of = (...kinds: EditKind[]): Edit[] => kinds.flatMap((kind) => edits.filter((edit) => edit.kind === kind));
  const named = of('user', 'group', 'role', 'collection', 'policy');
  const isRetyped = ({ from, to }: Edit): boolean => from !== undefined && from.type !== to?.type;
  const dropped = of('object').filter(isRetyped);
  const droppedNames = new Set(dropped.map(({ name }) => name));
  const isOutermost = ({ name }: Edit): boolean =>
    !lineageOf(name)
      .slice(0, -1)
      .some((above) => droppedNames.has(above));
  // A locked tag that moves along a chain stands twice on it for a moment, so it is unlocked meanwhile.
  const tags = new Map<string, { locked?: unknown } | undefined>([
    ...live.tags.byName,
    ...of('tag').map(({ name, to }) => [name, to] as const),
  ]);
  const locked = of('object').length > 1 ? [...tags].filter(([, tag]) => tag?.locked).map(([name]) => name) : [];
  const lock = (on: boolean): unknown[] => locked.map((name) => ({ op: 'tag.update', name, value: { locked: on } }));

  return [
    ...named.filter(({ from }) => !from).map((edit) => create(edit, placeholder(edit))),
    ...of('tag').flatMap((edit) => settle(edit)),
    ...lock(false),
    ...dropped.filter(isOutermost).map(remove),
    ...of('object').flatMap((edit) => settle(isRetyped(edit) ? { ...edit, from: undefined } : edit)),
    ...lock(true),
    ...named.flatMap((edit) => settle(edit, placeholder(edit))),
    ...of('metalake', 'guardrail', 'test').flatMap((edit) => settle(edit)),
    ...of('test', 'guardrail', 'policy', 'collection', 'role', 'group', 'user', 'tag')
      .filter(({ to }) => !to)
      .map(remove),
  ] as Change[];
}

/** The changes that do to `live` what turns `base` into `target`. The metalake keeps its name. */
function threeWayChanges(states: MergeStates): Change[] {
  const first = [...renames(states), ...objectRenames(states)];
  const live = apply(states.live, first);
  const alike = inObjectNamesOf({ base: inNamesOf(live, states.base), target: inNamesOf(live, states.target), live });
  return [...first, ...changesOf(editsOf(alike), live)];
}

/** Undoes one revision, and keeps all that came after it. Refused if something later changed the same parts. */
export const revert = (live: State, before: State, after: State): Change[] =>
  threeWayChanges({ base: after, target: before, live });

/** The changes that make `live` equal to another state of the metalake. */
export const restore = (live: State, target: State): Change[] => threeWayChanges({ base: live, target, live });
