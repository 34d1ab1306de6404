import { reachable } from '../model/maps';
import type { Collection, Id, Owner, OwnersEntry, Registry } from '../model/state';
import type { ObjectType } from '../model/vocabulary';

interface Ownable {
  readonly type: ObjectType;
  readonly owners: readonly Owner[];
  readonly in: readonly Id[];
}

/** Every collection reachable from any object on the chain. */
export function collectionsOf(chain: readonly Pick<Ownable, 'in'>[], collections: Registry<Collection>): Collection[] {
  const ids = reachable(
    chain.flatMap((object) => object.in),
    (id) => collections.byId.get(id)?.in ?? [],
  );
  return [...ids.keys()].flatMap((id) => collections.byId.get(id) ?? []);
}

/** The owners that an `owners` entry takes in, each with what they own. `chain` is nearest first, without a column. */
export function ownersNamed<T extends Ownable>(
  { of, types }: OwnersEntry,
  chain: readonly T[],
  collections: Registry<Collection>,
): { owner: Owner; owned: T | Collection }[] {
  const candidates: readonly (T | Collection)[] =
    of === 'SELF' || of === 'SCHEMA' || of === 'CATALOG' ? chain : collectionsOf(chain, collections);
  return candidates
    .filter((thing, at) => (of === 'SELF' ? at === 0 : thing.type === of))
    .flatMap((owned) => owned.owners.map((owner) => ({ owner, owned })))
    .filter(({ owner }) => types?.includes(owner.type) ?? true);
}
