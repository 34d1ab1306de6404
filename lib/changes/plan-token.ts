import { createHash } from 'node:crypto';
import type { Review } from '../engine';

/** Stays the same for as long as a plan does, and `also`, so that a write can be tied to what someone has read. */
export function planToken({ plan, risks, findings, broken }: Review, also: unknown): string {
  const hash = createHash('sha256');
  const causes = [findings.appear, findings.go].map((list) =>
    list.map(({ key, objects, users }) => [key, objects, users]),
  );
  for (const part of [also, ...plan.changes, ...risks, ...broken, causes]) hash.update(JSON.stringify(part));
  return hash.digest('base64url');
}
