import { NONE } from '../model/maps';
import type { AccessRequest, Column, Decision, State } from '../model/state';
import type { Action, Mask, Reason } from '../model/vocabulary';
import { engineOf, type Located } from './engine';
import { readsRows } from './judge';
import { NO_MATCHES } from './match';
import { ObjectJudge } from './object-judge';
import { actionOn } from './request';
import type { ColumnKind, Site } from './site';
import type { ColumnVerdict } from './verdict';

/** The engine has no clock, so a request must say when it is made. */
export type TimedRequest = AccessRequest & { readonly at: number };

export const denial = (reason: Reason): Decision => ({ allowed: false, reason, filter: null, masks: {}, hidden: [] });

/** Decides one request. Throws a `Refusal` if the action does not fit the object. */
export function check(state: State, request: TimedRequest): Decision {
  const engine = engineOf(state);
  const located = engine.locate(request.object);
  const action = located && actionOn(located, request.action);
  const person = engine.person(request.user, request.activeRoles);
  if (!person) return denial('UNKNOWN_USER');
  if (!located || !action) return denial('UNKNOWN_OBJECT');
  return decide(new ObjectJudge(engine, person, request.at), located, action);
}

export interface RuledColumn {
  readonly name: string;
  readonly kind: ColumnKind;
}

/** Those of a leaf's columns that any policy matches, in order. The others are clear. */
export function ruledColumns(leaf: Site, columns: readonly Column[]): readonly RuledColumn[] {
  const untagged = leaf.kindOf();
  let ruled: RuledColumn[] | undefined;
  for (const { name, tags } of columns) {
    const kind = tags.length > 0 ? leaf.kindOf(tags) : untagged;
    if (kind.blocs !== NO_MATCHES) (ruled ??= []).push({ name, kind });
  }
  return ruled?.slice() ?? NONE;
}

/** Why a column is hidden from the one person being judged, if it is. */
export const hiddenBecause = ({ denied, ambiguous }: ColumnVerdict): Reason | undefined =>
  denied ? 'DENIED' : ambiguous ? 'AMBIGUOUS_MASK' : undefined;

/** The mask on a column for the one person being judged, if it is masked. */
export const maskOn = ({ masked, masks }: ColumnVerdict): Mask | undefined =>
  masked ? masks.find(({ stands }) => stands)?.policy.mask : undefined;

/** Reads a decision off the verdicts of a judge whose crowd is one person. */
function decide(judge: ObjectJudge, located: Located, action: Action): Decision {
  const { site, object, column } = located;
  const verdict = judge.verdictOn(site, object, action);
  if (verdict.rejection && !verdict.allowed) return denial(verdict.rejection.reason);

  let masks: [string, Mask][] | undefined;
  const hidden: string[] = [];
  if (readsRows(site.type, action)) {
    for (const { name, kind } of (located.ruled ??= ruledColumns(site, column ? [column] : object.columns))) {
      const settled = judge.column(kind, verdict);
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
