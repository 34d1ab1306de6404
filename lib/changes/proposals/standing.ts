/** An approval gives a policy, not a read: other rules can refuse it, and the policy can be changed or end. */
import { check, explain } from '../../engine';
import type { DataObject, State, User } from '../../model/state';
import { cachedSearch, findObject } from '../../model/tree';
import { readActionOf, type Reason } from '../../model/vocabulary';
import type { ReadRequest } from './proposal';

const renamedLeaves = cachedSearch(({ originalName }) => originalName !== undefined);

/** The leaf that was asked for, under the name that it has now. */
export function requestedLeaf(state: State, { object, objectId }: ReadRequest): DataObject | undefined {
  const named = findObject(state, object)?.object;
  return named?.id === objectId ? named : renamedLeaves(state.catalogs).find(({ id }) => id === objectId);
}

export const STANDINGS = ['readable', 'refused', 'ended', 'gone'] as const;

export interface Standing {
  readonly status: (typeof STANDINGS)[number];
  /** Why it is refused. */
  readonly reason?: Reason;
  readonly summary?: string;
}

/** Whether the user of an approved request can read its leaf at this moment. */
export function standingOf(state: State, user: User | undefined, request: ReadRequest, at: number): Standing {
  const leaf = requestedLeaf(state, request);
  const action = leaf && readActionOf(leaf.type);
  if (request.until <= at) return { status: 'ended' };
  if (!user || !leaf || !action) return { status: 'gone' };
  const asked = { user: user.name, action, object: leaf.fullName, at };
  if (check(state, asked).allowed) return { status: 'readable' };
  const { reason, explanation } = explain(state, asked);
  return { status: 'refused', reason, summary: explanation.summary };
}
