import type { Task } from '../../engine';
import { quote } from '../../model/values';
import { Inventory, type JsonDocument, type ReadOptions } from '../inventory';
import { NoteCounter } from '../note-counter';
import { Collections } from './collections';
import { recordsOf, Replay } from './entities';
import { tagOf } from './labels';
import { layOut } from './layout';
import { addObjects } from './objects';
import { addPeople } from './people';
import { addPolicies } from './policies';
import { present, type DataHubContext } from './context';
import { isRecord } from './records';
import { addWithdrawals, silentAreas } from './withdrawals';

export const isDataHub = (value: unknown): boolean => recordsOf(value).some(isRecord);

function addTags(context: DataHubContext): void {
  for (const { id, place, aspects } of present(context, 'tag')) {
    const { name, value } = tagOf(id, place);
    const tag = context.inventory.tag(name, place);
    // The description of `priority:high` is not that of `priority`.
    if (value === undefined) tag.comment ||= aspects.tagProperties?.description || undefined;
  }
}

/** All of DataHub's files in an import are one source: a record may refer to one in another file. */
export function* readDataHub(documents: readonly JsonDocument[], options: ReadOptions = {}): Task<Inventory> {
  const [inventory, noteCounter] = [new Inventory('datahub'), new NoteCounter()];
  const entities = yield* new Replay(inventory, noteCounter).gather(documents);
  const context = { entities, options, inventory, noteCounter };
  for (const { urn, type, place, isRemoved } of entities.values())
    if (isRemoved && type !== 'corpuser') inventory.skip(place, `${quote(urn)} is removed in DataHub.`);
  const placed = { ...(yield* layOut(context)), collections: new Collections(context) };
  addTags(context);
  addPeople(context);
  placed.collections.addDescribed();
  yield* addObjects(placed);
  yield* addPolicies(placed);
  for (const area of silentAreas(context)) inventory.silentOn.add(area);
  if (inventory.silentOn.size > 0 && !inventory.isPartial) addWithdrawals(placed);
  noteCounter.addTo(inventory);
  return inventory;
}
