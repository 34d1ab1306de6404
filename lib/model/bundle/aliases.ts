import { isAlias, isMap, isScalar, isSeq, type Alias, type Node } from 'yaml';
import { LIMITS } from '../limits';
import { mebibytes } from '../values';
import { tooDeep, unreadable } from './source';

interface Size {
  values: number;
  characters: number;
}

const lengthOf = (node: unknown): number => (isScalar(node) ? (node.source?.length ?? 0) : 0);

/** Refuses aliases that stand for too much, without expanding any. `targets` has the node that each stands for. */
export function limitAliases(targets: ReadonlyMap<Alias, Node | undefined>, lineOf: (node: unknown) => number): void {
  const sizes = new Map<unknown, Size>();

  function sizeOf(node: unknown, depth: number): Size {
    if (isAlias(node)) return sizeOf(targets.get(node), depth);
    const known = sizes.get(node);
    if (known) return known;
    // An alias inside its own anchor ends here too.
    if (depth > LIMITS.fileDepth) throw tooDeep(lineOf(node));
    const size = { values: 1, characters: lengthOf(node) };
    const entries = isMap(node) ? node.items : isSeq(node) ? node.items.map((value) => ({ key: null, value })) : [];
    for (const { key, value } of entries) {
      const { values, characters } = sizeOf(value, depth + 1);
      size.values += values;
      size.characters += characters + lengthOf(key);
    }
    sizes.set(node, size);
    return size;
  }

  let [values, characters] = [0, 0];
  for (const alias of targets.keys()) {
    const size = sizeOf(alias, 0);
    const tooMuch = (most: string): Error =>
      unreadable(`The aliases of this file stand for more than ${most}.`, lineOf(alias));
    if ((values += size.values) > LIMITS.yamlAliasValues) throw tooMuch(`${LIMITS.yamlAliasValues} values`);
    if ((characters += size.characters) > LIMITS.jsonBytes) throw tooMuch(`${mebibytes(LIMITS.jsonBytes)} of text`);
  }
}
