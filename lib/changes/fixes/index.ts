import { type Finding, refusalsOn, type Task } from '../../engine';
import { isRefusal } from '../../model/faults';
import type { State, SystemPolicy } from '../../model/state';
import { apply } from '../apply';
import type { Fix } from './fix';
import { disable, dropRetags, grantTraversal, remove, revoke } from './housekeeping';
import { except, narrow, untag } from './narrowing';
import { join, supersede } from './precedence';
import { carryTags } from './views/carry';
import { markReviewed } from './views/review';

export type { Fix } from './fix';

function* candidates(state: State, finding: Finding, at: number): Task<Fix[]> {
  const policies = finding.policies.map((name) => state.policies.byName.get(name) as SystemPolicy);
  const revocations = finding.grants.map((grant) => revoke(state, grant));
  const exceptions = (): Fix[] => policies.map((policy) => except(state, finding, policy));
  switch (finding.kind) {
    case 'DEAD_POLICY':
    case 'REDUNDANT':
      return [...policies.map(disable), ...policies.map(remove), ...revocations];
    case 'RESTRICTED_SOURCE':
      return [...(yield* carryTags(state, finding, at)), yield* markReviewed(state, finding, at)];
    case 'OVERRIDDEN_TAG':
      return [dropRetags(finding)];
    case 'NO_TRAVERSAL':
      return [...policies.flatMap((policy) => grantTraversal(state, finding, policy)), ...exceptions()];
  }

  const fixes: Fix[] = [];
  const [one, other] = policies;
  if (one?.type === 'system_row_filter' && other?.type === 'system_row_filter')
    fixes.push(join(state, finding, one, other));
  if (one && other) fixes.push(supersede(state, one, other), supersede(state, other, one));
  fixes.push(...policies.flatMap((policy) => untag(state, finding, policy)), ...exceptions());
  for (const policy of policies) fixes.push(...(yield* narrow(state, finding, policy)));
  return [...fixes, ...revocations];
}

/** Whether the write is accepted, and the cause then no longer hits the finding's objects, but for those that the fix names. */
function* mends(state: State, { key, objects: hit }: Finding, { changes, leaves }: Fix, at: number): Task<boolean> {
  const left = new Set(leaves?.map(({ object }) => object));
  const objects = hit.filter((name) => !left.has(name));
  if (changes.length === 0) return left.size > 0;
  try {
    const after = apply(state, changes);
    return after !== state && !(yield* refusalsOn(after, at, objects)).some((finding) => finding.key === key);
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

/** The writes that mend a finding, each of them tried first. Needs `loadSqlParser()`. */
export function* fixesFor(state: State, finding: Finding, at: number): Task<Fix[]> {
  const fixes = new Map<string, Fix>();
  for (const fix of yield* candidates(state, finding, at)) {
    const write = JSON.stringify(fix.changes);
    if (!fixes.has(write) && (yield* mends(state, finding, fix, at))) fixes.set(write, fix);
    yield;
  }
  return [...fixes.values()];
}
