import type { Finding, GrantRef } from '../../engine';
import type { Change } from '../../model/change';
import { nameOf, type State, type SystemPolicy } from '../../model/state';
import { findObject } from '../../model/tree';
import { distinct } from '../../model/values';
import { few, type Fix } from './fix';

export const disable = ({ name }: SystemPolicy): Fix => ({
  kind: 'disable',
  title: `Disable ${name}`,
  detail: 'It stays on file, and can be enabled again.',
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
    title: `Revoke the ${effect === 'DENY' ? 'denial' : 'grant'} of ${privilege} from role ${role}`,
    detail: `It stands on ${fullName}, and reaches everything below.`,
    changes: [{ op: 'grant.remove', role, type, fullName, effect, privileges: [privilege] }],
  };
}

/** Removes the children's own tag values, which look as if they lifted a restriction and do not. */
export const dropRetags = ({ objects, details }: Finding): Fix => ({
  kind: 'untag',
  title: `Remove ${details.join(' and ')} from ${few(objects, 'objects')}`,
  detail: 'The inherited value, which already holds, is then the one shown.',
  changes: objects.flatMap((object) => details.map((tag): Change => ({ op: 'tag.unassign', object, tag }))),
});

/** Grants traversal to the allow's objects to the roles that the allow names. */
export function grantTraversal(state: State, { objects }: Finding, policy: SystemPolicy): Fix[] {
  const roles = policy.subjects.roles.map((id) => nameOf(state.roles, id));
  const paths = objects.map((name) => findObject(state, name)?.path ?? []);
  const catalogs = distinct(paths.flatMap((path) => path[0]?.fullName ?? []));
  const schemas = distinct(paths.flatMap((path) => path.at(-2)?.fullName ?? []));
  const granting = (role: string, type: 'CATALOG' | 'SCHEMA', names: readonly string[]): Change[] =>
    names.map((fullName) => ({ op: 'grant.add', role, type, fullName, effect: 'ALLOW', privileges: [`USE_${type}`] }));
  const changes = roles.flatMap((role) => [
    ...granting(role, 'CATALOG', catalogs),
    ...granting(role, 'SCHEMA', schemas),
  ]);
  const title = `Let ${few(roles, 'roles')} into ${few(schemas, 'schemas')}`;
  return roles.length > 0
    ? [{ kind: 'grant', title, detail: 'Grants USE_CATALOG and USE_SCHEMA on the way there.', changes }]
    : [];
}
