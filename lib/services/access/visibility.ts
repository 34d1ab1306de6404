/** Who may ask who-can and what-can, and how much of the answer they get. The simulator and REST both ask here. */
import type { Rights } from '../../changes/authority';
import { isSelf, overseesAll, overseesIn, requireOversight, requireViewAccess } from '../../changes/visibility';
import type { State } from '../../model/state';
import { findObject, fullNameOf } from '../../model/tree';

/** A draft that moves a table into a schema of the caller's does not show them who reads that table. */
export function requireWhoCan(rights: Rights, object: string, state = rights.state): void {
  requireOversight(rights, object);
  const found = findObject(state, object);
  if (found && !overseesIn(rights, state)(fullNameOf(found)))
    requireViewAccess(rights, "see other people's access to an object that this draft moves");
}

/**
 * Anyone may see all of their own access, and another user's on the objects that they oversee. `partial` tells whether
 * the answer may lack something. An object must be overseen under its names in `namedIn` and in the live state.
 */
export function requireWhatCan(
  rights: Rights,
  state: State,
  { user, under }: { readonly user: string; readonly under?: string },
  namedIn = state,
): { readonly shows: (fullName: string) => boolean; readonly partial: boolean } {
  if (isSelf(rights, user, state)) return { shows: () => true, partial: false };
  requireOversight(rights);
  return { shows: overseesIn(rights, namedIn), partial: !overseesAll(rights, under) };
}
