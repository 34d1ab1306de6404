/** The items that partial files withdraw from what their source gave before. */
import { formatName } from '../../model/names';
import type { Area, Withdrawal } from '../inventory';
import type { AspectName } from './aspects';
import type { Collections } from './collections';
import type { DataHubEntity } from './entities';
import { tagOf } from './labels';
import type { Removal } from './patch';
import type { DataHubContext } from './context';
import { actorOf, ownerType, parseUrn, urnKey } from './urn';
import type { ObjectContext } from './objects';

type Holder = Pick<Withdrawal, 'from' | 'name'>;
type Taken = NonNullable<Withdrawal['item']>;

const gives = ({ aspects }: DataHubEntity, ...names: AspectName[]): boolean =>
  names.some((name) => aspects[name]?.isWhole);

/** A file of these aspects alone does not list what exists. */
const PARTIAL_ASPECTS: readonly string[] = ['status', 'upstreamLineage', 'viewProperties'] satisfies AspectName[];

const givesObject = ({ type, aspects }: DataHubEntity): boolean =>
  ['dataset', 'mlModel', 'container', 'schemaField'].includes(type) &&
  Object.entries(aspects).some(([name, { isWhole }]) => isWhole && !PARTIAL_ASPECTS.includes(name));

/**
 * Patches, or a file of people or policies, do not say that the rest of what earlier files gave has gone. Nor does one
 * collection speak for the others, so each that is described is withdrawn by itself.
 */
export function silentAreas({ entities }: DataHubContext): Area[] {
  const all = [...entities.values()];
  if (all.some(givesObject)) return [];
  const unless = (area: Area, ...names: AspectName[]): Area[] =>
    all.some((entity) => gives(entity, ...names)) ? [] : [area];
  return [
    'objects',
    ...unless('people', 'corpUserInfo', 'corpGroupInfo', 'groupMembership', 'nativeGroupMembership'),
    'collections',
    ...unless('policies', 'dataHubPolicyInfo'),
  ];
}

function itemOf({ list, urn, type }: Removal, collections: Collections): Taken | undefined {
  const id = parseUrn(urn)?.id ?? '';
  if (list === 'roles') return { list, ref: id };
  if (list === 'terms' || list === 'domains') return { list: 'in', ref: collections.nameOf(urn) ?? id };
  if (list === 'tags') {
    const { name, value } = tagOf(id, '');
    return { list, ref: name, detail: value };
  }
  const actor = actorOf(urn);
  if (list === 'members') return { list: actor?.kind === 'user' ? 'users' : 'groups', ref: id };
  if (list !== 'owners' || !actor) return undefined;
  // `CUSTOM` stands for any type but DataHub's own, so the owner loses them all.
  const detail = type === 'CUSTOM' ? undefined : ownerType(undefined, type);
  return { list, kind: actor.kind, ref: id, detail };
}

export function addWithdrawals({ entities, inventory, options, paths, collections }: ObjectContext): void {
  const { withdrawals } = inventory;

  function holdersOf(urn: string): Holder[] {
    const [actor, collection, known] = [actorOf(urn), collections.nameOf(urn), options.known?.locate(urnKey(urn))];
    if (actor) return [{ from: actor.kind, name: actor.name }];
    if (collection !== undefined) return [{ from: 'collection', name: collection }];
    return (paths.get(urnKey(urn)) ?? (known ? [known] : [])).map((at) => ({ from: 'object', name: formatName(at) }));
  }

  for (const entity of entities.values()) {
    const { type, id, urn } = entity;
    const name = collections.nameOf(urn) ?? id;

    if (
      collections.nameOf(urn) !== undefined &&
      gives(entity, 'ownership', 'domainProperties', 'glossaryTermInfo', 'glossaryNodeInfo', 'dataProductProperties')
    )
      withdrawals.push({ from: 'collection', name });
    if (gives(entity, 'dataProductProperties')) withdrawals.push({ from: 'object', item: { list: 'in', ref: name } });
    if (type === 'corpGroup' && entity.isRemoved) withdrawals.push({ from: 'group', name });

    for (const removal of entity.removals) {
      // A product lists its assets and a user their groups. Here the asset and the group hold the link.
      const isTurned = ['assets', 'groups', 'nativeGroups'].includes(removal.list);
      const turned: Taken = {
        list: removal.list === 'assets' ? 'in' : type === 'corpuser' ? 'users' : 'groups',
        ref: name,
      };
      const item = isTurned ? turned : itemOf(removal, collections);
      if (item) for (const holder of holdersOf(isTurned ? removal.urn : urn)) withdrawals.push({ ...holder, item });
    }
  }
}
