import type { GroupDef, OwnerDef, UserDef } from '../../model/definitions';
import type { Place } from '../../model/place';
import type { Group, Id, Owner, User } from '../../model/state';
import { compact } from '../../model/values';
import { OWNER } from '../../model/vocabulary';
import type { Workspace } from '../workspace';

export function resolveUser(ws: Workspace, id: Id, def: UserDef, place: Place): User {
  const { name, comment, enabled = true } = def;
  return compact({ id, name, comment, enabled, roles: ws.ids('role', def.roles, place.at('roles')) });
}

export function resolveGroup(ws: Workspace, id: Id, def: GroupDef, place: Place): Group {
  return compact({
    id,
    name: def.name,
    comment: def.comment,
    users: ws.ids('user', def.users, place.at('users')),
    groups: ws.ids('group', def.groups, place.at('groups')),
    roles: ws.ids('role', def.roles, place.at('roles')),
  });
}

export function resolveOwners(ws: Workspace, defs: readonly OwnerDef[] | undefined, place: Place): Owner[] {
  if (!defs?.length) return [];
  const owners = new Map<string, Owner>();
  defs.forEach((def, i) => {
    if ((def.user === undefined) === (def.group === undefined))
      place.at(i).fault('An owner is either a "user" or a "group".');
    for (const kind of ['user', 'group'] as const) {
      const name = def[kind];
      const id = name === undefined ? undefined : ws.find(kind, name, place.at(i, kind))?.id;
      if (id === undefined) continue;
      const type = def.type ?? OWNER;
      const key = `${id} ${type}`;
      owners.set(key, compact({ kind, id, type, comment: def.comment ?? owners.get(key)?.comment }));
    }
  });
  return [...owners.values()];
}
