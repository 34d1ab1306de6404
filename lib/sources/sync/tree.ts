/** The objects that an import names, each matched to the one that exists. */
import type { ObjectDef } from '../../model/definitions';
import { compound, name as validName, text } from '../../model/definitions/fields';
import { LIMITS } from '../../model/limits';
import { remember } from '../../model/maps';
import { columnName, formatName, lineage, lineageOf, normalize, quotePart, shortName } from '../../model/names';
import { ITSELF } from '../../model/origins';
import type { DataObject } from '../../model/state';
import { findObject } from '../../model/tree';
import { listed, quote } from '../../model/values';
import { hasColumns, isLeafType, type NodeType } from '../../model/vocabulary';
import type { Inventory, ObjectPath, SourceColumn, SourceObject } from '../inventory';
import { foldCase } from '../../model/spellings';
import { linkTo } from './entities';
import { PARENT, unlistedMark } from './marks';
import type { SyncContext } from './context';
import { Spellings, caseVariantsAmong } from './spellings';
import { DesiredState, type DesiredView } from './desired-state';

export interface NamedColumn {
  dataType?: string;
  /** Its type comes from a source that lists objects, and replaces the one that is there. */
  overridesType?: boolean;
  /** A source that says what exists has it, and not only a sheet. */
  isListed?: boolean;
  /** A source's list of all the columns has it. */
  isSeen?: boolean;
  /** The name that a case-sensitive database has for it, if ours differs. */
  spelling?: string;
  engineId?: string;
}

export interface SourceNode {
  readonly fullName: string;
  readonly existing?: DataObject;
  /** For a new leaf, the type is absent until a source gives one. */
  type?: NodeType;
  platform?: string;
  readonly desired: DesiredState;
  /** In the order of the first source that lists them. */
  readonly columns: Map<string, NamedColumn>;
  /** A source that says what exists has the object, and not only a sheet. */
  isListed?: boolean;
  /** The database itself has it. */
  isExact?: boolean;
  /** The last part of the name that a case-sensitive database has for it, if ours differs. */
  spelling?: string;
  engineId?: string;
  isParent?: boolean;
  /** A source that lists objects says that it is a view, whatever `type` is. */
  isView?: boolean;
  views?: DesiredView[];
  hasAllColumns?: boolean;
  /** A source lists the object but only some of its columns, so a column that it leaves out has not gone. */
  hasSomeColumns?: boolean;
}

/** Our name for an object, and the object if it exists. */
type Spelled = Pick<SourceNode, 'fullName' | 'existing'>;

/** Whether the sources have this column. Beside a list of all the columns, it is not enough to be documented. */
export const hasColumn = ({ columns, hasAllColumns }: SourceNode, name: string): boolean =>
  hasAllColumns ? columns.get(name)?.isSeen === true : columns.has(name);

/** Whether no source that lists the object now is among these, which gave it before. A sheet or a person may have named it first. */
export const isNewTo = ({ desired }: SourceNode, sourceNames: readonly string[]): boolean =>
  !desired.list.some(({ item, source, isPassing }) => item === ITSELF && !isPassing && sourceNames.includes(source));

const NO_VARIANTS: ReadonlySet<string> = new Set();

const otherCase = (ours: string, theirs = ours): string | undefined =>
  ours !== normalize(theirs) && foldCase(ours) === foldCase(theirs) ? normalize(theirs) : undefined;

export class Tree {
  /** Parents first. */
  readonly nodes = new Map<string, SourceNode>();
  /** The partitions that an earlier import brought in, each with the table that it is a part of. */
  readonly partitions: { readonly part: DataObject; readonly whole: DataObject }[] = [];
  private readonly byEngineId = new Map<string, SourceNode>();
  /** Full names at and below which nothing is taken back. */
  private readonly unread = new Set<string>();
  private readonly levels = new Map<string, Spellings>();

  constructor(private readonly run: SyncContext) {}

  *read(inventory: Inventory, source: string): Generator<void> {
    const paths = inventory.isExact ? Array.from(inventory.objects.values(), ({ path }) => lineage(path)) : [];
    const caseVariants = caseVariantsAmong(paths.flat());
    const named = new Set<SourceNode>();
    const nodes = new Map<string, SourceNode>();
    for (const [theirs, object] of inventory.objects) {
      const chain = this.nodesFor(object, caseVariants);
      for (const { desired } of chain.filter((each) => !named.has(each)))
        desired.add(ITSELF, source, object.place, !inventory.listsObjects);
      for (const each of chain) {
        named.add(each);
        each.isListed ||= inventory.listsObjects;
        each.isExact ||= inventory.isExact;
      }
      // The catalog's name is ours to choose.
      const parts = inventory.isCaseSensitive ? [...object.path.schemas, object.path.leaf] : [];
      for (const [depth, part] of parts.entries()) {
        const each = chain[depth + 1];
        if (each?.existing) each.spelling ??= otherCase(shortName(each.fullName), part);
      }
      const node = chain.at(-1);
      if (node && inventory.located.size > 0) nodes.set(theirs, node);
      if (node) this.fill(node, object, inventory, source);
      yield;
    }
    for (const [id, path] of inventory.located) {
      const ref = compound.safeParse(id).data;
      if (ref) nodes.get(formatName(path))?.desired.add({ list: 'ids', ref }, source, id);
    }
    for (const path of inventory.unread)
      this.unread.add(this.spell(path, source)?.at(-1)?.fullName ?? formatName(path));
    for (const paths of inventory.partitions) {
      const [part, whole] = [paths.part, paths.whole].map(
        (path) => findObject(this.run.state, formatName(path))?.object,
      );
      if (part && whole) this.partitions.push({ part, whole });
    }
  }

  /** The object that a path names, which the import need not have. */
  find(path: ObjectPath, place: string): Spelled | undefined {
    return this.nodes.get(normalize(formatName(path))) ?? this.spell(path, place)?.at(-1);
  }

  exists(fullName: string): boolean {
    return findObject(this.run.state, fullName) !== undefined;
  }

  /** Whether the source has an object with this one's id in the same catalog. */
  hasEngineId({ engineId, fullName }: DataObject): boolean {
    const node = engineId === undefined ? undefined : this.byEngineId.get(engineId);
    return node !== undefined && lineageOf(node.fullName)[0] === lineageOf(fullName)[0];
  }

  /** A new schema of the import's, with no more than its origins, so that a leaf can be moved into it. */
  bareSchema(fullName: string): ObjectDef {
    const sourceNames = this.nodes.get(fullName)?.desired.list.filter(({ item }) => item === ITSELF) ?? [];
    return { type: 'SCHEMA', fullName, origins: sourceNames.map(({ source }) => ({ source, itself: true })) };
  }

  /** The full names of the views whose sources the database itself has listed. */
  exactViews(): Set<string> {
    const isExact = ({ views }: SourceNode): boolean => views?.some((view) => view.isExact && view.isWhole) ?? false;
    return new Set([...this.nodes.values()].filter(isExact).map(({ fullName }) => fullName));
  }

  isUnread(fullName: string): boolean {
    return this.unread.size > 0 && lineageOf(fullName).some((name) => this.unread.has(name));
  }

  /** Our names for the objects on a path, with those that exist. It is undefined if a part is skipped. */
  spell(path: ObjectPath, place: string, caseVariants = NO_VARIANTS): Spelled[] | undefined {
    const { state, report } = this.run;
    if (path.schemas.length > LIMITS.schemaDepth)
      return report.skip(
        place,
        `${quote(formatName(path))} is left out: it nests more than ${LIMITS.schemaDepth} schemas.`,
      );
    const parts = [path.catalog, ...path.schemas, ...(path.leaf === undefined ? [] : [path.leaf])];
    const theirs = caseVariants.size > 0 ? lineage(path) : [];
    const chain: Spelled[] = [];
    for (const [depth, given] of parts.entries()) {
      const above = chain.at(-1);
      const prefix = above ? above.fullName + (depth > 1 && depth <= path.schemas.length ? ':' : '.') : '';
      const siblings = above ? above.existing?.children : state.catalogs;
      const level = this.levelAt(prefix, siblings);
      const valid = report.checked(validName, given, 'object', place);
      const part = valid && level.resolve(valid, place, caseVariants.has(theirs[depth] ?? ''));
      if (!part) {
        for (const like of level.like(given)) this.unread.add(prefix + quotePart(like));
        return undefined;
      }
      const fullName = prefix + quotePart(part);
      chain.push({ fullName, existing: siblings?.get(fullName) });
    }
    return chain;
  }

  /** A schema's leaves and its inner schemas have different prefixes, and so are never taken for one another. */
  private levelAt(prefix: string, siblings: DataObject['children'] | undefined): Spellings {
    return remember(this.levels, prefix, () => {
      const names = [...(siblings?.keys() ?? [])].filter((name) => name.startsWith(prefix)).map(shortName);
      return new Spellings(this.run.report, (part) => `object ${quote(prefix + quotePart(part))}`, names);
    });
  }

  private nodesFor({ path, place }: SourceObject, caseVariants: ReadonlySet<string>): SourceNode[] {
    return (this.spell(path, place, caseVariants) ?? []).map(({ fullName, existing }, depth) => {
      const type = existing?.type ?? (depth === 0 ? 'CATALOG' : depth <= path.schemas.length ? 'SCHEMA' : undefined);
      return remember(this.nodes, fullName, () => ({
        fullName,
        existing,
        type,
        desired: new DesiredState(),
        columns: new Map(),
      }));
    });
  }

  private fill(node: SourceNode, object: SourceObject, inventory: Inventory, source: string): void {
    const { names, tagging, report } = this.run;
    const { desired } = node;
    const { type, platform, place } = object;
    if (object.engineId !== undefined) this.byEngineId.set((node.engineId = object.engineId), node);
    node.isView ||= type === 'VIEW' && inventory.listsObjects && hasColumns(node.type ?? type);
    const becomesView = node.isView && type === 'VIEW' && Boolean(object.view?.reads?.length);
    if (type && isLeafType(type) && (node.type ??= type) !== type && !becomesView) {
      const advice = 'To change its type, drop it and import again.';
      report.warn(place, `${quote(node.fullName)} stays a ${node.type}, though the source has a ${type}. ${advice}`);
    }
    if (platform) node.platform ??= report.checked(text, platform, 'platform', place);
    if (object.isParent) {
      node.isParent = true;
      desired.add(PARENT, source, place);
    }
    desired.describe(report, object, source);
    for (const tag of object.tags) tagging.wanted(desired, tag, source);
    for (const owner of object.owners) desired.add(names.owner(owner), source, owner.place);
    for (const outer of object.in) desired.add(linkTo('in', names.collection(outer, inventory)), source, outer.place);

    if (object.hasAllColumns) node.hasAllColumns = true;
    else if (inventory.listsObjects) node.hasSomeColumns = true;
    if (object.columns.size === 0) return;
    if (hasColumns((node.type ??= 'TABLE'))) return this.fillColumns(node, object, inventory, source);
    for (const column of object.columns.values())
      report.skip(
        column.place,
        `The column ${quote(column.name)} is left out: ${quote(node.fullName)} is a ${node.type}, which has none.`,
      );
  }

  private fillColumns(node: SourceNode, object: SourceObject, inventory: Inventory, source: string): void {
    const { columns, hasAllColumns } = object;
    const { tagging, report } = this.run;
    const label = (name: string): string => `column ${quote(columnName(node.fullName, name))}`;
    const known = [...(node.existing?.columns.map(({ name }) => name) ?? []), ...node.columns.keys()];
    const spellings = new Spellings(report, label, known);
    const caseVariants = inventory.isExact ? caseVariantsAmong(columns.keys()) : NO_VARIANTS;
    const fillColumn = (name: string, column: SourceColumn): void => {
      const named = remember(node.columns, name, (): NamedColumn => ({}));
      named.isListed ||= inventory.listsObjects;
      named.engineId ??= column.engineId;
      if (inventory.isCaseSensitive) named.spelling ??= otherCase(name, column.name);
      if (hasAllColumns && column.isOnlyDocumented) node.desired.add(unlistedMark(name), source, column.place);
      else if (hasAllColumns) named.isSeen = true;
      if (column.dataType?.trim() && named.dataType === undefined) {
        named.dataType = report.checked(text, column.dataType, 'data type', column.place);
        named.overridesType = inventory.listsObjects;
      }
      node.desired.add({ list: 'columns', ref: name }, source, column.place, !inventory.listsObjects);
      node.desired.describe(report, column, source, name);
      for (const tag of column.tags) tagging.wanted(node.desired, tag, source, name);
    };
    for (const column of columns.values()) {
      const { place } = column;
      const valid = report.checked(validName, column.name, 'column', place);
      const names = valid ? spellings.candidates(valid, place, caseVariants.has(valid)) : [];
      // A tag on a column opens nothing, so to give it to all of them is the reading with less access.
      if (names.length > 1)
        report.matched(
          place,
          `The ${label(column.name)} is taken for each of ${listed(names.map(quote))}, which differ only in letter case.`,
        );
      for (const name of names) fillColumn(name, column);
    }
  }
}
