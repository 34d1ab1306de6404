import { remember } from '../../model/maps';
import { columnName } from '../../model/names';
import type { DataObject } from '../../model/state';
import { type Action, actionsOf, isDataAction } from '../../model/vocabulary';
import { type Cohort, kindsOf, namesOf } from '../cohort';
import { readsRows } from '../judge';
import type { Closure } from '../lineage/closure';
import { type ShownPolicies, shownPolicies } from '../lineage/restrictions';
import { bitOf, type Match } from '../match';
import type { ObjectJudge } from '../object-judge';
import type { ColumnKind, Site } from '../site';
import type { Task } from '../task';
import { both, minus, NOBODY, type UserSet } from '../user-set';
import { refusedBy, type Verdict } from '../verdict';
import { missingColumns, type Vote } from '../votes';
import { Clashes } from './clashes';
import { Disagreements } from './disagreements';
import type { FindingKind } from './finding';
import type { Ledger } from './ledger';

/** Who gets as far as the allows and denies, and who is stopped before them for want of traversal. */
interface Way {
  readonly reaching: UserSet;
  readonly stranded: UserSet;
}

const disagree = (matches: readonly Match[]): boolean => matches.some(({ text }) => text !== matches[0]?.text);
const hasRivalMasks = ({ blocs }: ColumnKind): boolean => blocs.masks.length > 1 && disagree(blocs.masks);

/** Those of these users for whom a vote is not set aside. */
const heeding = (users: UserSet, { applies, stands }: Vote): UserSet =>
  stands === applies ? users : both(users, stands);

/** Traces the refusals that are findings back to the rules that cause them. */
export class RefusalTracer {
  private readonly clashes = new Map<FindingKind, Map<Action, Clashes>>();
  private readonly filters = new Disagreements('AMBIGUOUS_FILTER');
  private readonly masks = new Disagreements('AMBIGUOUS_MASK');
  /** That of the last schema. */
  private way: Way | undefined;
  private readonly shown: Closure<ShownPolicies>;

  constructor(
    private readonly ledger: Ledger,
    private readonly judge: ObjectJudge,
  ) {
    this.shown = shownPolicies(judge);
  }

  trace(cohort: Cohort): void {
    const { site, objects } = cohort;
    if (site.type === 'COLUMN') return;
    for (const action of actionsOf(site.type)) {
      if (site.blocs.actions & bitOf(action)) this.traceAccess(cohort, action);
      if (!readsRows(site.type, action)) continue;
      // Most leaves have nothing that could fail a read, and then no verdict is needed.
      const isFiltered = site.blocs.filters.length > 0;
      const hasRivals = kindsOf(cohort).some(hasRivalMasks);
      let access: Verdict | undefined;
      for (const leaf of objects) {
        if (
          !isFiltered &&
          !leaf.reads &&
          leaf.columns.length > 0 &&
          !(hasRivals && leaf.columns.some(({ tags }) => tags.length > 0 || hasRivalMasks(site.kindOf())))
        )
          continue;
        this.traceRead(site, (access ??= this.judge.access(site, action)), leaf);
      }
    }
  }

  /** Enters what is left in the ledger. */
  *finish(): Task<void> {
    for (const byAction of this.clashes.values()) {
      for (const clashes of byAction.values()) yield* clashes.enterIn(this.ledger, this.judge.crowd);
    }
    yield* this.filters.enterIn(this.ledger, this.judge);
    yield* this.masks.enterIn(this.ledger, this.judge);
  }

  private clashesOf(kind: FindingKind, action: Action): Clashes {
    const byAction = remember(this.clashes, kind, () => new Map<Action, Clashes>());
    return remember(byAction, action, () => new Clashes(kind, action));
  }

  private traceAccess(cohort: Cohort, action: Action): void {
    const { site } = cohort;
    const votes = this.judge.votesOn(site, action);
    const { reaching, stranded } = this.wayTo(site, action);
    const objects = this.ledger.numbered(namesOf(cohort));
    const denyingGrants = site.granted(action).rules.filter(({ effect }) => effect === 'DENY');
    const [strandings, conflicts] = [this.clashesOf('NO_TRAVERSAL', action), this.clashesOf('CONFLICT', action)];
    for (const allow of votes) {
      if (allow.match.reading !== 'allow') continue;
      strandings.note(allow.match, allow.match, stranded, objects);
      const among = heeding(reaching, allow);
      for (const grant of denyingGrants) conflicts.note(allow.match, grant, among, objects);
      for (const deny of votes) {
        if (deny.match.reading !== 'allow') conflicts.note(allow.match, deny.match, heeding(among, deny), objects);
      }
    }
  }

  private wayTo(site: Site, action: Action): Way {
    const { judge } = this;
    const { enabled } = judge.crowd;
    if (!isDataAction(action)) return { reaching: minus(enabled, judge.administrators(site)), stranded: NOBODY };
    const reaching = judge.entrance(site).allowed;
    if (reaching !== this.way?.reaching) this.way = { reaching, stranded: minus(enabled, reaching) };
    return this.way;
  }

  private traceRead(site: Site, access: Verdict, leaf: DataObject): void {
    const { ledger, judge } = this;
    const { fullName, columns } = leaf;
    const { action } = access;
    const verdict = judge.verdictOn(site, leaf, action, access);
    if (verdict.rejection !== access.rejection) {
      const refused = refusedBy(verdict);
      const hit = { objects: ledger.numbered([fullName]), action };
      const barred = refused.get('RESTRICTED_SOURCE') ?? NOBODY;
      for (const [policy, shownTo] of barred ? this.shown.of({ site, object: leaf }) : []) {
        const users = both(shownTo, barred);
        if (users) ledger.add('RESTRICTED_SOURCE', [policy], { ...hit, users });
      }
      const ambiguous = refused.get('AMBIGUOUS_FILTER');
      if (ambiguous) this.filters.note(verdict.filters, action, ambiguous, hit.objects);
      const broken = refused.get('BROKEN_FILTER') ?? NOBODY;
      for (const { policy, stands } of broken ? judge.apart(verdict.filters) : []) {
        const details = missingColumns(policy, columns);
        const users = details.length > 0 ? both(stands, broken) : NOBODY;
        if (users) ledger.add('BROKEN_FILTER', [policy], { ...hit, details, users });
      }
      const unknown = refused.get('UNKNOWN_COLUMNS') ?? NOBODY;
      const { denies, masks } = judge.column(site.kindOf(), access);
      for (const vote of [...denies, ...masks]) {
        this.clashesOf('UNKNOWN_COLUMNS', action).note(vote.match, vote.match, heeding(unknown, vote), hit.objects);
      }
    }

    const untagged = site.kindOf();
    for (const { name, tags } of columns) {
      const kind = tags.length > 0 ? site.kindOf(tags) : untagged;
      if (!hasRivalMasks(kind)) continue;
      const { masks, ambiguous } = judge.column(kind, verdict);
      const among = both(ambiguous, verdict.allowed);
      if (among) this.masks.note(masks, action, among, ledger.numbered([columnName(fullName, name)]));
    }
  }
}
