import type { Finding, GrantRef, Task } from '../../engine';
import type { Change } from '../../model/change';
import { privilegeLabel } from '../../model/labels';
import type { State, SystemPolicy } from '../../model/state';
import { findObject } from '../../model/tree';
import { distinct, inWords } from '../../model/values';
import { type Entrants, entrantsOf, type TraversalGrants, traversalGrants } from '../traversal';
import { few, type Fix } from './fix';

export const disable = ({ name }: SystemPolicy): Fix => ({
  kind: 'disable',
  title: `Disable ${name}`,
  detail: 'It is kept, and can be enabled again.',
  changes: [{ op: 'policy.update', name, value: { enabled: false } }],
});

export const remove = ({ name }: SystemPolicy): Fix => ({
  kind: 'remove',
  title: `Delete ${name}`,
  detail: 'It will not cover the people or objects that come later, either.',
  changes: [{ op: 'policy.delete', name }],
});

export function revoke(state: State, { role, fullName, onMetalake, privilege, effect }: GrantRef): Fix {
  const type = (!onMetalake && findObject(state, fullName)?.object.type) || 'METALAKE';
  return {
    kind: 'remove',
    title: `Revoke the ${effect === 'DENY' ? 'denial' : 'grant'} of permission to ${privilegeLabel(privilege)} from role ${role}`,
    detail: `It is on ${fullName}, and reaches everything below.`,
    changes: [{ op: 'grant.remove', role, type, fullName, effect, privileges: [privilege] }],
  };
}

/** Removes the children's own tag values, which look as if they lifted a restriction and do not. */
export const dropRetags = ({ objects, details }: Finding): Fix => ({
  kind: 'untag',
  title: `Remove ${details.join(' and ')} from ${few(objects, 'objects')}`,
  detail: 'Only the inherited value is left. The restriction stays as it is.',
  changes: objects.flatMap((object) => details.map((tag): Change => ({ op: 'tag.unassign', object, tag }))),
});

const byName = ({ changes }: TraversalGrants): number =>
  changes.filter((change) => change.op === 'role.give' && change.kind === 'user').length;

/** Puts the groups or the roles of each `matching` entry in its place, since only those can carry a grant. */
function withoutConditions({ subjects, ...rest }: Entrants): Entrants {
  const { groups = [], roles = [], matching = [] } = subjects;
  return {
    ...rest,
    subjects: {
      ...subjects,
      groups: distinct([...groups, ...matching.flatMap((entry) => entry.groups)]),
      roles: distinct([...roles, ...matching.flatMap((entry) => (entry.groups.length > 0 ? [] : entry.roles))]),
    },
  };
}

/** Gives an allow's people the permission to enter the catalogs and schemas of the finding's objects. */
export function* grantTraversal(state: State, { objects }: Finding, policy: SystemPolicy): Task<Fix[]> {
  if (policy.type !== 'system_access_control') return [];
  const leaves = objects.flatMap((name) => findObject(state, name) ?? []);
  const matched = leaves.map(({ object, path }) => ({ object, parent: path.at(-2) }));
  const entrants = yield* entrantsOf(state, policy, matched);
  const exact = yield* traversalGrants(state, entrants);
  const isMatched = !!policy.subjects.matching;
  const wider = isMatched && byName(exact) > 0 ? yield* traversalGrants(state, entrants.map(withoutConditions)) : exact;
  const chosen = byName(wider) < byName(exact) ? wider : exact;
  const { changes, places, admitted, roles, entryRoles } = chosen;
  const who = entryRoles.length > 0 ? few(admitted.names(), 'people') : few(roles, 'roles');
  const carriers = [...roles, ...entryRoles.map(({ name, isNew }) => (isNew ? `${name} (new)` : name))];
  const title = `Let ${who} into ${few(places.map(String), 'schemas')}`;
  const through = `${carriers.length > 1 ? 'roles' : 'role'} ${inWords(carriers)}`;
  const caution =
    isMatched && byName(chosen) > 0
      ? ' A role cannot follow an attribute, so those whom no group covers get it themselves. It gives no data by itself, and the policy still follows the attribute.'
      : '';
  const detail = `Gives them permission to enter the catalog and schema, through ${through}.${caution}`;
  return changes.length > 0 ? [{ kind: 'grant', title, detail, changes }] : [];
}
