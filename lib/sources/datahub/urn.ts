import { normalize } from '../../model/names';
import type { CollectionType, LeafType, NodeType } from '../../model/vocabulary';
import type { ObjectPath } from '../inventory';

/** `urn:li:TYPE:ID`, or `urn:li:TYPE:(PART,PART…)`. */
export interface Urn {
  readonly type: string;
  /** All that follows the type, percent-decoded. */
  readonly id: string;
  /** The parts of a tuple as written, since one may be an urn itself. None for a plain id. */
  readonly parts: readonly string[];
}

/** One spelling for all the ways in which an urn, or a part of one, can be escaped. The `%` of `100%` is no escape. */
export function urnKey(text: string): string {
  const plain = text.replace(/(?:%[0-9a-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
  return normalize(plain);
}

/** Splits at each `separator` that stands outside the `brackets`. */
function splitOutside(text: string, separator: string, [open, close]: string): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (char === open) depth++;
    else if (char === close && depth > 0) depth--;
    else if (char === separator && depth === 0) {
      parts.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, text.slice(start)];
}

export function parseUrn(text: string): Urn | undefined {
  const [, type, rest] = /^urn:li:(\w+):(.+)$/s.exec(text) ?? [];
  if (type === undefined || rest === undefined) return undefined;
  const isTuple = rest.startsWith('(') && rest.endsWith(')');
  return { type, id: urnKey(rest), parts: isTuple ? splitOutside(rest.slice(1, -1), ',', '()') : [] };
}

/** The id of an urn of this type. */
export function idOf(type: string, text: string): string | undefined {
  const urn = parseUrn(text);
  return urn?.type === type ? urn.id : undefined;
}

/** What the urn of a dataset or an ML model says. */
export interface LeafUrn {
  readonly isModel: boolean;
  readonly platform: string;
  readonly name: string;
  readonly env: string;
}

export function leafOf(text: string): LeafUrn | undefined {
  const urn = parseUrn(text);
  if ((urn?.type !== 'dataset' && urn?.type !== 'mlModel') || urn.parts.length < 3) return undefined;
  const platform = idOf('dataPlatform', urn.parts[0] ?? '');
  const [name, env] = [urnKey(urn.parts.slice(1, -1).join(',')), urn.parts.at(-1)?.trim()];
  return platform && name && env ? { isModel: urn.type === 'mlModel', platform, name, env } : undefined;
}

/** Parses `urn:li:dataPlatformInstance:(PLATFORM,INSTANCE)`. */
export function instanceOf(text: string): { platform: string; instance: string } | undefined {
  const urn = parseUrn(text);
  if (urn?.type !== 'dataPlatformInstance') return undefined;
  const [platform, instance] = [idOf('dataPlatform', urn.parts[0] ?? ''), urnKey(urn.parts.slice(1).join(','))];
  return platform && instance ? { platform, instance } : undefined;
}

export const instanceKey = (platform: string, instance: string): string =>
  `urn:li:dataPlatformInstance:(urn:li:dataPlatform:${platform},${instance})`;

/** Parses `urn:li:schemaField:(DATASET,PATH)`. The dataset is an urn. */
export function fieldOf(text: string): { dataset: string; path: string } | undefined {
  const urn = parseUrn(text);
  const [dataset, ...path] = urn?.type === 'schemaField' ? urn.parts : [];
  return dataset && path.length > 0 ? { dataset, path: urnKey(path.join(',')) } : undefined;
}

const FILE_PLATFORMS: ReadonlySet<string> = new Set(['s3', 'gcs', 'abs', 'hdfs', 'file']);

export function leafType({ isModel, platform }: LeafUrn, subTypes: readonly string[] = []): LeafType {
  if (isModel) return 'MODEL';
  if (subTypes.some((subType) => /\bview|View|VIEW/.test(subType))) return 'VIEW';
  if (platform === 'kafka' || subTypes.some((subType) => /^topic$/i.test(subType))) return 'TOPIC';
  return FILE_PLATFORMS.has(platform) ? 'FILESET' : 'TABLE';
}

/** The instance and the environment are part of it, so that `hive` and `hive_dev` never collide. */
export function catalogName(platform: string, instance?: string, env = 'PROD'): string {
  const suffix = env.toUpperCase() === 'PROD' ? undefined : env.toLowerCase();
  return [platform, instance, suffix].filter(Boolean).join('_');
}

/** The schema of a leaf that has none. */
export const DEFAULT_SCHEMA = 'default';

/** Where a leaf stands by its urn alone. Its containers, if they are known, give the schemas instead. */
export function leafName(urn: LeafUrn, type: NodeType = leafType(urn), instance?: string): Required<ObjectPath> {
  // Sources that write urns in lower case do so with the instance too.
  const hasInstance = instance && urn.name.slice(0, instance.length + 1).toLowerCase() === `${instance.toLowerCase()}.`;
  const name = hasInstance ? urn.name.slice(instance.length + 1) : urn.name;
  const isWhole = type === 'TOPIC' || type === 'MODEL';
  const parts = isWhole ? [name] : name.split(type === 'FILESET' ? '/' : '.').filter(Boolean);
  return {
    catalog: catalogName(urn.platform, instance, urn.env),
    schemas: parts.length > 1 ? parts.slice(0, -1) : [DEFAULT_SCHEMA],
    leaf: parts.at(-1) ?? name,
  };
}

/** The names in a field path of either version, outermost first. The first is the column's. */
export function fieldNames(path: string): string[] {
  if (!path.startsWith('[version=')) return normalize(path).split('.');
  return splitOutside(normalize(path), '.', '[]').filter((part) => !/^\[.*\]$/s.test(part));
}

/** A tag's id as a bundle spells an assignment: `priority:high` is `priority=high`. */
export function tagText(id: string): string {
  return id
    .replace(/^dbt:/, '')
    .replace(/[:=]/, '=')
    .replace(/^([^=]*)=$/, '$1');
}

export function actorOf(text: string): { kind: 'user' | 'group'; name: string } | undefined {
  const urn = parseUrn(text);
  if (urn?.type === 'corpuser') return { kind: 'user', name: urn.id };
  return urn?.type === 'corpGroup' ? { kind: 'group', name: urn.id } : undefined;
}

/** `typeUrn` wins, as `type` is then only `CUSTOM` or an echo of it. */
export function ownerType(type?: string, typeUrn?: string): string | undefined {
  if (!typeUrn) return type || undefined;
  const id = idOf('ownershipType', typeUrn) ?? typeUrn;
  return id.startsWith('__system__') ? id.slice('__system__'.length).toUpperCase() : id;
}

const COLLECTIONS: ReadonlyMap<string, CollectionType> = new Map([
  ['domain', 'DOMAIN'],
  ['dataProduct', 'DATA_PRODUCT'],
  ['glossaryTerm', 'GLOSSARY_TERM'],
  ['glossaryNode', 'GLOSSARY_TERM'],
]);

export function collectionOf(text: string): { name: string; type: CollectionType } | undefined {
  const urn = parseUrn(text);
  const type = urn && COLLECTIONS.get(urn.type);
  return urn && type && { name: urn.id, type };
}
