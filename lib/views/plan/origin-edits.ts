import { append } from '../../model/maps';
import { BY_HAND, claimsIn, giversOf, type HolderDef, type Item, itemsIn, keyOf, tagTextOf } from '../../model/origins';
import { listed } from '../../model/values';
import type { FieldEdit } from './edits';

function labelOf(item: Item): string {
  const { list, ref, detail, column } = item;
  if (list === 'itself') return 'itself';
  if (list === 'comments') return 'a description';
  if (list === 'tags') return tagTextOf(item) + (column === undefined ? '' : ` on ${column}`);
  return list === 'owners' ? `${ref} as ${detail}` : ref;
}

function giversIn(def: HolderDef): Map<string, { item: Item; givers: string }> {
  const claims = claimsIn(def.origins);
  const spell = (item: Item): string =>
    giversOf(item, claims)
      .map((giver) => (giver === BY_HAND ? 'by hand' : giver))
      .join(', ');
  return new Map(Array.from(itemsIn(def), (item) => [keyOf(item), { item, givers: spell(item) }]));
}

/** Who gives a thing's parts, where that changes. What comes and goes has lines of its own. */
export function originEdits(was: HolderDef | undefined, is: HolderDef | undefined): FieldEdit[] {
  if (!is || !(was?.origins ?? is.origins)) return [];
  if (!was) return [{ field: 'source', is: is.origins?.map(({ source = 'by hand' }) => source).join(', ') }];
  const old = giversIn(was);
  const shifts = new Map<string, string[]>();
  for (const [key, { item, givers }] of giversIn(is)) {
    const former = old.get(key)?.givers;
    if (former && givers && former !== givers) append(shifts, JSON.stringify([former, givers]), labelOf(item));
  }
  return Array.from(shifts, ([shift, labels]) => {
    const [from, to] = JSON.parse(shift) as [string, string];
    return { field: 'origin', was: `${listed(labels)}: ${from}`, is: `${listed(labels)}: ${to}` };
  });
}
