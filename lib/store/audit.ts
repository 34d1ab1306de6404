/** Who made a thing, and who last changed it. It is kept beside the state, so that equal states stay equal. */
import { pairingsBetween } from '../changes/edits';
import type { Id, State } from '../model/state';
import type { Snapshot, Transaction } from './database';
import { THE_METALAKE } from './tables';

export interface Audit {
  readonly creator: string;
  readonly createTime: string;
  readonly lastModifier?: string;
  readonly lastModifiedTime?: string;
}

const idOf = (thing: unknown): Id | undefined => (thing as { id?: Id } | undefined)?.id;

/** Notes the revision against each thing that it changes. Whatever it changes, it changes the metalake. */
export async function noteEdits(tx: Transaction, before: Snapshot, after: State): Promise<void> {
  if (before.revision === 0) return;
  const { metalakeId, revision, state } = before;
  const [changed, gone]: [Id[], Id[]] = [[THE_METALAKE], []];
  for (const { old, now } of pairingsBetween(state, after)) {
    const id = idOf(old);
    if (id !== undefined) (id === idOf(now) ? changed : gone).push(id);
  }
  await tx.$executeRaw`
    WITH forgotten AS (DELETE FROM last_edits WHERE "metalakeId" = ${metalakeId} AND id = ANY(${gone}::int[]))
    INSERT INTO last_edits SELECT ${metalakeId}::int, unnest(${changed}::int[]), ${revision + 1}::int
    ON CONFLICT ("metalakeId", id) DO UPDATE SET revision = excluded.revision`;
}

const ISO = 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"';

/** Ids only grow, so a thing was made by the first revision that left `nextId` above its id. */
export async function auditsOf(tx: Transaction, metalakeId: number, ids: readonly Id[]): Promise<Map<Id, Audit>> {
  const rows = await tx.$queryRaw<{ id: Id; audit: Audit }[]>`
    SELECT thing.id, json_strip_nulls(json_build_object(
      'creator', made.actor, 'createTime', to_char(made.at, ${ISO}),
      'lastModifier', edit.actor, 'lastModifiedTime', to_char(edit.at, ${ISO}))) AS audit
    FROM unnest(${ids}::int[]) AS thing (id)
    CROSS JOIN LATERAL (
      SELECT actor, at FROM log WHERE "metalakeId" = ${metalakeId} AND "nextId" > thing.id
      ORDER BY "nextId", revision LIMIT 1) AS made
    LEFT JOIN LATERAL (
      SELECT actor, at FROM last_edits JOIN log USING ("metalakeId", revision)
      WHERE "metalakeId" = ${metalakeId} AND id = thing.id LIMIT 1) AS edit ON true`;
  return new Map(rows.map(({ id, audit }) => [id, audit]));
}
