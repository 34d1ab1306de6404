import { createHash, type Hash } from 'node:crypto';
import { either, numbersIn, type Review, type Task, type UserList } from '../engine';
import { remember } from '../model/maps';
import { byText } from '../model/names';
import { runInSlices } from './slices';

/**
 * Hashes parts whose users share one index. Its numbers shift when anyone is added, and names would take seconds, so
 * each set is written as a flag for each user whom any of these parts names.
 */
function* addParts(hash: Hash, parts: readonly { readonly users: UserList }[]): Task<void> {
  const userIndex = parts[0]?.users.userIndex;
  const named = userIndex ? numbersIn(parts.map(({ users }) => users.set).reduce(either)) : [];
  hash.update(JSON.stringify([parts.length, named.map((number) => userIndex?.names[number])]));
  const places = new Uint32Array(userIndex?.names.length ?? 0);
  named.forEach((number, place) => (places[number] = place));
  for (const { users, ...rest } of parts) {
    const flags = new Uint8Array(named.length);
    for (const number of numbersIn(users.set)) flags[places[number] ?? 0] = 1;
    hash.update(JSON.stringify(rest)).update(flags);
    yield;
  }
}

function* digestOf({ plan, risks, newColumns, findings, broken }: Review): Task<string> {
  const hash = createHash('sha256');
  yield* addParts(hash, plan.changes);
  yield* addParts(hash, risks);
  // What the tag patterns make of a column is no part of the change.
  const columns = newColumns.map(({ object, users }) => ({ object, users }));
  yield* addParts(
    hash,
    columns.sort((a, b) => byText(a.object, b.object)),
  );
  for (const { violations, ...check } of broken) yield* addParts(hash.update(JSON.stringify(check)), violations);
  for (const side of [findings.appear, findings.go]) {
    yield* addParts(
      hash,
      side.map(({ key, policyIds, objects, users }) => ({ key, policyIds, objects, users })),
    );
  }
  return hash.digest('hex');
}

const digests = new WeakMap<Review, Promise<string>>();

/** A token that stays the same while the plan and `also` do, so that a write can be tied to what someone has read. */
export async function planToken(review: Review, also: unknown): Promise<string> {
  const digest = await remember(digests, review, () => runInSlices(digestOf(review)));
  return createHash('sha256')
    .update(JSON.stringify([digest, also]))
    .digest('base64url');
}
