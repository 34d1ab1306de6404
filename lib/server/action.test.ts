import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { chooseRemovals, deleteConnection, saveConnection } from '@/app/m/[metalake]/import/actions';
import { unlinkTarget } from '@/app/m/[metalake]/rollout/actions';
import { newFolder } from '@/test/databases';
import { ADMINISTRATOR as admin, getStore } from '../store';
import { shareDatabase } from '../store/database';
import { openDatabase } from '../store/open';

vi.mock('./sign-in/current-actor', () => ({
  requireActor: async () => ({ name: 'stranger', isAdministrator: false, viaToken: false, accounts: [] }),
}));

let database, metalakeId;

beforeAll(async () => {
  shareDatabase((database = await openDatabase(newFolder())));
  ({ metalakeId } = await getStore().createMetalake(admin, 'm'));
});
afterAll(() => database.close());

test.each([
  ['saves a connection', 'connection', () => saveConnection('m', 'shop', {})],
  ['deletes a connection', 'connection', () => deleteConnection('m', 'shop')],
  ["chooses an import's removals", 'import', () => chooseRemovals('m', 1, true, false)],
  ['unlinks a target', 'console', () => unlinkTarget('m', 't', false)],
])('the security log has the refusal of a stranger who %s', async (_deed, route, act) => {
  const log = () => getStore().securityLog.page(metalakeId, true, { kind: 'WRITE_REFUSED', skip: 0, take: 1 });
  const before = await log();
  expect((await act()).failure).toMatchObject({ kind: 'forbidden' });
  expect(await log()).toMatchObject({
    total: before.total + 1,
    events: [{ actor: 'stranger', detail: expect.stringContaining(`${route} in "m": There is no metalake`) }],
  });
});
