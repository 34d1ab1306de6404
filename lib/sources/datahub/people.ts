import { counted, quote } from '../../model/values';
import type { Mention } from '../inventory';
import type { DataHubEntity } from './entities';
import { idsOf } from './labels';
import { present, type DataHubContext } from './context';
import { actorOf, urnKey } from './urn';

/** The groups or roles at these urns. A removed one would give its members access again, and so takes none. */
function joined(context: DataHubContext, type: string, urns: readonly string[] = [], place = ''): Mention[] {
  const standing = urns.filter((urn) => {
    const isRemoved = context.entities.get(urnKey(urn))?.isRemoved;
    if (isRemoved) context.noteCounter.skip(place, `${quote(urn)} is removed, so it takes no members.`);
    return !isRemoved;
  });
  return idsOf(context, type, standing, place).map((name) => ({ name, place }));
}

function addMemberships(
  context: DataHubContext,
  { id, aspects }: DataHubEntity,
  as: 'users' | 'groups',
  roles: Mention[],
): void {
  const { groupMembership: synced, nativeGroupMembership: native, roleMembership: held } = aspects;
  const groups = [
    ...joined(context, 'corpGroup', synced?.groups, synced?.place),
    ...joined(context, 'corpGroup', native?.nativeGroups, native?.place),
  ];
  for (const { name, place } of groups) context.inventory.group(name, place)[as].push({ name: id, place });
  for (const role of joined(context, 'dataHubRole', held?.roles, held?.place)) roles.push(role);
}

const STATUS_ASPECTS: readonly string[] = ['status', 'corpUserInfo', 'corpUserStatus'];

/** Undefined if the files do not say. A user whose status cannot be read is disabled. */
function isEnabled({ aspects, isRemoved, flawed }: DataHubEntity): boolean | undefined {
  const isSuspended = aspects.corpUserStatus?.status.toUpperCase() === 'SUSPENDED';
  if (isRemoved || isSuspended || flawed.some((aspect) => STATUS_ASPECTS.includes(aspect))) return false;
  return aspects.corpUserInfo?.active ?? undefined;
}

function addGroup(context: DataHubContext, entity: DataHubEntity): void {
  const { inventory } = context;
  const group = inventory.group(entity.id, entity.place);
  addMemberships(context, entity, 'groups', group.roles);
  const info = entity.aspects.corpGroupInfo;
  if (!info) return;
  const { place } = info;
  group.comment = info.description || undefined;
  for (const urn of info.members ?? []) {
    const member = actorOf(urn);
    if (member) group[`${member.kind}s`].push({ name: member.name, place });
    else inventory.skip(place, `The member ${quote(urn)} is neither a user nor a group.`);
  }
  for (const list of ['admins', 'groups'] as const) {
    if (!info[list]?.length) continue;
    const what = `${quote(list)} of the group ${quote(entity.id)} (${counted(info[list].length, 'name')})`;
    inventory.skip(place, `${what} makes no members in DataHub, nor here.`);
  }
}

export function addPeople(context: DataHubContext): void {
  const { inventory, entities } = context;
  for (const entity of entities.values()) {
    if (entity.type !== 'corpuser') continue;
    const user = inventory.user(entity.id, entity.place);
    user.enabled = isEnabled(entity);
    addMemberships(context, entity, 'users', user.roles);
  }
  for (const entity of present(context, 'corpGroup')) addGroup(context, entity);
  for (const { id, place, aspects } of present(context, 'dataHubRole'))
    inventory.role(id, place).comment = aspects.dataHubRoleInfo?.description || undefined;
}
