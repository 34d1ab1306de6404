import { columnName } from '../../model/names';
import type { AccessPolicy, DataObject } from '../../model/state';
import { type Action, actionsOf, isDataAction } from '../../model/vocabulary';
import type { Cohort } from '../engine';
import { type Judge, readsRows, type Verdict } from '../judge';
import type { GrantRule } from '../rulebook';
import type { Site } from '../site';
import { remember } from '../support';
import { both, minus, NOBODY, type UserSet } from '../user-set';
import { missingColumns, type Rewrite, textOf, type Vote } from '../votes';
import type { Cause, FindingKind, Hit, Ledger } from './finding';

type AccessVote = Vote<AccessPolicy>;

interface Seen {
  readonly reaching: UserSet;
  readonly stranded: UserSet;
  /** What each allow has been seen to cause: with each deny, and under its own key, alone. */
  readonly causes: Map<AccessVote, Map<AccessVote | GrantRule, Cause | null>>;
}

/** Traces the refusals that are findings back to the rules that cause them. */
export class RefusalTracer {
  /** Whom two rules hit depends on the object only through who cannot reach it, which changes seldom. */
  private readonly seen = new Map<Action, Seen>();

  constructor(
    private readonly ledger: Ledger,
    private readonly judge: Judge,
  ) {}

  trace({ site, objects }: Cohort): void {
    const { ledger, judge } = this;
    if (site.type === 'COLUMN') return;
    for (const action of actionsOf(site.type)) {
      // Most objects have nothing that could clash, and then the verdict is not needed.
      let access: Verdict | undefined;
      const verdict = (): Verdict => (access ??= judge.access(site, action));
      if (site.rulebook.actions.listed.has(action)) this.traceAccess(site, action, verdict, objects);
      if (!readsRows(site.type, action)) continue;
      for (const leaf of objects) if (mayFailRead(site, leaf)) traceRead(ledger, judge, site, verdict(), leaf);
    }
  }

  private traceAccess(site: Site, action: Action, verdict: () => Verdict, objects: readonly DataObject[]): void {
    const votes = this.judge.votesOn(site, action);
    if (votes.length === 0) return;
    const { stranded, causes } = this.seenFor(site, action);
    const denies = [
      ...votes.filter(({ match }) => match.reading !== 'allow'),
      ...site.granted(action).rules.filter(({ effect }) => effect === 'DENY'),
    ];
    const causeOf = (allow: AccessVote, deny: AccessVote | GrantRule): Cause | null => {
      if (deny === allow)
        return this.ledger.addIfAnyone('NO_TRAVERSAL', [allow.policy], {
          users: both(allow.applies, stranded),
          action,
        });
      const [rule, denied] =
        'stands' in deny ? [deny.policy, deny.stands] : [deny, this.judge.crowd.members(deny.holders, 'held')];
      const opposed = both(allow.stands, denied);
      const users = opposed && both(opposed, verdict().refused.get('CONFLICT') ?? NOBODY);
      return this.ledger.addIfAnyone('CONFLICT', [allow.policy, rule], { users, action });
    };
    const numbers = objects.map(({ fullName }) => this.ledger.numberOf(fullName));
    for (const allow of votes) {
      if (allow.match.reading !== 'allow') continue;
      const known = remember(causes, allow, () => new Map());
      for (const deny of denies.length > 0 ? [allow, ...denies] : [allow]) {
        let cause = known.get(deny);
        if (cause === undefined) known.set(deny, (cause = causeOf(allow, deny)));
        if (cause) for (const number of numbers) cause.objects.push(number);
      }
    }
  }

  private seenFor(site: Site, action: Action): Seen {
    const { all, enabled } = this.judge.crowd;
    const reaching = isDataAction(action) ? this.judge.traversal(site) : all;
    let seen = this.seen.get(action);
    if (seen?.reaching !== reaching)
      this.seen.set(action, (seen = { reaching, stranded: minus(enabled, reaching), causes: new Map() }));
    return seen;
  }
}

const mayFailRead = (site: Site, { columns }: DataObject): boolean =>
  site.matches.filters.length > 0 ||
  columns.length === 0 ||
  columns.some(({ tags }) => site.column(tags).matches.masks.length > 1);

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
