import { createHash } from 'node:crypto';
import type { Review, Task } from '../engine';
import { remember } from '../engine/support';
import { runInSlices } from './slices';

/** Users are hashed by name, since their numbers shift when anyone is added. On a large plan that takes seconds. */
function* digestOf({ plan, risks, findings, broken }: Review): Task<string> {
  const hash = createHash('sha256');
  const causes = (['appear', 'go'] as const).flatMap((way) =>
    findings[way].map(({ key, objects, users }) => [way, key, objects, users]),
  );
  for (const part of [...plan.changes, ...risks, ...broken, ...causes]) {
    hash.update(JSON.stringify(part));
    yield;
  }
  return hash.digest('hex');
}

const digests = new WeakMap<Review, Promise<string>>();

/** Stays the same for as long as a plan does, and `also`, so that a write can be tied to what someone has read. */
export async function planToken(review: Review, also: unknown): Promise<string> {
  const digest = await remember(digests, review, () => runInSlices(digestOf(review)));
  return createHash('sha256')
    .update(JSON.stringify([digest, also]))
    .digest('base64url');
}
