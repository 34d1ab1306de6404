/** A full name taken apart. Parts are as typed, without backticks. */
export interface NameParts {
  readonly catalog: string;
  /** Outermost first. */
  readonly schemas: readonly string[];
  readonly leaf?: string;
  readonly column?: string;
}

/** Names and tag values are compared in Unicode NFC. Text below the combining marks is in it already. */
export const normalize = (text: string): string => (/[^\0-\u02ff]/.test(text) ? text.normalize('NFC') : text);

/** A text as searches compare it: in lower case and without accents. Most names are plain ASCII, and are spared the slower steps. */
export const folded = (text: string): string =>
  (/[^ -~]/.test(text) ? text.normalize('NFKD').replace(/[\u0300-\u036f]/g, '') : text).toLowerCase();

export const searchWords = (q: string): string[] => folded(q).split(/\s+/).filter(Boolean);

/** Tells whether a text holds every word of a search, in any letter case and with or without accents. */
export function matcher(q: string): (text: string) => boolean {
  const words = searchWords(q);
  return (text) => {
    const plain = folded(text);
    return words.every((word) => plain.includes(word));
  };
}

export const quotePart = (part: string): string => (/[.:`]/.test(part) ? `\`${part.replaceAll('`', '``')}\`` : part);

const PART = /`((?:[^`]|``)+)`|[^.:`]+/y;
const PLAIN_LEAF = /^([^.:`]+)\.([^.:`]+)\.([^.:`]+)$/;

/** The parts of a full name, or a sentence that says why it is not one. */
export function parseName(fullName: string): NameParts | string {
  const text = normalize(fullName);
  // This fast path takes nearly every name of a large bundle.
  const plain = PLAIN_LEAF.exec(text);
  if (plain) return { catalog: plain[1] ?? '', schemas: [plain[2] ?? ''], leaf: plain[3], column: undefined };
  const levels: string[][] = [[]];
  for (let at = 0; ; at++) {
    PART.lastIndex = at;
    const found = PART.exec(text);
    if (!found) return text[at] === '`' ? 'a backtick is not closed' : 'a part of it is empty';
    levels.at(-1)?.push(found[1]?.replaceAll('``', '`') ?? found[0]);
    at = PART.lastIndex;
    if (at === text.length) break;
    if (text[at] === '.') levels.push([]);
    else if (text[at] !== ':') return 'a part that holds a backtick must stand in backticks, the inner one doubled';
    else if (levels.length !== 2) return '":" only joins nested schemas; put a part that holds one in backticks';
  }
  if (levels.length > 4) return 'it has more parts than catalog.schema.table.column';
  return { catalog: levels[0]?.[0] ?? '', schemas: levels[1] ?? [], leaf: levels[2]?.[0], column: levels[3]?.[0] };
}

/** The canonical full names from the catalog down to the object itself, a column included. */
export function lineage({ catalog, schemas, leaf, column }: NameParts): string[] {
  let name = quotePart(catalog);
  const names = [name];
  schemas.forEach((schema, depth) => names.push((name += (depth === 0 ? '.' : ':') + quotePart(schema))));
  for (const part of [leaf, column]) if (part !== undefined) names.push((name += `.${quotePart(part)}`));
  return names;
}

/** The full names of the objects on a name's chain, without a column. Empty for an invalid name. */
export function lineageOf(fullName: string): string[] {
  const parts = parseName(fullName);
  return typeof parts === 'string' ? [] : lineage({ ...parts, column: undefined });
}

/** The canonical form: NFC, with backticks only where they are needed. */
export const formatName = (parts: NameParts): string => lineage(parts).at(-1) ?? '';

export const columnName = (leaf: string, column: string): string => `${leaf}.${quotePart(column)}`;

/** An object's own name, without its ancestors'. */
export function shortName(fullName: string): string {
  const parts = parseName(fullName);
  if (typeof parts === 'string') return fullName;
  return parts.column ?? parts.leaf ?? parts.schemas.at(-1) ?? parts.catalog;
}

/** Whether `name` is `ancestor` or lies below it. Both are canonical; whole parts are compared. */
export function isWithin(name: string, ancestor: string): boolean {
  const next = name[ancestor.length];
  return name.startsWith(ancestor) && (next === undefined || next === '.' || next === ':');
}

/** Code-unit order: the same on every machine, whatever its locale. */
export const byText = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** `wanted`, or else the first of `wanted_2`, `wanted_3`… that is not taken. */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let suffix = 2; isTaken(name); suffix++) name = `${wanted}_${suffix}`;
  return name;
}
