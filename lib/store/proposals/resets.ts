/**
 * Whoever replaces someone's password or identity can sign in as them. Under four eyes that user therefore approves
 * nothing for a while, in which the person can notice and object.
 */
import { LIMITS } from '../../model/limits';
import type { Id } from '../../model/state';
import type { Account } from '../actor';
import type { Transaction } from '../database';

/** Call it before the administrator changes how the user signs in. A first invitation replaces nothing. */
export async function noteReset(tx: Transaction, { metalakeId, userId }: Account): Promise<void> {
  const hasWayIn = [{ password: { isNot: null } }, { identity: { isNot: null } }];
  if (!(await tx.user.count({ where: { metalakeId, id: userId, metalake: { fourEyes: true }, OR: hasWayIn } }))) return;
  const [key, at] = [{ metalakeId, userId }, new Date()];
  await tx.reset.upsert({ where: { metalakeId_userId: key }, create: { ...key, at }, update: { at } });
}

export async function recentlyReset(tx: Transaction, metalakeId: number, now: number): Promise<Id[]> {
  const at = { gt: new Date(now - LIMITS.resetHours * 60 * 60 * 1000) };
  const rows = await tx.reset.findMany({ where: { metalakeId, at }, orderBy: { userId: 'asc' } });
  return rows.map(({ userId }) => userId);
}
