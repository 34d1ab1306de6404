import { describe, expect, test } from 'vitest';
import { enough, seeds } from '../../../test/effort';
import { caseState, stateOf } from '../../../test/load';
import { randomDraft, randomSurgery } from '../../../test/random-draft';
import { dice, NOW, randomWorld } from '../../../test/random-world';
import { bruteForcePlan } from '../../../test/reference';
import { finish, plan } from '../../engine';
import { exportBundle } from '../../model/export';
import { isRefusal } from '../../model/faults';
import { apply } from '../apply';
import { rebase } from '../draft';
import { restore, revert } from '.';

const linesOf = ({ changes }) =>
  changes
    .flatMap(({ kind, action, users, objects }) =>
      users.names().flatMap((user) => objects.map((object) => `${kind} ${action} ${user} ${object}`)),
    )
    .sort();

test('a random draft’s plan is the brute-force difference, and applying and then reverting it leaves an empty plan', async () => {
  let lines = 0;
  for (const seed of seeds(80)) {
    const d = dice(seed);
    const world = randomWorld(d);
    const live = await stateOf(world);
    const draft = await randomDraft(d, world, live);
    const { state, stale } = rebase(live, draft.steps);
    expect(stale.size).toBe(0);
    const expected = bruteForcePlan(world, draft.world, NOW);
    expect(linesOf(finish(plan(live, state, NOW))), `seed ${seed}`).toEqual(expected);
    lines += expected.length;

    const applied = apply(
      live,
      draft.steps.flatMap(({ changes }) => changes),
    );
    expect(exportBundle(applied), `seed ${seed}`).toEqual(exportBundle(state));
    const reverted = apply(applied, revert(applied, live, applied));
    expect(finish(plan(live, reverted, NOW)).changes, `seed ${seed}`).toEqual([]);
  }
  expect(lines).toBeGreaterThan(enough(500));
});

test('any earlier state is restored whole, through renames, swaps, deletions and names used again', async () => {
  let writes = 0;
  for (const seed of seeds(150)) {
    const d = dice(seed);
    const states = [await stateOf(randomWorld(d))];
    for (let round = 0; round < 5; round++) {
      try {
        states.push(apply(states.at(-1), randomSurgery(d, states.at(-1))));
        writes++;
      } catch (error) {
        if (!isRefusal(error)) throw error;
      }
    }
    const [live, target] = [states.at(-1), d.pick(states)];
    const restored = apply(live, restore(live, target));
    expect(exportBundle(restored), `seed ${seed}`).toEqual(exportBundle(target));
    // Whoever never went away is still the same person, so their password stays theirs.
    for (const { id, name } of target.users.byId.values())
      if (live.users.byId.has(id)) expect(restored.users.byName.get(name).id).toBe(id);
  }
  expect(writes).toBeGreaterThan(enough(400));
});

describe('reverting one revision', () => {
  const LEADS = 'lakehouse.sales.leads';
  const tag = (object, value) => [{ op: 'tag.assign', object, tag: 'sensitivity', values: [value] }];
  const give = (role, name) => [{ op: 'role.give', role, kind: 'user', name }];

  async function reverted(write, later) {
    const before = await caseState('denies');
    const after = apply(before, write);
    const live = apply(after, later);
    return {
      actual: exportBundle(apply(live, revert(live, before, after))),
      withOnly: (changes) => exportBundle(apply(before, changes)),
    };
  }

  test.each([
    ['another role given to the same user', give('auditor', 'alice'), give('contractor', 'alice')],
    [
      'a comment on the same table',
      tag(LEADS, 'public'),
      [{ op: 'object.update', name: LEADS, value: { comment: 'Kept' } }],
    ],
    [
      'a rename of the role',
      give('auditor', 'alice'),
      [{ op: 'role.update', name: 'auditor', value: { name: 'inspector' } }],
    ],
    [
      'a rename of what a deleted policy named',
      [{ op: 'policy.delete', name: 'read_public' }],
      [{ op: 'role.update', name: 'analyst', value: { name: 'reader' } }],
    ],
  ])('keeps what came later: %s', async (_, write, later) => {
    const { actual, withOnly } = await reverted(write, later);
    expect(actual).toEqual(withOnly(later));
  });

  test('is refused, naming the thing, if a later revision changed the same part', async () => {
    await expect(reverted(tag(LEADS, 'public'), tag(LEADS, 'restricted'))).rejects.toThrow(`the object "${LEADS}"`);
  });

  test('is refused if what it renamed has been renamed again', async () => {
    const rename = (name, to) => [{ op: 'tag.update', name, value: { name: to } }];
    await expect(reverted(rename('sensitivity', 'level'), rename('level', 'risk'))).rejects.toThrow(
      'renamed again since, to "risk"',
    );
  });

  test('is refused rather than drop a table that was added to its schema later', async () => {
    const create = (fullName) => [{ op: 'object.create', value: { type: 'TABLE', fullName } }];
    await expect(reverted(create('lakehouse.new.a'), create('lakehouse.new.b'))).rejects.toThrow(
      'the object "lakehouse.new"',
    );
  });

  test('moves a locked tag back up the chain', async () => {
    const before = apply(await caseState('denies'), [
      { op: 'tag.create', value: { name: 'zone', locked: true } },
      { op: 'tag.assign', object: 'lakehouse', tag: 'zone', values: [] },
    ]);
    const after = apply(before, [
      { op: 'tag.unassign', object: 'lakehouse', tag: 'zone' },
      { op: 'tag.assign', object: LEADS, tag: 'zone', values: [] },
    ]);
    expect(exportBundle(apply(after, revert(after, before, after)))).toEqual(exportBundle(before));
  });
});
