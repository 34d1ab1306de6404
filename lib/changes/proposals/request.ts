import { check, datesAfter, engineOf, explain, summarize, type Task } from '../../engine';
import type { Change } from '../../model/change';
import { describeScope } from '../../model/describe';
import { disabledFrom } from '../../model/enabled';
import { refusalAt } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import { freeName } from '../../model/names';
import { type AccessRequest, type DataObject, type State, SYSTEM_ALL, type User } from '../../model/state';
import { DAY_MS, formatTime, parseTime } from '../../model/time';
import { findObject } from '../../model/tree';
import { counted, quote } from '../../model/values';
import { type DataAction, readActionOf } from '../../model/vocabulary';
import { type TraversalGrants, traversalGrants } from '../traversal';
import type { ReadRequest } from './proposal';

function leafNamed(state: State, name: string): { leaf: DataObject; action: DataAction } {
  const found = findObject(state, name);
  if (!found) throw refusalAt('object', `There is no object ${quote(name)}.`);
  const action = readActionOf(found.column ? 'COLUMN' : found.object.type);
  if (action) return { leaf: found.object, action };
  throw refusalAt('object', `${quote(name)} is not a table or another leaf, so it cannot be asked for.`);
}

/** Only a policy that starts or ends can change a decision, so no other moments need be tried. */
function firstRefusal(state: State, asked: AccessRequest, now: number, until: number): number | undefined {
  // No request gives anything beyond the user's own end date.
  const end = Math.min(until, disabledFrom(state.users.byName.get(asked.user)));
  const dates = datesAfter(engineOf(state).root.policyIndex.policies, now).filter((date) => date < end);
  return [now, ...dates].find((at) => !check(state, { ...asked, at }).allowed);
}

/** Whether the user needs no request to read the leaf until then. */
export function readsUntil(state: State, user: User, { object, until }: ReadRequest, now: number): boolean {
  const asked = { user: user.name, action: leafNamed(state, object).action, object };
  return firstRefusal(state, asked, now, until) === undefined;
}

/** What someone asked for, checked. Access that would end sooner can be asked for again. */
export function readRequest(
  state: State,
  user: User,
  asked: { object: string; until: string },
  at: number,
): ReadRequest {
  const { leaf } = leafNamed(state, asked.object);
  const until = asked.until === '' ? 'Say until when you need it.' : parseTime(asked.until);
  if (typeof until === 'string') throw refusalAt('until', until);
  if (until <= at) throw refusalAt('until', `${quote(asked.until)} is not in the future.`);
  if (until > at + LIMITS.requestDays * DAY_MS)
    throw refusalAt('until', `${quote(asked.until)} is more than ${LIMITS.requestDays} days away.`);
  const request = { object: leaf.fullName, objectId: leaf.id, until };
  if (readsUntil(state, user, request, at))
    throw refusalAt('object', `You can already read ${quote(request.object)} until then.`);
  return request;
}

/** The ordinary policy that grants a request. Anyone may browse policies, so it does not hold the reason. */
export function changesGranting(state: State, user: User, request: ReadRequest, id: number): Change[] {
  const { leaf, action } = leafNamed(state, request.object);
  if (leaf.id !== request.objectId)
    throw refusalAt('object', `${quote(request.object)} has been dropped and made again since it was asked for.`);
  const content = {
    actions: [action],
    subjects: { users: [user.name] },
    scope: describeScope(leaf.fullName),
    validUntil: formatTime(request.until),
  };
  const name = freeName(`access_request_${id}`, (taken) => state.policies.byName.has(taken));
  const bindings = [{ tag: SYSTEM_ALL.name }];
  return [{ op: 'policy.create', value: { name, policyType: 'system_access_control', content, bindings } }];
}

/** The grants that would let this user alone enter a leaf's catalog and schema. No role that others use is widened. */
export const entryFor = (state: State, user: User, leaf: string): Task<TraversalGrants> =>
  traversalGrants(state, [{ subjects: { users: [user.id] }, places: [leaf] }]);

/** What granting a request would still not give. */
export interface RemainingLimits {
  /** Why the read would be refused all the same, a sentence each. */
  readonly obstacles: readonly { readonly from?: number; readonly sentence: string }[];
  /** What an allowed read would be short of, such as "2 columns masked". */
  readonly limits: readonly string[];
}

/** `granted` is the state with the request's policy. */
export function remainingLimitsOf(
  granted: State,
  user: User,
  { object, until }: ReadRequest,
  now: number,
): RemainingLimits {
  const asked = { user: user.name, action: leafNamed(granted, object).action, object };

  const refusalsAt = (at: number): string[] => {
    const { explanation, ...decision } = explain(granted, { ...asked, at });
    if (decision.allowed) return [];
    const denies = explanation.steps.some(
      (step) =>
        step.kind !== 'ownership' && step.effect === 'DENY' && (step.kind === 'grant' || step.status === 'COUNTED'),
    );
    // A decision has one reason, and missing traversal hides a deny, so the deny is reported too. The request's own
    // allow is left out.
    const deny = denies ? [summarize({ ...asked, at }, { ...decision, reason: 'DENIED' }, explanation)] : [];
    return decision.reason === 'CONFLICT' ? deny : [explanation.summary, ...deny];
  };

  const from = firstRefusal(granted, asked, now, until);
  const { filter, masks, hidden } = check(granted, { ...asked, at: now });
  const masked = Object.keys(masks).length;
  return {
    obstacles:
      from === undefined ? [] : refusalsAt(from).map((sentence) => ({ sentence, from: from > now ? from : undefined })),
    limits: [
      ...(filter === null ? [] : ['its rows filtered']),
      ...(masked > 0 ? [`${counted(masked, 'column')} masked`] : []),
      ...(hidden.length > 0 ? [`${counted(hidden.length, 'column')} hidden`] : []),
    ],
  };
}
