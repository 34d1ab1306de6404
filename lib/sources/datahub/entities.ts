import type { Task } from '../../engine';
import { quote } from '../../model/values';
import type { Inventory, JsonDocument } from '../inventory';
import { salvage } from '../salvage';
import type { NoteCounter } from '../note-counter';
import { ASPECTS, MAPPED, type AspectName, type Aspects, type AspectOrigin } from './aspects';
import { closed, patched, type Removal } from './patch';
import { aspectChangesOf, unwrapUnions, type AspectChange } from './records';
import { parseUrn, urnKey } from './urn';

/** All that the files say of one urn. */
export interface DataHubEntity {
  readonly urn: string;
  /** See `urnKey`. */
  readonly key: string;
  readonly type: string;
  readonly id: string;
  /** The place of the entity's first record. */
  readonly place: string;
  readonly aspects: Aspects;
  /** The aspects that could not be read in full. */
  readonly flawed: AspectName[];
  readonly removals: Removal[];
  isRemoved: boolean;
}

export type DataHubEntities = ReadonlyMap<string, DataHubEntity>;

interface Draft {
  readonly entity: DataHubEntity;
  readonly raw: Map<AspectName, AspectOrigin & { value: unknown }>;
}

export const recordsOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : [value]);

/** Replays the records in order, as DataHub would: a later aspect replaces an earlier one. */
export class Replay {
  /** An entity of a type that is not read has none. */
  private readonly drafts = new Map<string, Draft | undefined>();

  constructor(
    private readonly inventory: Inventory,
    private readonly noteCounter: NoteCounter,
  ) {}

  private flaw(entity: DataHubEntity, aspect: AspectName, place: string, flaw: string): void {
    this.inventory.unreadable(place, `The aspect ${quote(aspect)} of ${quote(entity.urn)}`, flaw);
    if (!entity.flawed.includes(aspect)) entity.flawed.push(aspect);
  }

  private record(record: unknown, place: string): void {
    const proposals = aspectChangesOf(record);
    if (typeof proposals === 'string') return this.inventory.unreadable(place, 'This record', proposals);
    const draft = proposals[0] && this.draftOf(proposals[0].urn, place);
    if (draft) for (const proposal of proposals) this.apply(draft, proposal, place);
  }

  private draftOf(urn: string, place: string): Draft | undefined {
    const key = urnKey(urn);
    if (this.drafts.has(key)) return this.drafts.get(key);
    const parsed = parseUrn(urn);
    if (!parsed) return this.inventory.unreadable(place, 'This record', `${quote(urn)} is not an urn`);
    const { type, id } = parsed;
    const entity = { urn, key, type, id, place, aspects: {}, flawed: [], removals: [], isRemoved: false };
    if (!MAPPED.has(type)) this.noteCounter.skip(place, `An entity of type ${quote(type)} has no counterpart here.`);
    return this.drafts.set(key, MAPPED.has(type) ? { entity, raw: new Map() } : undefined).get(key);
  }

  private apply({ entity, raw }: Draft, { aspect: given, change, value }: AspectChange, place: string): void {
    const wanted = given?.trim().toLowerCase();
    if (wanted === undefined || wanted === `${entity.type.toLowerCase()}key`) {
      entity.isRemoved = change === 'DELETE';
      if (entity.isRemoved) raw.clear();
      return;
    }
    const aspect = MAPPED.get(entity.type)?.find((name) => name.toLowerCase() === wanted);
    if (!aspect) return this.noteCounter.skip(place, `The aspect ${quote(given)} has no counterpart here.`);
    if (change === 'DELETE') return void raw.delete(aspect);
    entity.isRemoved = false;
    if (change === 'PATCH') {
      const result = patched(raw.get(aspect)?.value, value, {
        flaw: (flaw) => this.flaw(entity, aspect, place, flaw),
        removed: (removal) => entity.removals.push(removal),
        missed: (path) =>
          this.inventory.skip(
            place,
            `The patch removes ${quote(path)}, which these files do not give. What an earlier import gave stays.`,
          ),
      });
      if (result !== undefined) raw.set(aspect, { value: result, place, isWhole: raw.get(aspect)?.isWhole ?? false });
    } else if (!change.startsWith('CREATE') || !raw.has(aspect)) raw.set(aspect, { value, place, isWhole: true });
  }

  /** The entities of the types that are read, by `urnKey`. */
  *gather(documents: readonly JsonDocument[]): Task<DataHubEntities> {
    for (const { name, value } of documents) {
      for (const [index, record] of recordsOf(value).entries()) {
        this.record(record, `${name}, record ${index + 1}`);
        yield;
      }
    }
    const entities = new Map<string, DataHubEntity>();
    for (const { entity, raw } of [...this.drafts.values()].filter((draft) => draft !== undefined)) {
      yield;
      for (const [name, { value, place, isWhole }] of raw) {
        const [schema, json] = [ASPECTS[name], closed(value)];
        const aspect =
          schema.safeParse(json).data ??
          salvage(schema, unwrapUnions(json), (flaw) => this.flaw(entity, name, place, flaw));
        if (aspect) Object.assign(entity.aspects, { [name]: { ...aspect, place, isWhole } });
      }
      entity.isRemoved ||= entity.aspects.status?.removed === true;
      entities.set(entity.key, entity);
    }
    return entities;
  }
}
