import type { Transaction } from './database';
import type { SealedLogin } from './secrets';

/** The connections and targets of one metalake, by name, that take a changed password along with the one that is saved. */
export interface Sharers {
  readonly connections: readonly string[];
  readonly targets: readonly string[];
}

/** It touches only rows that still have the login's URL, so a password never comes to be sent to another host. */
export async function sharePassword(
  tx: Transaction,
  metalakeId: number,
  { url, sealedPassword, passwordVariable }: SealedLogin,
  { connections, targets }: Sharers,
): Promise<void> {
  const data = { sealedPassword, passwordVariable };
  await tx.connection.updateMany({ where: { metalakeId, url, name: { in: [...connections] } }, data });
  await tx.target.updateMany({
    where: { metalakeId, url, name: { in: [...targets] } },
    data: { ...data, version: { increment: 1 } },
  });
}
