/** From connecting to a filled database to the first decision, in a new process. Then small writes by the owner. */
import assert from 'node:assert/strict';
import { check } from '@/lib/engine';
import type { Change } from '@/lib/model/change';
import { ADMINISTRATOR } from '@/lib/store';
import { filledDatabase, withStore } from '../database';
import { median, repeat, report, settle, waitFor } from '../job';
import { FIRST_REQUEST, joinings, METALAKE, tagging, untaggedTables } from '../world';

const ROUNDS = 60;

const url = await filledDatabase();
const start = performance.now();
await withStore({ url }, async (store) => {
  const { state, revision } = await store.current(METALAKE);
  check(state, FIRST_REQUEST);
  await report('time', performance.now() - start);

  const [tables, joins] = [untaggedTables(state), joinings(state)];
  const writes = Object.entries<(round: number) => Change[]>({
    table: (round) => tagging(tables[round] ?? ''),
    member: (round) => joins.slice(round, round + 1),
    policy: (round) => [{ op: 'policy.update', name: `policy${round}`, value: { enabled: false } }],
    user: (round) => [{ op: 'user.create', value: { name: `newcomer${round}` } }],
  });
  settle();
  for (const [name, changes] of writes) {
    const times = await repeat(ROUNDS, (round) =>
      waitFor(() => store.write(ADMINISTRATOR, METALAKE, changes(round), { route: 'bench' })),
    );
    await report(name, median(times));
  }
  assert.equal((await store.current(METALAKE)).revision, revision + ROUNDS * writes.length);
});
