/** Lists every sealed value of a store, and moves those that a keyring can open under its first key. */
import type { ClientBase } from 'pg';
import type { Keyring } from './keyring';

/** The password of a connection or a target, or a metalake's key for the `HASH` mask. */
export type SealedItem =
  | { readonly kind: 'connection' | 'target'; readonly metalake: string; readonly name: string }
  | { readonly kind: 'hashKey'; readonly metalake: string };

export const hashKeyContext = (metalakeId: number): string => `hash key ${metalakeId}`;

interface Row {
  readonly kind: SealedItem['kind'];
  readonly metalakeId: number;
  readonly metalake: string;
  readonly name: string;
  readonly url: string | null;
  readonly sealed: string;
}

const SEALED = `
  SELECT item.*, metalakes.name AS metalake FROM metalakes JOIN (
    SELECT 'connection' AS kind, "metalakeId", name, url, "sealedPassword" AS sealed FROM connections
    UNION ALL SELECT 'target', "metalakeId", name, url, "sealedPassword" FROM targets
    UNION ALL SELECT 'hashKey', id, '', NULL, "sealedHashKey" FROM metalakes
  ) AS item ON metalakes.id = "metalakeId" WHERE sealed IS NOT NULL ORDER BY metalake, kind, item.name`;

/** A row is found by its old value, so that a password which another server has just replaced stays replaced. */
const REPLACE: Readonly<Record<SealedItem['kind'], string>> = {
  connection: 'UPDATE connections SET "sealedPassword" = $2 WHERE "sealedPassword" = $1',
  target: 'UPDATE targets SET "sealedPassword" = $2 WHERE "sealedPassword" = $1',
  hashKey: 'UPDATE metalakes SET "sealedHashKey" = $2 WHERE "sealedHashKey" = $1',
};

export interface Resealed {
  readonly resealed: number;
  /** What no key of the ring opens. It is left as it is, as its key may still be found. */
  readonly locked: readonly SealedItem[];
}

export async function reseal(client: ClientBase, keyring: Keyring): Promise<Resealed> {
  const locked: SealedItem[] = [];
  let resealed = 0;
  for (const { kind, metalakeId, metalake, name, url, sealed } of (await client.query<Row>(SEALED)).rows) {
    const context = url ?? hashKeyContext(metalakeId);
    if (keyring.isUnderFirstKey(context, sealed)) continue;
    const text = keyring.open(context, sealed);
    if (text === undefined) locked.push(kind === 'hashKey' ? { kind, metalake } : { kind, metalake, name });
    else resealed += (await client.query(REPLACE[kind], [sealed, keyring.seal(context, text)])).rowCount ?? 0;
  }
  return { resealed, locked };
}
