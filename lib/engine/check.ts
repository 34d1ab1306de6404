import type { AccessRequest, Column, Decision, State } from '../model/state';
import type { Action, Mask, Reason } from '../model/vocabulary';
import { engineOf, type Target } from './engine';
import { type ColumnVerdict, Judge, readsRows, type Verdict } from './judge';
import { actionOn } from './request';
import type { Site } from './site';

/** The engine has no clock, so a request must say when it is made. */
export type TimedRequest = AccessRequest & { readonly at: number };

export const denial = (reason: Reason): Decision => ({ allowed: false, reason, filter: null, masks: {}, hidden: [] });

/** Decides one request. Throws a `Refusal` if the action does not fit the object. */
export function check(state: State, request: TimedRequest): Decision {
  const engine = engineOf(state);
  const located = engine.locate(request.object);
  if (located) actionOn(located, request.action);
  const person = engine.person(request.user, request.activeRoles);
  if (!person) return denial('UNKNOWN_USER');
  if (!located) return denial('UNKNOWN_OBJECT');
  return decide(new Judge(person, request.at), located, request.action);
}

/** Settles each of these columns of a leaf. The untagged ones are settled together. */
export function settleColumns(judge: Judge, leaf: Site, columns: readonly Column[], read: Verdict): ColumnVerdict[] {
  let untagged: ColumnVerdict | undefined;
  return columns.map(({ tags }) =>
    tags.length > 0 ? judge.column(leaf.column(tags), read) : (untagged ??= judge.column(leaf.column(), read)),
  );
}

/** Why a column is hidden from the one person being judged, if it is. */
export const hiddenBecause = ({ denied, ambiguous }: ColumnVerdict): Reason | undefined =>
  denied ? 'DENIED' : ambiguous ? 'AMBIGUOUS_MASK' : undefined;

/** The mask on a column for the one person being judged, if it is masked. */
export const maskOn = ({ masked, masks }: ColumnVerdict): Mask | undefined =>
  masked ? masks.find(({ stands }) => stands)?.policy.mask : undefined;

/** Reads a decision off the verdicts of a judge whose crowd is one person. */
export function decide(judge: Judge, { site, object, column }: Target, action: Action): Decision {
  const verdict = judge.verdict(site, object.columns, action);
  if (!verdict.allowed) for (const reason of verdict.refused.keys()) return denial(reason);

  let masks: [string, Mask][] | undefined;
  const hidden: string[] = [];
  if (readsRows(object.type, action)) {
    const untagged = judge.column(site.column(), verdict);
    for (const { name, tags } of column ? [column] : object.columns) {
      const settled = tags.length > 0 ? judge.column(site.column(tags), verdict) : untagged;
      const reason = hiddenBecause(settled);
      if (reason && column) return denial(reason);
      if (reason) hidden.push(name);
      const mask = maskOn(settled);
      if (mask) (masks ??= []).push([name, mask]);
    }
  }
  const filter = verdict.filters.find(({ stands }) => stands)?.policy.filter ?? null;
  return { allowed: true, reason: 'ALLOWED', filter, masks: masks ? Object.fromEntries(masks) : {}, hidden };
}
