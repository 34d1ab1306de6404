import { claimsIn, sourceNamesOf, type HolderDef, idsAmong, itemsIn, keyOf, originsFor } from '../../model/origins';
import { distinct } from '../../model/values';

function sourcesIn(def: HolderDef): Map<string, readonly string[]> {
  const claims = claimsIn(def.origins);
  return new Map([...itemsIn(def), ...idsAmong(claims)].map((item) => [keyOf(item), sourceNamesOf(item, claims)]));
}

/**
 * `merged`, with the origins of `live` changed as from `base` to `target`. Nothing if that would take away what
 * someone else has given since.
 */
export function withMergedOrigins(
  merged: HolderDef,
  base: HolderDef,
  target: HolderDef,
  live: HolderDef,
): HolderDef | undefined {
  const [was, wanted, is, kept] = [sourcesIn(base), sourcesIn(target), sourcesIn(live), sourcesIn(merged)];
  const shown = new Set(Array.from(itemsIn(live), keyOf));
  const claims = new Map<string, readonly string[]>();
  for (const key of distinct([...is.keys(), ...wanted.keys()])) {
    const [old = [], next = [], now = []] = [was.get(key), wanted.get(key), is.get(key)];
    const since = now.filter((sourceName) => !old.includes(sourceName));
    if (since.length > 0 && shown.has(key) && !kept.has(key)) return undefined;
    claims.set(
      key,
      distinct([...since, ...next.filter((sourceName) => now.includes(sourceName) || !old.includes(sourceName))]),
    );
  }
  const origins = originsFor(merged, claims);
  return origins ? { ...merged, origins } : merged;
}
