import { expect, test } from 'vitest';
import { newEmptyFolder } from '@/test/databases';
import { applyMigrations, knownMigrations } from '../migrate';
import { connect, openDatabase } from '../open';
import { inTransaction } from '../transaction';
import { Proposals } from '.';

const OLDER_ROWS = `
  INSERT INTO metalakes (id, name, revision, "nextId") VALUES (1, 'prod', 1, 9);
  INSERT INTO drafts (id, "metalakeId", name, author, "updatedAt", version)
    VALUES (1, 1, 'As sent', 'tess', now(), 2), (2, 1, 'Edited', 'tess', now(), 3);
  INSERT INTO proposals (id, author, "authorId", comment, "closedBy", "closedById", "closedAt", status, "draftId",
      "draftVersion", "metalakeId", proposer, "proposerId", "sentAt", message, reason, needed, format, changes)
    SELECT *, 2, 1, 'tess', 2, now(), 'Certify', 'Audited', '[]', 1, '[]' FROM (VALUES
      (1, 'gil', 3, 'Yes', NULL, NULL, NULL, 'open', NULL),
      (2, 'gil', 3, 'Fine', 'gus', 4, now(), 'approved', NULL),
      (3, NULL, NULL, NULL, NULL, NULL, NULL, 'open', 1),
      (4, NULL, NULL, NULL, NULL, NULL, NULL, 'open', 2),
      (5, NULL, NULL, NULL, NULL, NULL, NULL, 'open', 3)) AS given`;

test('an upgrade keeps the decisions that were stored, and withdraws what outlived its draft', async () => {
  const location = newEmptyFolder();
  const all = knownMigrations();
  const connection = await connect(location);
  await inTransaction(connection.pool, async (client) => {
    await applyMigrations(
      client,
      all.slice(
        0,
        all.findIndex((name) => name.endsWith('_first_approvals')),
      ),
    );
    await client.query(OLDER_ROWS);
  }).finally(() => connection.close());

  const database = await openDatabase(location);
  const heads = [];
  for (const id of [1, 2, 3, 4, 5]) heads.push(await new Proposals(database).head(1, id));
  await database.close();
  const by = { id: 3, name: 'gil' };
  expect(heads).toMatchObject([
    { firstApprovals: [{ by, comment: 'Yes' }], outcome: undefined },
    { firstApprovals: [{ by, comment: undefined }], outcome: { by: { name: 'gus' }, comment: 'Fine' } },
    { firstApprovals: [], outcome: undefined },
    { outcome: { status: 'withdrawn' } },
    { outcome: { status: 'withdrawn' } },
  ]);
});
