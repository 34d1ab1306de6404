import { type GrantRule, NOBODY } from '../../../engine';
import { privilegeLabel } from '../../../model/labels';
import { append } from '../../../model/maps';
import type { Role, Securable, State } from '../../../model/state';
import { findObject } from '../../../model/tree';
import { quote } from '../../../model/values';
import { ADMIN_PRIVILEGES, isOneOf, type Privilege } from '../../../model/vocabulary';
import { securableKey } from '../../resolve/grants';
import type { ObjectDiff } from '../object-diff';
import { type Demands, metalakeOf, nearestIn } from '../demand';
import type { PrincipalDiff } from './principal-diff';
import type { Gain } from './gains';

const grantsOf = (role: Role | undefined, follow = (on: Securable) => on): Map<unknown, Role['grants'][number]> =>
  new Map(role?.grants.map((grant) => [securableKey(follow(grant.on)), grant]));

const followed = (write: ObjectDiff, on: Securable): Securable =>
  'fullName' in on && write.moves.length > 0 ? { ...on, fullName: write.newName(on.fullName) } : on;

export const giving = (privilege: Privilege, role: Role): Gain => ({
  toDo: `give someone permission to ${privilegeLabel(privilege)} through the role ${quote(role.name)}`,
  privilege,
});

export function demandUndenying(
  demands: Demands,
  before: State,
  { role, privilege, fullName }: Pick<GrantRule, 'role' | 'privilege' | 'fullName'>,
): void {
  const toDo = `lift the denial of permission to ${privilegeLabel(privilege)} that the role ${quote(role.name)} carries`;
  demands.add('MANAGE_GRANTS', nearestIn(before, fullName), toDo);
}

/** Demands what newly held roles take, and returns the allowing grants that someone comes under, by their object. */
export function grantsGained(
  write: ObjectDiff,
  principalDiff: PrincipalDiff,
  demands: Demands,
): Map<string | undefined, Gain[]> {
  const { before, after } = write;
  const gains = new Map<string | undefined, Gain[]>();

  for (const role of after.roles.byId.values()) {
    const old = before.roles.byId.get(role.id);
    if (old === role && principalDiff.old === principalDiff.now) continue;
    const holders = principalDiff.now.holding(role.id);
    if (holders === NOBODY) continue;
    const hasNewHolder = principalDiff.anyEnter(principalDiff.old.holding(role.id), holders);
    if (hasNewHolder) demands.add('MANAGE_GRANTS', metalakeOf(before), `give someone the role ${quote(role.name)}`);

    if (old === role && !hasNewHolder && principalDiff.newlyEnabled === NOBODY) continue;
    const oldGrants = grantsOf(old, (on) => followed(write, on));
    for (const { on, allow } of role.grants) {
      for (const privilege of allow) {
        const isNew = hasNewHolder || !oldGrants.get(securableKey(on))?.allow.includes(privilege);
        const gain = giving(privilege, role);
        if (!isOneOf(ADMIN_PRIVILEGES, privilege)) {
          if (isNew) append(gains, 'fullName' in on ? on.fullName : undefined, gain);
        } else if (isNew || (holders & principalDiff.newlyEnabled) !== NOBODY)
          demands.add('MANAGE_GRANTS', metalakeOf(before), gain.toDo);
      }
    }
  }
  return gains;
}

/** Demands authority over each denying grant that someone comes out from under, or that goes with a dropped object. Says whether there is any. */
export function deniesLifted(write: ObjectDiff, principalDiff: PrincipalDiff, demands: Demands): boolean {
  const { before, after } = write;
  const isDropped = (name: string): boolean =>
    findObject(before, name)?.object.id !== findObject(after, write.newName(name))?.object.id;
  let any = false;
  for (const role of before.roles.byId.values()) {
    const now = after.roles.byId.get(role.id);
    if (now === role && principalDiff.old === principalDiff.now) continue;
    const isLeft = (): boolean =>
      principalDiff.anyLeave(principalDiff.old.holding(role.id), principalDiff.now.holding(role.id));
    if (now === role && !isLeft()) continue;
    const newGrants = grantsOf(now);
    for (const { on, deny } of role.grants) {
      const fullName = 'fullName' in on ? on.fullName : undefined;
      for (const privilege of deny) {
        const stays = newGrants.get(securableKey(followed(write, on)))?.deny.includes(privilege);
        const isLifted = stays
          ? isLeft()
          : principalDiff.anyLeave(principalDiff.old.holding(role.id), NOBODY) ||
            (fullName !== undefined && isDropped(fullName));
        if (!isLifted) continue;
        demandUndenying(demands, before, { role, privilege, fullName });
        any = true;
      }
    }
  }
  return any;
}
