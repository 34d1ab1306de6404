import { NONE } from '../../model/maps';
import type { Binding, Column, Guardrail, State } from '../../model/state';
import { formerSelf } from '../counterparts';
import type { Resource } from '../engine';
import { inScope } from '../request';
import { bindingMatches, columnOf, type Tagged } from '../selector';

/** All of a leaf, if the tag is on its own chain. Otherwise the columns that have the tag. */
export type GuardedPart = 'whole' | readonly Column[];

export type Guarded = (leaf: Resource) => GuardedPart;

/** It reads a tag as a restriction does, so that re-tagging a child hides nothing. */
export function coveredBy({ tag, value }: Guardrail): (object: Tagged) => boolean {
  const binding: Binding = {
    tag,
    selector: value === undefined ? { type: 'ALL_VALUES' } : { type: 'TAG_VALUE', value },
  };
  return (object) => bindingMatches(binding, object, 'restriction');
}

export function guardedBy(guardrail: Guardrail): Guarded {
  const covers = coveredBy(guardrail);
  return ({ context, object: { fullName, columns } }) => {
    if (!inScope(guardrail.scope, fullName)) return NONE;
    return covers(context) ? 'whole' : columns.filter(({ tags }) => tags.length > 0 && covers(columnOf(context, tags)));
  };
}

/** What is guarded after a write, and what was before it, so that untagging or moving a thing passes no guardrail. */
export function guardedOnEitherSide(before: State, after: State, was: Guarded, is: Guarded): Guarded {
  if (before.catalogs === after.catalogs && before.tags === after.tags) return is;
  return (leaf) => {
    const now = is(leaf);
    const former = now === 'whole' ? undefined : formerSelf(before, after, leaf.object);
    const old = former ? was(former) : NONE;
    if (now === 'whole' || old === 'whole') return 'whole';
    if (old.length === 0) return now;
    // A leaf that stops listing its columns still has them.
    if (leaf.object.columns.length === 0) return 'whole';
    return leaf.object.columns.filter(
      (column) => now.includes(column) || old.some((each) => each === former?.columnBefore(column)),
    );
  };
}
