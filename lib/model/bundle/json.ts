import { type JSONVisitor, printParseErrorCode, visit } from 'jsonc-parser';
import type { Fault, Path } from '../faults';
import { LIMITS } from '../limits';
import { duplicateKey, tooDeep, unreadable, type ParsedFile, type SourcePosition } from './source';

/** Undefined if the text is not JSON. Only `JSON.parse` and two quick counts run unless something is wrong. */
export function readJson(text: string): ParsedFile | undefined {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  // JSON.parse keeps the last of two equal keys in silence, which leaves fewer keys than the text has.
  const faults = keysInValue(value, 0) === keysInText(text) ? [] : faultsIn(text);
  return { value, faults, locate: (paths) => locate(text, paths) };
}

function keysInValue(value: unknown, depth: number): number {
  if (typeof value !== 'object' || value === null) return 0;
  if (depth > LIMITS.fileDepth) throw tooDeep();
  let count = 0;
  if (Array.isArray(value)) for (const item of value) count += keysInValue(item, depth + 1);
  else for (const key in value) count += 1 + keysInValue(value[key as keyof object], depth + 1);
  return count;
}

const [SPACE, QUOTE, BACKSLASH] = [0x20, 0x22, 0x5c];

/** Counts the colons after an unescaped quote: every key, and any text that starts with a colon. */
function keysInText(text: string): number {
  let count = 0;
  for (let colon = text.indexOf(':'); colon >= 0; colon = text.indexOf(':', colon + 1)) {
    let at = colon - 1;
    while (text.charCodeAt(at) <= SPACE) at--;
    if (text.charCodeAt(at) !== QUOTE) continue;
    let isEscaped = false;
    while (text.charCodeAt(--at) === BACKSLASH) isEscaped = !isEscaped;
    if (!isEscaped) count++;
  }
  return count;
}

/** The keys that a text has twice. Throws at a syntax error, and before the parser, which recurses, goes too deep. */
function faultsIn(text: string): Fault[] {
  const faults: Fault[] = [];
  /** The keys so far of each mapping or list that is open. */
  const open: (Set<string> | undefined)[] = [];
  const begin = (): void => {
    if (open.push(undefined) > LIMITS.fileDepth + 1) throw tooDeep();
  };
  const end = (): void => void open.pop();
  const visitor: JSONVisitor = {
    onObjectBegin: begin,
    onArrayBegin: begin,
    onObjectEnd: end,
    onArrayEnd: end,
    onObjectProperty: (key, _offset, _length, line) => {
      const keys = (open[open.length - 1] ??= new Set());
      if (keys.has(key)) faults.push(duplicateKey(key, line + 1));
      keys.add(key);
    },
    onError: (code, offset, length, line, column) => {
      const isStrayComma = /[\]}]/.test(text.charAt(offset)) && text.slice(0, offset).trimEnd().endsWith(',');
      const what = isStrayComma ? 'a comma before the bracket' : printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
      const hint = !isStrayComma && offset + length >= text.trimEnd().length ? ' The file may be cut off.' : '';
      throw unreadable(`This is not valid JSON: ${what.toLowerCase()} at column ${column + 1}.${hint}`, line + 1);
    },
  };
  visit(text, visitor, { disallowComments: true });
  return faults;
}

/** Throws the first syntax error of a text that is not JSON. */
export function refuseJson(text: string): never {
  faultsIn(text);
  throw unreadable('This is not valid JSON.');
}

interface Wanted {
  readonly below: Map<string | number, Wanted>;
  position?: SourcePosition;
}

/** One pass over the text for all the paths, building no tree of the file. */
function locate(text: string, paths: readonly Path[]): SourcePosition[] {
  const root: Wanted = { below: new Map() };
  const chains = paths.map((path) => {
    let node = root;
    return path.map((step) => {
      const next: Wanted = node.below.get(step) ?? { below: new Map() };
      node.below.set(step, next);
      return (node = next);
    });
  });
  const note = (path: Path, position: SourcePosition): boolean => {
    const node = path.reduce<Wanted | undefined>((parent, step) => parent?.below.get(step), root);
    if (node) node.position = position;
    return node !== undefined;
  };
  // Returning false skips what is inside. The library stops skipping only if it has the end to report.
  visit(text, {
    onObjectEnd: () => {},
    onArrayEnd: () => {},
    onObjectBegin: (_offset, _length, line, _column, path) => note(path(), { line: line + 1 }),
    onArrayBegin: (_offset, _length, line, _column, path) => note(path(), { line: line + 1 }),
    onLiteralValue: (value, offset, length, line, _column, path) => {
      // In JSON a null is a value that is missing, never the word.
      note(path(), { line: line + 1, typed: value === null ? undefined : text.slice(offset, offset + length) });
    },
  });
  return chains.map(
    (chain) => chain.findLast(({ position }) => position)?.position ?? { line: root.position?.line ?? 1 },
  );
}
