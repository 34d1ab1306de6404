import { append } from '../../model/maps';
import {
  BY_HAND,
  claimsIn,
  sourceNamesOf,
  type HolderDef,
  type Item,
  itemsIn,
  keyOf,
  tagTextOf,
} from '../../model/origins';
import { listed } from '../../model/values';

/** One field of a definition, or one item of a list in it. */
export interface FieldEdit {
  readonly field: string;
  /** The column whose field it is. */
  readonly column?: string;
  readonly was?: string;
  readonly is?: string;
}

function labelOf(item: Item): string {
  const { list, ref, detail, column } = item;
  if (list === 'itself') return 'itself';
  if (list === 'comments') return 'a description';
  if (list === 'tags' || list === 'attributes') return tagTextOf(item) + (column === undefined ? '' : ` on ${column}`);
  return list === 'owners' ? `${ref} as ${detail}` : ref;
}

function sourcesIn(def: HolderDef): Map<string, { item: Item; sourceNames: string }> {
  const claims = claimsIn(def.origins);
  const spell = (item: Item): string =>
    sourceNamesOf(item, claims)
      .map((sourceName) => (sourceName === BY_HAND ? 'by hand' : sourceName))
      .join(', ');
  return new Map(Array.from(itemsIn(def), (item) => [keyOf(item), { item, sourceNames: spell(item) }]));
}

/** Who gives a thing's parts, where that changes. What comes and goes has lines of its own. */
export function originEdits(was: HolderDef | undefined, is: HolderDef | undefined): FieldEdit[] {
  if (!is || !(was?.origins ?? is.origins)) return [];
  if (!was) return [{ field: 'source', is: is.origins?.map(({ source = 'by hand' }) => source).join(', ') }];
  const old = sourcesIn(was);
  const shifts = new Map<string, string[]>();
  for (const [key, { item, sourceNames }] of sourcesIn(is)) {
    const former = old.get(key)?.sourceNames;
    if (former && sourceNames && former !== sourceNames)
      append(shifts, JSON.stringify([former, sourceNames]), labelOf(item));
  }
  return Array.from(shifts, ([shift, labels]) => {
    const [from, to] = JSON.parse(shift) as [string, string];
    return { field: 'origin', was: `${listed(labels)}: ${from}`, is: `${listed(labels)}: ${to}` };
  });
}
