/** What a view reads, from its `upstreamLineage`. */
import { hash } from 'node:crypto';
import { reachable, remember } from '../../model/maps';
import type { ObjectPath, SourceView } from '../inventory';
import { platformOf } from './containers';
import type { DataHubEntity } from './entities';
import type { PlacedContext, Placement } from './layout';
import type { DataHubContext } from './context';
import { fieldNames, fieldOf, leafName, leafOf, urnKey } from './urn';

/** The datasets that an entity's lineage names, by their urns, each with its columns if any are given. */
function upstreamsOf({ aspects }: DataHubEntity): { urn: string; columns?: string[] }[] {
  const { upstreams, fineGrainedLineages } = aspects.upstreamLineage ?? {};
  const found = new Map<string, { urn: string; columns?: string[]; isWhole?: boolean }>();
  const entryOf = (urn: string): NonNullable<ReturnType<typeof found.get>> =>
    remember(found, urnKey(urn), () => ({ urn }));
  for (const { dataset } of upstreams ?? []) entryOf(dataset);
  for (const urn of (fineGrainedLineages ?? []).flatMap(({ upstreams }) => upstreams ?? [])) {
    const field = fieldOf(urn);
    const [column] = field ? fieldNames(field.path) : [];
    const entry = entryOf(field?.dataset ?? urn);
    if (column) (entry.columns ??= []).push(column);
    else entry.isWhole = true;
  }
  return Array.from(found.values(), ({ urn, columns, isWhole }) => ({ urn, columns: isWhole ? undefined : columns }));
}

/** Where a dataset stands that only a view's lineage names. On the view's platform, it is taken to be in its instance. */
function unlistedPath({ options }: DataHubContext, text: string, view: Placement): ObjectPath | undefined {
  const [urn, own] = [leafOf(text), leafOf(view.entity.urn)];
  const known = options.known?.locate(urnKey(text));
  const isBeside = urn?.platform === own?.platform && urn?.env === own?.env;
  if (!urn || (known && !(isBeside && options.catalog !== undefined && known.catalog !== options.catalog)))
    return known;
  if (!isBeside) return leafName(urn);
  return { ...leafName(urn, undefined, platformOf(view.entity).instance), catalog: view.path.catalog };
}

/**
 * DataHub gives a view that dbt builds only its dbt model as an upstream, and that model has the real ones. A dbt
 * source or an ephemeral model stands between in the same way.
 */
function dbtNodesBehind({ entities }: DataHubContext, reader: DataHubEntity, view: DataHubEntity): DataHubEntity[] {
  const isDbt = (urn: string): boolean => leafOf(urn)?.platform === 'dbt';
  if (isDbt(view.urn)) return [];
  return upstreamsOf(reader).flatMap(({ urn }) => (isDbt(urn) && entities.get(urnKey(urn))) || []);
}

export function viewOf(context: PlacedContext, placement: Placement): SourceView | undefined {
  const { entity } = placement;
  const { upstreamLineage: lineage, viewProperties } = entity.aspects;
  const removed = entity.removals.filter(({ list }) => list === 'upstreams');
  const logic = viewProperties?.viewLogic;
  if (!lineage && !logic && removed.length === 0) return undefined;
  const pathsOf = (urn: string): readonly ObjectPath[] =>
    context.paths.get(urnKey(urn)) ?? [unlistedPath(context, urn, placement) ?? []].flat();
  const readers = [...reachable([entity], (reader) => dbtNodesBehind(context, reader, entity)).keys()];
  const reads = readers
    .flatMap(upstreamsOf)
    .flatMap(({ urn, columns }) => pathsOf(urn).map((path) => ({ path, columns })));
  return {
    reads: lineage && reads,
    isPartial: !lineage?.isWhole,
    removed: removed.flatMap(({ urn }) => pathsOf(urn)),
    definitionHash: logic ? `datahub:${hash('sha256', logic).slice(0, 32)}` : undefined,
  };
}
