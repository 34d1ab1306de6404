import { quote } from '../../model/values';
import type { OwnerMention, TagMention } from '../inventory';
import type { Aspects, Field } from './aspects';
import type { DataHubContext } from './context';
import { actorOf, idOf, ownerType, tagText } from './urn';

export function tagOf(id: string, place: string): TagMention {
  const [name = '', ...value] = tagText(id).split('=');
  return { name, value: value.join('=') || undefined, place };
}

/** The ids of those urns that are of this type. The others are reported. */
export function idsOf({ inventory }: DataHubContext, type: string, urns: readonly string[], place: string): string[] {
  return urns.flatMap((urn) => {
    const id = idOf(type, urn);
    if (id === undefined) inventory.skip(place, `${quote(urn)} is not the urn of a ${type}.`);
    return id ?? [];
  });
}

export function tagsOf(context: DataHubContext, aspect: Field['globalTags'], place: string): TagMention[] {
  const urns = aspect?.tags.map(({ tag }) => tag) ?? [];
  return idsOf(context, 'tag', urns, place).map((id) => tagOf(id, place));
}

export function ownersOf({ inventory }: DataHubContext, { ownership }: Aspects): OwnerMention[] {
  if (!ownership) return [];
  const { place } = ownership;
  const owners = new Map<string, OwnerMention>();
  for (const { owner, type: given, typeUrn } of ownership.owners) {
    // `NONE` is DataHub's own word for an owner without a type.
    const [actor, type] = [actorOf(owner), ownerType(given ?? undefined, typeUrn ?? undefined) ?? 'NONE'];
    if (actor) owners.set(JSON.stringify([actor, type]), { ...actor, type, place });
    else inventory.skip(place, `The owner ${quote(owner)} is neither a user nor a group.`);
  }
  return [...owners.values()];
}
