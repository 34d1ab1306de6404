import { type Finding, identitiesOf, isInText, problems, refusalsOn, type Task, textOf } from '../../engine';
import { isRefusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { groupBy } from '../../model/maps';
import type { FilterPolicy, State, SystemPolicy } from '../../model/state';
import { apply } from '../apply';
import { renameAttributes, rewriteSql } from './corrections';
import { combine } from './dimensions';
import { except } from './except';
import type { Fix } from './fix';
import { disable, dropRetags, grantTraversal, remove, revoke } from './housekeeping';
import { narrow, untag } from './narrowing';
import { supersede } from './precedence';
import { carryTags } from './views/carry';
import { markReviewed } from './views/review';

export type { Fix } from './fix';

/** The ways to divide a finding's policies: those that say the same against the rest, and the reverse. Too many stay whole. */
function partsToFix(policies: SystemPolicy[]): { part: SystemPolicy[]; rest: SystemPolicy[] }[] {
  const alike = groupBy(policies, (policy) =>
    policy.type === 'system_access_control' ? policy.effect : textOf(policy),
  );
  if (alike.size > LIMITS.separatelyFixed) return [{ part: policies, rest: [] }];
  const groups = [...alike.values()];
  const parts = groups.map((part) => ({ part, rest: groups.filter((other) => other !== part).flat() }));
  return groups.length > 2 ? [...parts, ...parts.map(({ part, rest }) => ({ part: rest, rest: part }))] : parts;
}

function* candidates(state: State, finding: Finding, at: number): Task<Fix[]> {
  const policies = finding.policies.map((name) => state.policies.byName.get(name) as SystemPolicy);
  const revocations = finding.grants.map((grant) => revoke(state, grant));
  switch (finding.kind) {
    case 'DEAD_POLICY':
    case 'REDUNDANT':
      return [...policies.map(disable), ...policies.map(remove), ...revocations];
    case 'RESTRICTED_SOURCE':
      return [...(yield* carryTags(state, finding, at)), yield* markReviewed(state, finding, at)];
    case 'UNKNOWN_ATTRIBUTE':
      return policies.flatMap((policy) => renameAttributes(state, policy));
    case 'SUSPECT_SQL':
      return policies.flatMap((policy) => rewriteSql(state, policy));
    case 'TYPE_MISMATCH':
      return [];
    case 'OVERRIDDEN_TAG':
      return [dropRetags(finding)];
    case 'NO_TRAVERSAL': {
      const grants: Fix[] = [];
      for (const policy of policies) grants.push(...(yield* grantTraversal(state, finding, policy)));
      return [...grants, ...except(state, finding, at, policies)];
    }
  }

  const fixes = finding.kind === 'AMBIGUOUS_FILTER' ? combine(state, policies as FilterPolicy[]) : [];
  const parts = partsToFix(policies);
  for (const { part, rest } of parts) {
    const fits = part.length === 1 || part.length * rest.length <= LIMITS.namesInFix;
    if (rest.length > 0 && fits) fixes.push(supersede(state, part, rest));
  }
  const singly = policies.length <= LIMITS.separatelyFixed ? policies : [];
  fixes.push(...singly.flatMap((policy) => untag(state, finding, policy)));
  for (const { part, rest } of parts) fixes.push(...except(state, finding, at, part, rest));
  for (const policy of singly) fixes.push(...(yield* narrow(state, finding, policy)));
  return [...fixes, ...revocations.map((fix) => ({ ...fix, loosens: true }))];
}

/** Whether the write is accepted and removes the cause from the finding's objects, except those that the fix leaves. */
function* resolves(state: State, finding: Finding, { changes, leaves }: Fix, at: number): Task<boolean> {
  const left = new Set(leaves?.map(({ object }) => object));
  const objects = finding.objects.filter((name) => !left.has(name));
  if (changes.length === 0) return left.size > 0;
  const identities = new Set(identitiesOf(finding));
  const remains = (found: Finding): boolean => identitiesOf(found).some((identity) => identities.has(identity));
  try {
    const after = apply(state, changes);
    if (after === state) return false;
    const found = isInText(finding)
      ? problems(after, at, { classes: [], policies: () => false })
      : refusalsOn(after, at, objects);
    return !(yield* found).some(remains);
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

/** The writes that resolve a finding. Each is tried before it is offered. Needs `loadSqlParser()`. */
export function* fixesFor(state: State, finding: Finding, at: number): Task<Fix[]> {
  const fixes = new Map<string, Fix>();
  for (const fix of yield* candidates(state, finding, at)) {
    const write = JSON.stringify(fix.changes);
    if (!fixes.has(write) && (yield* resolves(state, finding, fix, at))) fixes.set(write, fix);
    yield;
  }
  return [...fixes.values()];
}
