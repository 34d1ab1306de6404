import { byText, freeName } from '../../model/names';
import { quote } from '../../model/values';
import type { Mention } from '../inventory';
import { foldCase } from '../../model/spellings';
import type { DataHubEntity } from './entities';
import { ownersOf, tagsOf } from './labels';
import { present, type DataHubContext } from './context';
import { collectionOf, parseUrn, urnKey } from './urn';

/** On a clash of ids, the first of these keeps the plain name. */
const ENTITY_TYPES = ['domain', 'glossaryTerm', 'glossaryNode', 'dataProduct'];

/** The urns of the collections that an entity says it is in. */
function linksOf({ aspects }: DataHubEntity): { urn: string; place: string }[] {
  const { domains, glossaryTerms, domainProperties, glossaryTermInfo, glossaryNodeInfo } = aspects;
  const glossary = glossaryTermInfo ?? glossaryNodeInfo;
  const terms = glossaryTerms?.terms.map(({ urn }) => urn);
  const links = (place = '', urns: readonly (string | null | undefined)[] = []): { urn: string; place: string }[] =>
    urns.flatMap((urn) => (urn ? [{ urn, place }] : []));
  return [
    ...links(domains?.place, domains?.domains),
    ...links(glossaryTerms?.place, terms),
    ...links(domainProperties?.place, [domainProperties?.parentDomain]),
    ...links(glossary?.place, [glossary?.parentNode]),
  ];
}

/** The name of each collection, by its urn's key, whatever the order of the records. */
function namesOf({ entities }: DataHubContext): Map<string, string> {
  const urns = new Set(
    [...entities.values()].flatMap((entity) => [entity.urn, ...linksOf(entity).map(({ urn }) => urn)]),
  );
  const collections = [...urns].flatMap((urn) => {
    const found = collectionOf(urn);
    return found ? [{ ...found, key: urnKey(urn), rank: ENTITY_TYPES.indexOf(parseUrn(urn)?.type ?? '') }] : [];
  });
  const [names, ranks] = [new Map<string, string>(), new Map<string, number>()];
  const ids = new Set(collections.map(({ name }) => foldCase(name)));
  for (const { key, name, type, rank } of collections.sort((a, b) => a.rank - b.rank || byText(a.key, b.key))) {
    const isClash = (ranks.get(foldCase(name)) ?? rank) !== rank;
    const isTaken = (wanted: string): boolean =>
      ids.has(foldCase(wanted)) || (ranks.get(foldCase(wanted)) ?? rank) !== rank;
    const given = isClash ? freeName(`${name}_${type}`, isTaken) : name;
    names.set(key, given);
    ranks.set(foldCase(given), rank);
  }
  return names;
}

/** Domains, data products and the glossary. */
export class Collections {
  private readonly names: ReadonlyMap<string, string>;

  constructor(private readonly context: DataHubContext) {
    this.names = namesOf(context);
  }

  nameOf(urn: string): string | undefined {
    return this.names.get(urnKey(urn));
  }

  /** Lists the collection of this urn in the inventory. */
  mention(urn: string, place: string): Mention | undefined {
    const { inventory, entities } = this.context;
    const [found, name] = [collectionOf(urn), this.nameOf(urn)];
    if (!found || name === undefined)
      return inventory.skip(place, `${quote(urn)} is no domain, data product or glossary term.`);
    if (entities.get(urnKey(urn))?.isRemoved)
      return inventory.skip(place, `${quote(urn)} is removed, so nothing is in it.`);
    if (name !== found.name && !inventory.collections.has(name))
      inventory.warn(place, `${quote(urn)} is named ${quote(name)}, as a collection of another type has its id.`);
    inventory.collection(name, found.type, place);
    return { name, place };
  }

  /** The collections that the entity is in. */
  around(entity: DataHubEntity): Mention[] {
    return linksOf(entity).flatMap(({ urn, place }) => this.mention(urn, place) ?? []);
  }

  /** Adds the collections that the files describe. */
  addDescribed(): void {
    const { context } = this;
    const { inventory } = context;
    for (const entity of present(context, ...ENTITY_TYPES)) {
      const { aspects } = entity;
      const collection = inventory.collections.get(this.mention(entity.urn, entity.place)?.name ?? '');
      if (!collection) continue;
      const glossary = aspects.glossaryTermInfo ?? aspects.glossaryNodeInfo;
      const other = aspects.domainProperties ?? aspects.dataProductProperties;
      // An id is often a generated one, and then only the title says what the collection is.
      const title = (glossary ?? other)?.name;
      const lines = [title === entity.id ? undefined : title, glossary?.definition ?? other?.description];
      collection.comment = lines.filter(Boolean).join(': ') || undefined;
      for (const mention of this.around(entity)) collection.in.push(mention);
      for (const owner of ownersOf(context, aspects)) collection.owners.push(owner);
      for (const { name, place } of tagsOf(context, aspects.globalTags, aspects.globalTags?.place ?? '')) {
        inventory.tag(name, place);
        inventory.skip(
          place,
          `The tag ${quote(name)} is not put on ${quote(collection.name)}: a collection carries no tags.`,
        );
      }
    }
  }
}
