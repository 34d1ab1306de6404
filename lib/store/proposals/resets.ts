/**
 * Whoever replaces someone's password or identity can sign in as them. Under four eyes that user therefore approves
 * nothing for a while, in which the person can notice and object.
 */
import type { Account } from '../actor';
import type { Transaction } from '../database';

/** Call it before the administrator changes how the user signs in. A first invitation replaces nothing. */
export async function noteReset(tx: Transaction, { metalakeId, userId }: Account): Promise<void> {
  const hasWayIn = [{ password: { isNot: null } }, { identity: { isNot: null } }];
  if (!(await tx.user.count({ where: { metalakeId, id: userId, metalake: { fourEyes: true }, OR: hasWayIn } }))) return;
  const [key, at] = [{ metalakeId, userId }, new Date()];
  await tx.reset.upsert({ where: { metalakeId_userId: key }, create: { ...key, at }, update: { at } });
}
