import type { AttributesDef, GroupDef, OwnerDef, UserDef } from '../../model/definitions';
import type { InputNode } from '../../model/input-node';
import { byText, normalize } from '../../model/names';
import type { Attribute, Group, Id, Owner, User } from '../../model/state';
import { parseTime } from '../../model/time';
import { compact, distinct, quote, unlessEmpty } from '../../model/values';
import { OWNER } from '../../model/vocabulary';
import { ADMINISTRATOR } from '../administrator';
import type { Workspace } from '../workspace';
import type { Unsourced } from './origins';

/** An owner may make a service user's tokens, so turning a person into one would hand over that person's access. */
export function keepKind(was: User | undefined, { name, service = false }: UserDef, node: InputNode): void {
  if (!was || service === (was.service ?? false)) return;
  const change = service ? 'a person, and cannot become a service user' : 'a service user, and cannot become a person';
  node.at('service').fault(`${quote(name)} is ${change}. Delete the user first, or make one of another name.`);
}

/** An attribute with no values is one that its holder does not have. */
function resolveAttributes(def: AttributesDef | undefined, node: InputNode): Attribute[] | undefined {
  if (!def || !node.isValid) return undefined;
  const attributes = new Map<string, Attribute>();
  for (const [written, given] of Object.entries(def)) {
    const name = normalize(written);
    if (attributes.has(name)) node.at(written).fault(`The attribute ${quote(name)} is listed twice.`);
    attributes.set(name, { name, values: distinct([given].flat().map(normalize)).sort(byText) });
  }
  const held = [...attributes.values()].filter(({ values }) => values.length > 0);
  return unlessEmpty(held.sort((a, b) => byText(a.name, b.name)));
}

export function resolveUser(ws: Workspace, id: Id, def: Unsourced<UserDef>, node: InputNode): User {
  const { name, enabled = true } = def;
  const service = def.service || undefined;
  keepKind(ws.base.users.byId.get(id), def, node);
  if (service && name === ADMINISTRATOR)
    node.at('name').fault(`A service user cannot be named ${quote(name)}: that is the server's administrator.`);
  return compact({
    id,
    ...def,
    enabled,
    validUntil: def.validUntil ? Number(parseTime(def.validUntil)) : undefined,
    service,
    roles: ws.ids('role', def.roles, node.at('roles')),
    attributes: resolveAttributes(def.attributes, node.at('attributes')),
  });
}

export function resolveGroup(ws: Workspace, id: Id, def: Unsourced<GroupDef>, node: InputNode): Group {
  return compact({
    id,
    ...def,
    synced: def.synced || undefined,
    users: ws.ids('user', def.users, node.at('users')),
    groups: ws.ids('group', def.groups, node.at('groups')),
    roles: ws.ids('role', def.roles, node.at('roles')),
    attributes: resolveAttributes(def.attributes, node.at('attributes')),
  });
}

export function resolveOwners(ws: Workspace, defs: readonly OwnerDef[] | undefined, node: InputNode): Owner[] {
  if (!defs?.length) return [];
  const owners = new Map<string, Owner>();
  defs.forEach((def, i) => {
    if ((def.user === undefined) === (def.group === undefined))
      node.at(i).fault('An owner is either a "user" or a "group".');
    for (const kind of ['user', 'group'] as const) {
      const name = def[kind];
      const id = name === undefined ? undefined : ws.find(kind, name, node.at(i, kind))?.id;
      if (id === undefined) continue;
      const type = def.type ?? OWNER;
      const key = `${id} ${type}`;
      owners.set(key, compact({ kind, id, type, comment: def.comment ?? owners.get(key)?.comment }));
    }
  });
  return [...owners.values()];
}
