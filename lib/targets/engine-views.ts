/** A view can be made or replaced in an engine at any time. What it really reads counts, whether or not it was imported. */
import { apply } from '../changes';
import { MutableTree } from '../changes/workspace/tree';
import type { Change } from '../model/change';
import type { EngineRelation, EngineSource, EngineView, Survey } from '../model/engine-views';
import { remember } from '../model/maps';
import { byText, formatName, type NameParts, parseName, shortName } from '../model/names';
import { byAnyCase, foldCase, spellingsAmong } from '../model/spellings';
import { NO_CHILDREN, type DataObject, type State, type ViewSource } from '../model/state';
import type { TargetMapping } from '../model/targets';
import { findObject, walk } from '../model/tree';
import { compact, distinct, isEqual } from '../model/values';
import { isRedefined, mergedSources } from '../model/view-sources';
import { hasColumns } from '../model/vocabulary';
import { schemaNamer } from './schemas';

const keyOf = ({ schema, name }: EngineRelation): string => `${schema}\0${name}`;

/** One of our objects under the engine's names. The `name` of a schema is empty. */
interface Placed extends EngineRelation {
  readonly object: DataObject;
  readonly schemas: readonly string[];
}

type Finder = (name: string) => readonly Placed[];

/** The part of a catalog that a mapping covers, by the engine's ids and names. Trino ignores the case of those. */
class Covered {
  private readonly byKey: Finder;
  private readonly byEngineId: ReadonlyMap<string | undefined, DataObject>;
  /** The leaves that the engine lacks. */
  private readonly missing: Readonly<Record<'schema' | 'name', Finder>>;

  constructor(
    state: State,
    private readonly mapping: TargetMapping,
    relations?: readonly EngineRelation[],
  ) {
    const schemaOf = schemaNamer(mapping);
    const placed: Placed[] = [];
    for (const object of walk(state.catalogs.get(mapping.catalog)?.children ?? NO_CHILDREN)) {
      const { schemas, leaf: name = '' } = parseName(object.fullName) as NameParts;
      const schema = schemaOf(schemas);
      if (schema !== undefined && (!name || hasColumns(object.type))) placed.push({ object, schemas, schema, name });
    }
    this.byKey = byAnyCase(placed, keyOf);
    this.byEngineId = new Map(placed.map(({ object }) => [object.engineId, object]));
    const present = new Set(relations?.flatMap((one) => [foldCase(keyOf(one)), one.engineId ?? []].flat()));
    const isPresent = (one: Placed): boolean =>
      present.has(foldCase(keyOf(one))) || present.has(one.object.engineId ?? '');
    const gone = relations ? placed.filter((one) => one.name && !isPresent(one)) : [];
    this.missing = { schema: byAnyCase(gone, ({ schema }) => schema), name: byAnyCase(gone, ({ name }) => name) };
  }

  /** The leaves of this name, and the one that had this id when it was imported. */
  leavesFor(relation: EngineRelation): DataObject[] {
    const renamed = this.byEngineId.get(relation.engineId ?? '');
    return distinct([...this.byKey(keyOf(relation)).map(({ object }) => object), ...(renamed ? [renamed] : [])]);
  }

  /** The leaves that a table which the catalog lacks may be, renamed or moved. */
  formerSelvesOf({ schema, name }: EngineRelation): DataObject[] {
    return distinct([...this.missing.schema(schema), ...this.missing.name(name)]).map(({ object }) => object);
  }

  /** The full name that an import would give to a table that the catalog lacks. */
  nameFor({ schema, name }: EngineRelation): string {
    const { catalog, under } = this.mapping;
    const [known] = this.byKey(keyOf({ schema, name: '' }));
    const schemas = known?.schemas ?? (under === undefined ? [schema] : [under, schema]);
    return formatName({ catalog: shortName(catalog), schemas, leaf: name });
  }
}

/** A column that the catalog does not list may be a restricted one under a new name, so it stands for all of them. */
function sourceOn({ fullName, columns: listed, engineId }: DataObject, source: EngineSource): ViewSource {
  const spellingsOf = spellingsAmong(listed.map(({ name }) => name));
  const ids = engineId !== undefined && engineId === source.engineId ? source.columnIds : undefined;
  const byId = new Map(
    listed.flatMap((column) => (column.engineId === undefined ? [] : [[column.engineId, column.name]])),
  );
  const named = source.columns?.map((column, at) => [...spellingsOf(column), byId.get(ids?.[at] ?? '') ?? []].flat());
  return named?.every(({ length }) => length > 0) ? { object: fullName, columns: named.flat() } : { object: fullName };
}

export interface WithEngineViews {
  readonly state: State;
  /** Our full names of the views that read more than the catalog knows. */
  readonly unknown: string[];
  /** Tables that views read and the catalog lacks. The state holds each untagged, for what it inherits. Roll none out. */
  readonly unlisted: ReadonlySet<string>;
}

/**
 * The state in which each view also reads what it reads in the engine. One that reads more than the catalog knows, or
 * whose definition has changed, loses its `reviewed`, as it would at an import.
 */
export function withEngineViews(
  state: State,
  mapping: TargetMapping,
  { views = [], relations }: Partial<Survey>,
): WithEngineViews {
  const unlisted = new Set<string>();
  if (views.length === 0) return { state, unknown: [], unlisted };
  const own = new Covered(state, mapping, relations);
  const viewsByKey = new Map(views.map((view) => [keyOf(view), view]));
  const catalogsNamed = byAnyCase(state.catalogs.keys(), shortName);
  const others = new Map<string, Covered>();
  const coveredBy = ({ catalog }: EngineSource): readonly Covered[] =>
    catalog === undefined
      ? [own]
      : catalogsNamed(catalog).map((name) => remember(others, name, () => new Covered(state, { catalog: name })));

  /** A view that the catalog lacks is looked through, to what it reads in turn. */
  function* sourcesOf(view: EngineView): Generator<ViewSource> {
    const reached = new Set([view]);
    for (const { reads } of reached) {
      for (const source of reads) {
        for (const covered of coveredBy(source)) {
          const leaves = covered.leavesFor(source);
          for (const leaf of leaves) yield sourceOn(leaf, source);
          if (leaves.length > 0 || source.isChild) continue;
          const inner = covered === own ? viewsByKey.get(keyOf(source)) : undefined;
          if (inner) reached.add(inner);
          if (isSystemSchema(source.schema)) continue;
          for (const leaf of covered.formerSelvesOf(source)) yield sourceOn(leaf, source);
          const object = covered.nameFor(source);
          if (!findObject(state, object)) unlisted.add(object);
          yield { object, columns: source.columns };
        }
      }
    }
  }

  const edited = new Map<string, DataObject>();
  for (const found of views) {
    for (const listed of own.leavesFor(found)) {
      const view = edited.get(listed.fullName) ?? listed;
      const reads = mergedSources([...(view.reads ?? []), ...sourcesOf(found)]);
      if (
        !isEqual(reads, view.reads ?? []) ||
        (view.reviewed && isRedefined(view.definitionHash, found.definitionHash))
      )
        edited.set(view.fullName, compact({ ...view, reads, reviewed: undefined }));
    }
  }
  const forest = new MutableTree(state.catalogs);
  for (const view of edited.values()) forest.put(findObject(state, view.fullName)?.path.slice(0, -1) ?? [], view);
  const creations = Array.from(unlisted, (fullName): Change => ({
    op: 'object.create',
    value: { type: 'TABLE', fullName, columns: [{ name: 'any' }] },
  }));
  const overlaid = edited.size > 0 ? { ...state, catalogs: forest.catalogs } : state;
  return { state: apply(overlaid, creations), unknown: [...edited.keys()].sort(byText), unlisted };
}

const isSystemSchema = (schema: string): boolean => schema === 'pg_catalog' || schema === 'information_schema';
