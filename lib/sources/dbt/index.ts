import type { Task } from '../../engine';
import { name as validName } from '../../model/definitions/fields';
import { faultIn } from '../../model/faults';
import { groupBy } from '../../model/maps';
import { formatName } from '../../model/names';
import { counted, quote } from '../../model/values';
import type { LeafType } from '../../model/vocabulary';
import { DEFAULT_SCHEMA } from '../datahub/urn';
import { Inventory, type JsonDocument, type ObjectPath, type ReadOptions, type SourceObject } from '../inventory';
import { foldCase } from '../../model/spellings';
import { NoteCounter } from '../note-counter';
import { projectsOf, type Project } from './artifacts';
import { addDocumentedColumns, addListedColumns } from './columns';
import { metaOf, scalarOf, tagsOf } from './labels';
import { viewOf } from './lineage';
import { read, type DbtContext } from './context';
import { Group, Kind, Node, DbtRelation } from './shapes';

export { isDbt } from './artifacts';

const RELATIONS: ReadonlySet<string> = new Set(['model', 'seed', 'snapshot', 'source']);
const UNMAPPED = ['exposures', 'metrics', 'semantic_models', 'saved_queries', 'functions', 'disabled'] as const;

const NO_ADAPTER = 'This manifest has no "metadata.adapter_type" to name the catalog after. Name the catalog yourself.';

const typeOf = (kind?: string | null): LeafType | undefined =>
  kind ? (/view/i.test(kind) ? 'VIEW' : 'TABLE') : undefined;

type Name = string | null | undefined;

function pathOf({ catalog }: DbtContext, database: Name, schema: Name, leaf: string): ObjectPath {
  const schemas = [database, schema].filter((part): part is string => Boolean(part));
  return { catalog, schemas: schemas.length > 0 ? schemas : [DEFAULT_SCHEMA], leaf };
}

/** The entries that are relations in the warehouse, and the models that are not, by id. */
function* relationsOf(context: DbtContext): Task<Record<'nodes' | 'ephemeral', Map<string, Node>>> {
  const { project, inventory, noteCounter } = context;
  const [nodes, ephemeral] = [new Map<string, Node>(), new Map<string, Node>()];
  for (const [id, value] of project.entries) {
    yield;
    const place = `${project.file}, ${id}`;
    const kind = read(context, Kind, value, place)?.resource_type;
    if (kind === undefined) continue;
    if (!RELATIONS.has(kind)) {
      noteCounter.skip(place, `A node of type ${quote(kind)} is no table or view.`);
      continue;
    }
    const node = read(context, Node, value, place);
    if (node?.config?.materialized === 'ephemeral') {
      inventory.skip(place, `${quote(node.name)} is ephemeral, so it is not in the warehouse.`);
      ephemeral.set(id, node);
    } else if (node?.config?.enabled === false) inventory.skip(place, `${quote(node.name)} is disabled.`);
    else if (node) nodes.set(id, node);
  }
  return { nodes, ephemeral };
}

/** The objects that the catalog has, by id. */
function* addCatalog(context: DbtContext, nodes: ReadonlyMap<string, Node>): Task<Map<string, SourceObject>> {
  const { project, inventory, noteCounter } = context;
  const objects = new Map<string, SourceObject>();
  if (!project.catalog) {
    const reason = 'A manifest lists only the documented columns. Give catalog.json with it for all of them.';
    inventory.warn(project.file, reason);
    return objects;
  }
  const { file, relations, errors } = project.catalog;
  for (const error of errors) inventory.warn(file, `dbt could not make the whole catalog: ${quote(error)}.`);
  for (const [id, value] of relations) {
    yield;
    const place = `${file}, ${id}`;
    if (!nodes.has(id)) {
      noteCounter.skip(place, 'The manifest has no table or view with this id.');
      continue;
    }
    const relation = read(context, DbtRelation, value, place);
    if (!relation) continue;
    const { database, schema, name, type, comment } = relation.metadata;
    const object = inventory.object(pathOf(context, database, schema, name), place);
    object.type = typeOf(type);
    object.comment ||= comment || undefined;
    addListedColumns(context, object, relation.columns, place);
    objects.set(id, object);
  }
  return objects;
}

function describe(context: DbtContext, object: SourceObject, node: Node, place: string): void {
  const { inventory, noteCounter } = context;
  object.type ??= typeOf(node.config?.materialized);
  object.comment = node.description || object.comment;
  const meta = metaOf(node);
  const owner = meta.has('owner') ? scalarOf('owner', meta.get('owner'), place, noteCounter) : undefined;
  if (owner !== undefined) object.owners.push({ kind: 'user', name: owner, type: 'DATAOWNER', place });
  meta.delete('owner');
  for (const tag of tagsOf(noteCounter, node, meta, place)) object.tags.push(tag);
  const group = node.config?.group || node.group;
  if (group) object.in.push({ name: inventory.collection(group, 'DOMAIN', place).name, place });
  addDocumentedColumns(context, object, node.columns ?? {}, place);
}

function* addNodes(context: DbtContext): Task<void> {
  const { project, inventory, noteCounter } = context;
  const { nodes, ephemeral } = yield* relationsOf(context);
  const listed = yield* addCatalog(context, nodes);
  // A source often names a model's relation, and the catalog may have only one of the two ids.
  const byFoldedName = groupBy(inventory.objects.values(), ({ path }) => foldCase(formatName(path)));

  const objects = new Map<string, SourceObject>();
  for (const [id, node] of nodes) {
    yield;
    const place = `${project.file}, ${id}`;
    const path = pathOf(context, node.database, node.schema, node.identifier || node.alias || node.name);
    const alike = byFoldedName.get(foldCase(formatName(path)));
    const known = listed.get(id) ?? (alike?.length === 1 ? alike[0] : undefined);
    if (known && formatName(known.path) !== formatName(path))
      noteCounter.matched(place, 'This table or view takes the name that it has in the warehouse.');
    if (!known && project.catalog)
      noteCounter.warn(
        place,
        'The catalog does not have this table or view, so only its documented columns are known.',
      );
    const object = known ?? inventory.object(path, place);
    objects.set(id, object);
    describe(context, object, node, place);
  }
  for (const [id, node] of nodes) {
    yield;
    const object = objects.get(id);
    if (object?.type === 'VIEW' && node.resource_type === 'model')
      object.view ??= viewOf(context, node, `${project.file}, ${id}`, { objects, ephemeral });
  }
}

function addGroups(context: DbtContext): void {
  const { project, inventory } = context;
  for (const [id, value] of Object.entries(project.manifest.groups ?? {})) {
    const place = `${project.file}, ${id}`;
    const group = read(context, Group, value, place);
    if (!group) continue;
    const domain = inventory.collection(group.name, 'DOMAIN', place);
    domain.comment = group.description || undefined;
    const emails = [group.owner?.email ?? []].flat().filter(Boolean);
    for (const name of emails.length > 0 ? emails : [group.owner?.name])
      if (name) domain.owners.push({ kind: 'user', name, type: 'TECHNICAL_OWNER', place });
  }
}

function* readProject(project: Project, options: ReadOptions): Task<Inventory> {
  const { file, name, manifest } = project;
  const platform = manifest.metadata?.adapter_type || undefined;
  const catalog = options.catalog ?? platform;
  if (catalog === undefined) throw faultIn(file, NO_ADAPTER);
  const { data: source = '', error } = validName.safeParse(name === undefined ? 'dbt' : `dbt:${name}`);
  if (error) throw faultIn(file, `The project's name cannot name a source: ${error.issues[0]?.message}`);
  const inventory = new Inventory('dbt', source);
  const context = { project, inventory, catalog, noteCounter: new NoteCounter() };
  addGroups(context);
  yield* addNodes(context);
  if (inventory.objects.size > 0) inventory.object({ catalog, schemas: [] }, file).platform = platform;
  for (const key of UNMAPPED) {
    const count = Object.keys(manifest[key] ?? {}).length;
    if (count > 0)
      inventory.skip(file, `${quote(key)} has ${counted(count, 'entry', 'entries')}, with no table or view.`);
  }
  context.noteCounter.addTo(inventory);
  return inventory;
}

/** An inventory for each manifest among the documents, since each project is a source of its own. */
export function* readDbt(documents: readonly JsonDocument[], options: ReadOptions = {}): Task<Inventory[]> {
  const inventories: Inventory[] = [];
  for (const project of projectsOf(documents)) inventories.push(yield* readProject(project, options));
  return inventories;
}
