import {
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Alias,
  type Document,
  type Node,
} from 'yaml';
import { Refusal, type Fault, type Path } from '../faults';
import { LIMITS } from '../limits';
import { abridged, isMapping, quote } from '../values';
import { limitAliases } from './aliases';
import { duplicateKey, tooDeep, unreadable, type ParsedFile, type SourcePosition } from './source';

interface Entry {
  readonly value: unknown;
  readonly position: SourcePosition;
  readonly inside?: ReadonlyMap<string | number, Entry>;
}

/** The library tells of most nesting that overflows the stack, but lets some through. */
function parse(text: string, lineCounter: LineCounter): Document {
  // Keys are compared in `readYaml`, as the library's own check is quadratic.
  const options = { schema: 'core', resolveKnownTags: false, stringKeys: true, uniqueKeys: false, prettyErrors: false };
  try {
    return parseDocument(text, { ...options, lineCounter });
  } catch (error) {
    throw error instanceof RangeError ? tooDeep() : error;
  }
}

export function readYaml(text: string): ParsedFile {
  const lineCounter = new LineCounter();
  const document = parse(text, lineCounter);
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line;
  const lineOf = (node: unknown): number => lineAt(isNode(node) ? node.range?.[0] : 0);

  const problems = [...document.errors, ...document.warnings].slice(0, LIMITS.faults).map(({ code, message, pos }) => {
    if (code === 'RESOURCE_EXHAUSTION') throw tooDeep(lineAt(pos[0]));
    const why = code === 'MULTIPLE_DOCS' ? 'a bundle is one document, and a second starts here' : abridged(message);
    return { message: `This is not valid YAML: ${why}.`, path: [], line: lineAt(pos[0]) };
  });
  if (problems.length > 0) {
    // Text pasted from a page brings no-break spaces, which neither an editor nor the library's message shows.
    const at = text.search(/(^ *|[:-])\u00a0/m);
    const message = 'This line has a no-break space where YAML needs an ordinary one.';
    throw new Refusal('invalid', at < 0 ? problems : [{ message, path: [], line: lineAt(at) }, ...problems]);
  }

  const anchors = new Map<string, Node>();
  const targets = new Map<Alias, Node | undefined>();
  visit(document, {
    Node(_key, node, ancestors) {
      if (ancestors.length > 2 * LIMITS.fileDepth + 2) throw tooDeep(lineOf(node));
      if (isAlias(node)) targets.set(node, anchors.get(node.source));
      else if (node.anchor) anchors.set(node.anchor, node);
    },
  });

  limitAliases(targets, lineOf);

  const faults: Fault[] = [];

  /** `alias` is the outermost one that is being expanded. Each expansion is a copy of its own. */
  function read(node: unknown, line: number, depth: number, alias?: Alias): Entry {
    if (depth > LIMITS.fileDepth) throw tooDeep(line);
    if (isAlias(node)) {
      const target = targets.get(node);
      if (!target) throw unreadable(`The alias ${quote(`*${node.source}`)} has no anchor before it.`, lineOf(node));
      return read(target, line, depth, alias ?? node);
    }
    if (isSeq(node)) {
      const items = node.items.map((item) => read(item, lineOf(item), depth + 1, alias));
      return { value: items.map(({ value }) => value), position: { line }, inside: new Map(items.entries()) };
    }
    if (isScalar(node)) return { value: node.value, position: { line, typed: node.source } };
    if (!isMap(node)) return { value: null, position: { line, typed: '' } };

    const own = new Map<string, Entry>();
    const merged: Entry[] = [];
    for (const { key, value } of node.items) {
      const name = String(isScalar(key) ? (key.source ?? key.value) : '');
      const entry = read(value, lineOf(key), depth + 1, alias);
      const mergeSources = Array.isArray(entry.value) ? [...(entry.inside?.values() ?? [])] : [entry];
      const isMergeKey = name === '<<' && isScalar(key) && key.type === 'PLAIN';
      if (isMergeKey && mergeSources.every((source) => isMapping(source.value))) {
        for (const source of mergeSources) merged.push(source);
      } else {
        if (own.has(name) && !alias) faults.push(duplicateKey(name, entry.position.line));
        own.set(name, entry);
      }
    }
    for (const source of merged)
      source.inside?.forEach((entry, key) => own.has(String(key)) || own.set(String(key), entry));
    return {
      value: Object.fromEntries(Array.from(own, ([key, { value }]) => [key, value])),
      position: { line },
      inside: own,
    };
  }

  const root = read(document.contents, lineOf(document.contents), 0);
  const positionOf = (path: Path): SourcePosition => {
    let entry = root;
    for (const step of path) {
      const next = entry.inside?.get(step);
      if (!next) return { line: entry.position.line };
      entry = next;
    }
    return entry.position;
  };
  return { value: root.value, faults, locate: (paths) => paths.map(positionOf) };
}
