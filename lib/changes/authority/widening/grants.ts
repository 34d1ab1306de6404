import { append } from '../../../engine/support';
import { NOBODY } from '../../../engine/user-set';
import type { Role, State } from '../../../model/state';
import { findObject } from '../../../model/tree';
import { quote } from '../../../model/values';
import { ADMIN_PRIVILEGES, isOneOf } from '../../../model/vocabulary';
import { securableKey } from '../../resolve/grants';
import { type Demands, metalakeOf, nearestIn } from '../demand';
import type { Crowds } from './crowds';
import type { Gain } from './gains';

const grantsOf = (role: Role | undefined): Map<unknown, Role['grants'][number]> =>
  new Map(role?.grants.map((grant) => [securableKey(grant.on), grant]));

/** Demands what newly held roles take, and answers with the allowing grants that someone comes under, by their place. */
export function grantsGained(
  before: State,
  after: State,
  crowds: Crowds,
  demands: Demands,
): Map<string | undefined, Gain[]> {
  const gains = new Map<string | undefined, Gain[]>();

  for (const role of after.roles.byId.values()) {
    const old = before.roles.byId.get(role.id);
    if (old === role && crowds.old === crowds.now) continue;
    const holders = crowds.now.holding(role.id);
    if (holders === NOBODY) continue;
    const hasNewHolder = crowds.entering(crowds.old.holding(role.id), holders) !== NOBODY;
    if (hasNewHolder) demands.add('MANAGE_GRANTS', metalakeOf(before), `give someone the role ${quote(role.name)}`);

    if (old === role && !hasNewHolder && crowds.woken === NOBODY) continue;
    const oldGrants = grantsOf(old);
    for (const { on, allow } of role.grants) {
      for (const privilege of allow) {
        const isNew = hasNewHolder || !oldGrants.get(securableKey(on))?.allow.includes(privilege);
        const toDo = `give someone ${privilege} through the role ${quote(role.name)}`;
        if (!isOneOf(ADMIN_PRIVILEGES, privilege)) {
          if (isNew) append(gains, 'fullName' in on ? on.fullName : undefined, { toDo, privilege });
        } else if (isNew || (holders & crowds.woken) !== NOBODY) demands.add('MANAGE_GRANTS', metalakeOf(before), toDo);
      }
    }
  }
  return gains;
}

/** Demands authority over each denying grant that someone comes out from under, or that goes with a dropped object. Says whether there is any. */
export function deniesLifted(before: State, after: State, crowds: Crowds, demands: Demands): boolean {
  let any = false;
  for (const role of before.roles.byId.values()) {
    const now = after.roles.byId.get(role.id);
    if (
      now === role &&
      (crowds.old === crowds.now || !crowds.leaving(crowds.old.holding(role.id), crowds.now.holding(role.id)))
    )
      continue;
    const newGrants = grantsOf(now);
    for (const { on, deny } of role.grants) {
      const fullName = 'fullName' in on ? on.fullName : undefined;
      for (const privilege of deny) {
        const stays = newGrants.get(securableKey(on))?.deny.includes(privilege);
        const freed = crowds.leaving(crowds.old.holding(role.id), stays ? crowds.now.holding(role.id) : NOBODY);
        const idIn = (state: State): unknown => fullName && findObject(state, fullName)?.object.id;
        if (freed === NOBODY && (stays || idIn(before) === idIn(after))) continue;
        const toDo = `lift the deny of ${privilege} that the role ${quote(role.name)} carries`;
        demands.add('MANAGE_GRANTS', nearestIn(before, fullName), toDo);
        any = true;
      }
    }
  }
  return any;
}
