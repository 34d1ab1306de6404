import { registryFor, registryKey } from '../../changes/edits';
import type { Change, EntityKind } from '../../model/change';
import { name as validName } from '../../model/definitions/fields';
import { remember } from '../../model/maps';
import type { Item } from '../../model/origins';
import { type State, SYSTEM_ALL } from '../../model/state';
import { walk } from '../../model/tree';
import { compact, quote } from '../../model/values';
import { COMMON_OWNER_TYPES, type CollectionType, OWNER } from '../../model/vocabulary';
import type { Inventory, Mention, OwnerMention } from '../inventory';
import type { SyncReport } from './report';
import { foldCase } from '../../model/spellings';
import { Spellings } from './spellings';

const IMPORTED_OWNER = 'IMPORTED_OWNER';

function* ownerTypesIn(state: State): Generator<string> {
  yield* COMMON_OWNER_TYPES;
  for (const { owners } of [...state.collections.byId.values(), ...walk(state.catalogs)])
    for (const { type } of owners) yield type;
  for (const policy of state.policies.byId.values()) {
    if (policy.type === 'custom') continue;
    for (const { types = [] } of [...policy.subjects.owners, ...policy.except.owners]) yield* types;
  }
}

/** Our names for the tags, people and collections that an import mentions. What does not exist yet is created. */
export class NameResolver {
  /** These changes create each entity with only its name, so that entities can refer to one another in any order. */
  readonly creations: Change[] = [];
  private readonly spellings = new Map<EntityKind, Spellings>();
  private readonly mentioned = new Map<EntityKind, Set<string>>();
  private readonly collectionTypes: Map<string, CollectionType>;
  private ownerTypes?: Spellings;

  constructor(
    private readonly state: State,
    private readonly report: SyncReport,
  ) {
    this.collectionTypes = new Map(Array.from(state.collections.byId.values(), ({ name, type }) => [name, type]));
  }

  /** Our spelling of a name. Nothing is created. */
  spell(kind: EntityKind, { name, place }: Mention, isExact = false): string | undefined {
    const valid = this.report.checked(validName, name, kind, place);
    return valid && this.spellingsOf(kind).resolve(valid, place, isExact);
  }

  person(kind: 'user' | 'group' | 'role', mention: Mention, isExact = false): string | undefined {
    return this.ensure(kind, this.spell(kind, mention, isExact));
  }

  /** Our name for a user or group that exists, or that an earlier source of this import has made. */
  knownPerson(kind: 'user' | 'group', mention: Mention): string | undefined {
    if (this.spellingsOf(kind).like(mention.name).length > 0) return this.person(kind, mention);
    return this.report.skip(mention.place, `There is no ${kind} ${quote(mention.name)}, so their values are left out.`);
  }

  tag(mention: Mention, comment?: string): string | undefined {
    const { name, place } = mention;
    if (foldCase(name) === SYSTEM_ALL.name)
      return this.report.skip(place, `The tag ${quote(name)} is left out: ${quote(SYSTEM_ALL.name)} is built in.`);
    if (name.includes('='))
      return this.report.skip(place, `The tag ${quote(name)} is left out: a tag's name cannot hold "=".`);
    this.warnOfLikeTag(mention);
    return this.ensure('tag', this.spell('tag', mention), { comment });
  }

  /** `pii:email` and a header `PII?` make tags of their own, which the policies on `pii` do not see. */
  private warnOfLikeTag({ name, place }: Mention): void {
    const [, stem] = /^([^:?*]+)[:?*]/.exec(name) ?? [];
    if (stem === undefined || this.tagsLike(name).length > 0) return;
    const meant = this.tagsLike(stem.trim()).find((like) => this.state.tags.byName.has(like));
    if (meant === undefined) return;
    const advice = `If that is meant, write ${quote(meant)}, or ${quote(`${meant}=value`)}.`;
    this.report.warn(
      place,
      `${quote(name)} becomes a new tag, which policies on ${quote(meant)} do not see. ${advice}`,
    );
  }

  /** The tags that a name which was skipped could have meant. */
  tagsLike(name: string): readonly string[] {
    return this.spellingsOf('tag').like(name);
  }

  /** Names are unique across types, so one that a collection of another type has gets its own type added. */
  collection({ name, place }: Mention, inventory: Inventory): string | undefined {
    const type = inventory.collections.get(name.normalize())?.type;
    const types = this.spellingsOf('collection')
      .like(name)
      .map((like) => this.collectionTypes.get(like));
    if (!type && types.length === 0) return this.report.skip(place, `There is no collection ${quote(name)}.`);
    const isTaken = type !== undefined && types.length > 0 && !types.includes(type);
    const ours = this.spell('collection', { name: isTaken ? `${name}_${type}` : name, place });
    if (ours === undefined) return undefined;
    if (isTaken)
      this.report.matched(place, `The ${type} ${quote(name)} is named ${quote(ours)}, as a ${types[0]} has its name.`);
    if (type && !this.collectionTypes.has(ours)) this.collectionTypes.set(ours, type);
    return this.ensure('collection', ours, { type });
  }

  ownerType(type: string, place: string): string | undefined {
    if (foldCase(type) === foldCase(OWNER)) {
      this.report.warn(
        place,
        `No import gives the type ${OWNER}, which may do everything: it becomes ${IMPORTED_OWNER}.`,
      );
      return IMPORTED_OWNER;
    }
    this.ownerTypes ??= new Spellings(this.report, (name) => `type of owner ${quote(name)}`, ownerTypesIn(this.state));
    const valid = this.report.checked(validName, type, 'owner', place);
    return valid && this.ownerTypes.resolve(valid, place);
  }

  owner(mention: OwnerMention): Item | undefined {
    const detail = this.ownerType(mention.type, mention.place);
    const ref = detail && this.person(mention.kind, mention);
    return ref ? { list: 'owners', kind: mention.kind, ref, detail } : undefined;
  }

  private spellingsOf(kind: EntityKind): Spellings {
    const label = (name: string): string => `${kind} ${quote(name)}`;
    return remember(
      this.spellings,
      kind,
      () => new Spellings(this.report, label, registryFor(this.state, kind).byName.keys()),
    );
  }

  private ensure(kind: Exclude<EntityKind, 'policy'>, name: string | undefined, fields = {}): string | undefined {
    const mentioned = remember(this.mentioned, kind, () => new Set<string>());
    if (name === undefined || mentioned.has(name)) return name;
    mentioned.add(name);
    const count = this.report.counts[registryKey(kind)];
    count.read++;
    if (registryFor(this.state, kind).byName.has(name)) return name;
    count.added++;
    this.creations.push({ op: `${kind}.create`, value: compact({ name, ...fields }) } as Change);
    return name;
  }
}
