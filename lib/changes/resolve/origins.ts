import type { OriginDef } from '../../model/definitions';
import { byName, claimsIn, claimsOf, type Holder, withClaims } from '../../model/origins';
import type { InputNode } from '../../model/input-node';
import type { Workspace } from '../workspace';

/** A definition without its origins, which are resolved once the thing has been. */
export type Unsourced<Def> = Def & { origins?: undefined };

/** An origin of what the holder lacks is dropped, so that whoever edits a tag or an owner need not look at the origins. */
export function resolveOrigins<T extends Holder>(
  ws: Workspace,
  holder: T,
  defs: readonly OriginDef[] | undefined,
  node: InputNode,
): T {
  if (!defs) {
    const former = ws.formerOrigins.get(holder.id);
    return former ? withClaims(holder, claimsOf(former)) : holder;
  }
  defs.forEach(({ source, byHand = false }, i) => {
    if (byHand === (source !== undefined))
      node.at('origins', i).fault('An origin has either a "source" or "byHand: true".');
  });
  const { state } = ws;
  return withClaims(holder, claimsIn(defs), (item) => byName(state, item));
}
