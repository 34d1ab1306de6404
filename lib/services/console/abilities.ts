import { mayImport } from '../../changes/importer';
import { runInSlices } from '../../changes/slices';
import { ownsAnything } from '../../changes/somewhere';
import { hasOnMetalake } from '../../changes/visibility';
import { epochOf } from '../../engine';
import { IdentityCache, remember } from '../../model/maps';
import type { Context } from '../view';

/** What decides the screens that the menu offers, beside the `Viewer`. It guards nothing. */
export interface Abilities {
  /** May change some tag, object, policy or person, and so may import. */
  readonly edits: boolean;
  readonly owns: boolean;
  /** May change the metalake's own settings. */
  readonly configures: boolean;
}

/** Each of a person's tabs asks after every write. */
const known = new IdentityCache<Map<string, Promise<Abilities>>>();

export function abilitiesOf({ rights, live, now }: Context): Promise<Abilities> {
  const ofState = known.get([live], () => new Map());
  return remember(ofState, JSON.stringify([rights.caller, epochOf(live, now)]), async () => ({
    edits: await runInSlices(mayImport(rights)),
    owns: ownsAnything(rights),
    configures: hasOnMetalake(rights, 'EDIT_METADATA') || hasOnMetalake(rights, 'EDIT_OWNERS'),
  }));
}
