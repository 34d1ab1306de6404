import { engineOf } from '../../../engine';
import type { Change } from '../../../model/change';
import type { State } from '../../../model/state';
import type { NodeType, Privilege } from '../../../model/vocabulary';

/** The changes that put the grants on one object on another. */
export function* grantsAnew(
  state: State,
  from: string,
  on: { readonly type: NodeType; readonly fullName: string },
  translate = (privilege: Privilege): Privilege => privilege,
): Generator<Change> {
  for (const { role, effect, privilege } of engineOf(state).root.policyIndex.grantsOn.get(from) ?? [])
    yield { op: 'grant.add', role: role.name, ...on, effect, privileges: [translate(privilege)] };
}
