import { columnName } from '../../model/names';
import type { AccessPolicy, DataObject } from '../../model/state';
import { type Action, actionsOf, hasColumns } from '../../model/vocabulary';
import type { Cohort } from '../engine';
import { type Judge, readsRows, type Verdict } from '../judge';
import type { GrantRule } from '../rulebook';
import type { Site } from '../site';
import { remember } from '../support';
import { both, NOBODY, type UserSet } from '../user-set';
import { missingColumns, type Rewrite, textOf, type Vote } from '../votes';
import type { Cause, FindingKind, Hit, Ledger } from './finding';

type AccessVote = Vote<AccessPolicy>;

/** The causes that each allow has been seen to make: alone, with `null`, or with each deny. */
type Seen = Map<AccessVote, Map<AccessVote | GrantRule | null, Cause | null>>;

/** Traces the refusals that are findings back to the rules that cause them. */
export class RefusalTracer {
  /** Whom two rules hit depends on the object only through who cannot reach it, which changes seldom. */
  private readonly seen = new Map<Action, { readonly stranded: UserSet; readonly causes: Seen }>();

  constructor(
    private readonly ledger: Ledger,
    private readonly judge: Judge,
  ) {}

  trace({ site, objects }: Cohort): void {
    const { ledger, judge } = this;
    if (site.type === 'COLUMN' || (site.matches.all.length === 0 && !hasColumns(site.type))) return;
    for (const action of actionsOf(site.type)) {
      const reads = readsRows(site.type, action);
      if (!reads && !site.rulebook.actions.listed.has(action)) continue;
      const access = judge.access(site, action);
      this.traceAccess(site, access, objects);
      if (reads && access.allowed) for (const leaf of objects) traceRead(ledger, judge, site, access, leaf);
    }
  }

  private traceAccess(site: Site, { action, refused, votes }: Verdict, objects: readonly DataObject[]): void {
    const { crowd } = this.judge;
    const stranded = refused.get('NO_TRAVERSAL') ?? NOBODY;
    const conflicted = refused.get('CONFLICT') ?? NOBODY;
    if (!stranded && !conflicted) return;
    let seen = this.seen.get(action);
    if (seen?.stranded !== stranded) this.seen.set(action, (seen = { stranded, causes: new Map() }));

    const denies = !conflicted
      ? []
      : [
          ...votes.filter(({ match }) => match.reading !== 'allow'),
          ...site.granted(action).rules.filter(({ effect }) => effect === 'DENY'),
        ];
    const causeOf = (allow: AccessVote, deny: AccessVote | GrantRule | null): Cause | null => {
      if (!deny)
        return this.ledger.addIfAnyone('NO_TRAVERSAL', [allow.policy], {
          users: both(allow.applies, stranded),
          action,
        });
      const [rule, denied] =
        'stands' in deny ? [deny.policy, deny.stands] : [deny, crowd.members(deny.holders, 'held')];
      return this.ledger.addIfAnyone('CONFLICT', [allow.policy, rule], {
        users: both(both(allow.stands, denied), conflicted),
        action,
      });
    };
    const numbers = objects.map(({ fullName }) => this.ledger.numberOf(fullName));
    const rivals = [null, ...denies];
    for (const allow of votes) {
      if (allow.match.reading !== 'allow') continue;
      const causes = remember(seen.causes, allow, () => new Map());
      for (const deny of rivals) {
        let cause = causes.get(deny);
        if (cause === undefined) causes.set(deny, (cause = causeOf(allow, deny)));
        if (cause) for (const number of numbers) cause.objects.push(number);
      }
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

  for (const { name, tags } of columns) {
    const column = site.column(tags);
    if (column.matches.masks.length < 2) continue;
    const { masks, ambiguous } = judge.column(column, verdict);
    const among = both(ambiguous, verdict.allowed);
    if (among)
      traceDisagreement(ledger, 'AMBIGUOUS_MASK', masks, among, { objects: [columnName(fullName, name)], action });
  }
}

/** One cause for each two filters, or two masks, that differ and stand for the same one of these users. */
function traceDisagreement(
  ledger: Ledger,
  kind: FindingKind,
  votes: readonly Vote<Rewrite>[],
  among: UserSet | undefined,
  { objects, action }: Hit,
): void {
  if (!among) return;
  votes.forEach((one, at) => {
    for (const other of votes.slice(at + 1)) {
      if (textOf(one.policy) === textOf(other.policy)) continue;
      const users = both(both(among, one.stands), other.stands);
      ledger.addIfAnyone(kind, [one.policy, other.policy], { users, objects, action });
    }
  });
}
