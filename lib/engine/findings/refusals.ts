import { columnName } from '../../model/names';
import type { DataObject } from '../../model/state';
import { actionsOf } from '../../model/vocabulary';
import { settleColumns } from '../check';
import type { Cohort } from '../engine';
import { type Judge, lists, readsRows, type Verdict } from '../judge';
import type { Site } from '../site';
import { NOBODY, type UserSet } from '../user-set';
import { missingColumns, type Rewrite, textOf, type Vote } from '../votes';
import type { FindingKind, Hit, Ledger } from './finding';

/** Traces the refusals on a cohort that are findings back to the rules that cause them. */
export function traceRefusals(ledger: Ledger, judge: Judge, { site, objects }: Cohort): void {
  if (site.type === 'COLUMN') return;
  for (const action of actionsOf(site.type)) {
    const reads = readsRows(site.type, action);
    if (!reads && !site.matches.access.some(({ policy }) => lists(policy, action))) continue;
    const access = judge.access(site, action);
    traceAccess(ledger, judge, site, access, objects);
    if (reads && access.allowed !== NOBODY) for (const leaf of objects) traceRead(ledger, judge, site, access, leaf);
  }
}

function traceAccess(ledger: Ledger, judge: Judge, site: Site, verdict: Verdict, cohort: readonly DataObject[]): void {
  const { action, refused, votes } = verdict;
  const objects = cohort.map(({ fullName }) => fullName);
  const conflicted = refused.get('CONFLICT') ?? NOBODY;
  const stranded = refused.get('NO_TRAVERSAL') ?? NOBODY;
  for (const allow of votes) {
    if (allow.policy.effect !== 'ALLOW') continue;
    ledger.addIfAnyone('NO_TRAVERSAL', [allow.policy], { users: allow.applies & stranded, objects, action });
    const blocked = allow.stands & conflicted;
    if (blocked === NOBODY) continue;
    for (const { policy, stands } of votes) {
      if (policy.effect !== 'DENY') continue;
      ledger.addIfAnyone('CONFLICT', [allow.policy, policy], { users: blocked & stands, objects, action });
    }
    for (const grant of site.granted(action).rules) {
      if (grant.effect !== 'DENY') continue;
      const users = blocked & judge.crowd.members(grant.holders, 'held');
      ledger.addIfAnyone('CONFLICT', [allow.policy, grant], { users, objects, action });
    }
  }
}

function traceRead(ledger: Ledger, judge: Judge, site: Site, access: Verdict, { fullName, columns }: DataObject): void {
  const { action } = access;
  const verdict = judge.verdict(site, columns, action, access);
  const hit = { objects: [fullName], action };
  traceDisagreement(ledger, 'AMBIGUOUS_FILTER', verdict.filters, verdict.refused.get('AMBIGUOUS_FILTER'), hit);

  const broken = verdict.refused.get('BROKEN_FILTER') ?? NOBODY;
  for (const { policy, stands } of verdict.filters) {
    const details = missingColumns(policy, columns);
    if (details.length > 0) ledger.addIfAnyone('BROKEN_FILTER', [policy], { ...hit, details, users: stands & broken });
  }

  const unknown = verdict.refused.get('UNKNOWN_COLUMNS');
  if (unknown) {
    const { denies, masks } = judge.column(site.column(), access);
    for (const { policy, stands } of [...denies, ...masks]) {
      ledger.addIfAnyone('UNKNOWN_COLUMNS', [policy], { ...hit, users: stands & unknown });
    }
  }

  settleColumns(judge, site, columns, verdict).forEach(({ masks, ambiguous }, at) => {
    if (ambiguous === NOBODY) return;
    const objects = [columnName(fullName, columns[at]?.name ?? '')];
    traceDisagreement(ledger, 'AMBIGUOUS_MASK', masks, ambiguous & verdict.allowed, { objects, action });
  });
}

/** One cause for each two filters, or two masks, that differ and stand for the same one of these users. */
function traceDisagreement(
  ledger: Ledger,
  kind: FindingKind,
  votes: readonly Vote<Rewrite>[],
  among: UserSet | undefined,
  hit: Hit,
): void {
  if (!among) return;
  votes.forEach((one, at) => {
    for (const other of votes.slice(at + 1)) {
      if (textOf(one.policy) === textOf(other.policy)) continue;
      ledger.addIfAnyone(kind, [one.policy, other.policy], { ...hit, users: among & one.stands & other.stands });
    }
  });
}
