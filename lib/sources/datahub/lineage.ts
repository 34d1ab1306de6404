/** What a view reads, from its `upstreamLineage`. */
import { createHash } from 'node:crypto';
import { append, reachable, remember } from '../../model/maps';
import type { ObjectPath, SourceView } from '../inventory';
import type { DataHubEntity } from './entities';
import { type DataHubLayout, unlistedPath } from './layout';
import type { DataHubContext } from './context';
import { fieldNames, fieldOf, leafOf, urnKey } from './urn';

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

export class Lineage {
  private readonly paths = new Map<string, ObjectPath[]>();

  constructor(
    private readonly context: DataHubContext,
    { placements }: DataHubLayout,
  ) {
    for (const { entity, path } of placements) append(this.paths, entity.key, path);
  }

  viewOf(entity: DataHubEntity, at: ObjectPath): SourceView | undefined {
    const { upstreamLineage: lineage, viewProperties } = entity.aspects;
    const removed = entity.removals.filter(({ list }) => list === 'upstreams');
    const logic = viewProperties?.viewLogic;
    if (!lineage && !logic && removed.length === 0) return undefined;
    const pathsOf = (urn: string): readonly ObjectPath[] => {
      const path = this.paths.has(urnKey(urn)) ? undefined : unlistedPath(this.context, urn, entity, at);
      return path ? [path] : (this.paths.get(urnKey(urn)) ?? []);
    };
    const readers = [...reachable([entity], (reader) => this.dbtNodesBehind(reader, entity)).keys()];
    const reads = readers
      .flatMap(upstreamsOf)
      .flatMap(({ urn, columns }) => pathsOf(urn).map((path) => ({ path, columns })));
    return {
      reads: lineage && reads,
      isPartial: !lineage?.isWhole,
      removed: removed.flatMap(({ urn }) => pathsOf(urn)),
      definitionHash: logic ? `datahub:${createHash('sha256').update(logic).digest('hex').slice(0, 32)}` : undefined,
    };
  }

  /**
   * DataHub gives a view that dbt builds only its dbt model as an upstream, and that model has the real ones. A dbt
   * source or an ephemeral model stands between in the same way.
   */
  private dbtNodesBehind(reader: DataHubEntity, view: DataHubEntity): DataHubEntity[] {
    const isDbt = (urn: string): boolean => leafOf(urn)?.platform === 'dbt';
    if (isDbt(view.urn)) return [];
    return upstreamsOf(reader).flatMap(({ urn }) => (isDbt(urn) && this.context.entities.get(urnKey(urn))) || []);
  }
}
