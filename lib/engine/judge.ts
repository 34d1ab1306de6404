import { NONE, remember } from '../model/maps';
import type { AccessPolicy, Column, FilterPolicy, SystemPolicy } from '../model/state';
import {
  type Action,
  hasColumns,
  isDataAction,
  isLeafType,
  LEAVES,
  type ObjectType,
  type Privilege,
  readActionOf,
  type TraversalPrivilege,
} from '../model/vocabulary';
import { type Granted, grantedBy } from './grants';
import { ANY_ACTION, bitOf, type Match, type Matches, NO_MATCHES } from './match';
import { type Crowd, NO_PARTY, type Party } from './party';
import type { Rule } from './rulebook';
import type { ColumnKind, Place, Site } from './site';
import { both, either, minus, NOBODY, type UserSet } from './user-set';
import { CLEAR, type ColumnVerdict, Sieve, type Verdict } from './verdict';
import {
  type CombinedFilters,
  combineFilters,
  disagreeing,
  isInForce,
  missingColumns,
  reachOfAny,
  setAside,
  standing,
  type Vote,
  voteOf,
} from './votes';

export const readsRows = (type: ObjectType, action: Action): boolean =>
  hasColumns(type) && action === readActionOf(type);

export const lists = (policy: AccessPolicy, action: Action): boolean =>
  (policy.actions as readonly Action[]).includes(action);

/** The write action that, when allowed, stands in for a missing allow on this read. */
export const impliedBy = (type: ObjectType, action: Action): Action | undefined =>
  isLeafType(type) && action === LEAVES[type].read ? LEAVES[type].write : undefined;

/** A judge who has been asked this often is likely to be asked more, and starts to remember. */
const FEW_BALLOTS = 16;

type ReadVotes = Pick<Verdict, 'action' | 'votes'>;

interface Memory {
  readonly votes: Map<Match, Vote | null>;
  readonly filters: Map<Matches['filters'], CombinedFilters>;
  /** For each read action. */
  readonly columns: Map<Action, Map<Matches, ColumnVerdict>>;
}

/** Combines the rules that match a site into decisions. Every answer of the engine comes through here. */
export class Judge {
  private ballots = 0;
  private memory: Memory | undefined;
  private reduced: Map<Granted, Granted> | undefined;
  // Leaves come a schema at a time, so what holds for the last one is kept.
  private owned: Place | undefined;
  private owning = NOBODY;
  private entered: Place | undefined;
  private entering: Sieve | undefined;

  constructor(
    readonly crowd: Crowd,
    readonly at: number,
    /** Decide as if this rule did not exist. */
    private readonly omitted?: Rule,
  ) {}

  /** The verdict on an object that reads no other. For one that may be a view, ask an `ObjectJudge`. */
  verdict(site: Site, columns: readonly Column[], action: Action, access = this.access(site, action)): Verdict {
    if ((site.blocs.filters.length === 0 && columns.length > 0) || !readsRows(site.type, action)) return access;
    const sieve = new Sieve(access.allowed, access.rejection);
    const { votes: filters, ambiguous, byColumns } = this.combinedFilters(site);
    sieve.refuse('AMBIGUOUS_FILTER', ambiguous);
    sieve.refuse(
      'BROKEN_FILTER',
      standing(byColumns.filter(({ policy }) => missingColumns(policy, columns).length > 0)),
    );
    if (columns.length === 0) sieve.refuse('UNKNOWN_COLUMNS', this.column(site.kindOf(), access).obscured);
    return { action, allowed: sieve.allowed, rejection: sieve.rejection, votes: access.votes, filters };
  }

  /** The part of a verdict that does not depend on the object's columns. */
  access(site: Site, action: Action): Verdict {
    const isData = isDataAction(action);
    const entrance = isData ? this.entrance(site) : this.enabled();
    const administrators = isData ? NOBODY : this.administrators(site);
    const sieve = new Sieve(minus(entrance.allowed, administrators), entrance.rejection);

    const votes = this.votesOn(site, action);
    const grants = this.granted(site, action);
    let allowedByPolicy = NOBODY;
    let denied = this.crowd.members(grants.deny, 'held');
    for (const { match, stands } of votes) {
      if (match.reading === 'allow') allowedByPolicy = either(allowedByPolicy, stands);
      else denied = either(denied, stands);
    }
    sieve.refuse('CONFLICT', both(denied, allowedByPolicy));
    sieve.refuse('DENIED', denied);

    if (sieve.allowed) {
      let allows = this.or(allowedByPolicy, grants.allow);
      if (allows !== this.crowd.all) allows = either(allows, this.owners(site.parent));
      if (action !== 'MANAGE_GRANTS' || !isLeafType(site.type)) allows = this.or(allows, site.owners);
      const write = allows === this.crowd.all ? undefined : impliedBy(site.type, action);
      // The owners are in already, so only a grant or a policy for the write action can add anyone.
      if (write && site.ruledActions & bitOf(write)) allows = either(allows, this.access(site, write).allowed);
      sieve.require(allows, 'NO_ALLOW');
    }
    return { action, allowed: either(sieve.allowed, administrators), rejection: sieve.rejection, votes, filters: NONE };
  }

  /** Those of the access policies. */
  votesOn(site: Site, action: Action): readonly Vote<AccessPolicy>[] {
    return setAside(this.cast(site.blocs.access, bitOf(action)));
  }

  filtersOn(site: Site): readonly Vote<FilterPolicy>[] {
    return this.combinedFilters(site).votes;
  }

  /** Settles a kind of column under the verdict on reading its leaf. */
  column({ blocs }: ColumnKind, read: ReadVotes): ColumnVerdict {
    if (blocs === NO_MATCHES) return CLEAR;
    // The leaf has a say only where one of its allows supersedes a deny.
    if (!this.memory || read.votes.some(({ supersedes }) => supersedes)) return this.settle(blocs, read);
    const known = remember(this.memory.columns, read.action, () => new Map<Matches, ColumnVerdict>());
    return remember(known, blocs, () => this.settle(blocs, read));
  }

  /** Who is enabled and can reach a leaf. */
  entrance({ catalog, parent }: Site): Readonly<Sieve> {
    if (parent === this.entered && this.entering) return this.entering;
    const sieve = this.enabled();
    sieve.require(both(this.passing(catalog, 'USE_CATALOG'), this.passing(parent, 'USE_SCHEMA')), 'NO_TRAVERSAL');
    this.entered = parent;
    return (this.entering = sieve);
  }

  passing(place: Place, privilege: TraversalPrivilege): UserSet {
    const { allow, deny } = this.granted(place, privilege);
    const granted = this.crowd.members(allow, 'active');
    const allowed = granted === this.crowd.all ? granted : either(granted, this.owners(place));
    return minus(allowed, this.crowd.members(deny, 'held'));
  }

  /** The enabled owners of the metalake, whom no rule keeps from a stewardship action. */
  administrators({ rulebook }: Place): UserSet {
    return both(this.crowd.enabled, this.crowd.members(rulebook.metalakeOwners, 'active'));
  }

  /** The `OWNER`s here and above. */
  owners(place: Place): UserSet {
    if (place === this.owned) return this.owning;
    let owners = NOBODY;
    for (let at: Place | undefined = place; at; at = at.parent) owners = this.or(owners, at.owners);
    this.owned = place;
    return (this.owning = owners);
  }

  /** The same votes, with one for each policy of a bloc. */
  apart<P extends SystemPolicy>(votes: readonly Vote<P>[]): readonly Vote<P>[] {
    return votes.flatMap((vote) => (vote.match.parts ? this.cast(vote.match.parts) : vote));
  }

  private enabled(): Sieve {
    const sieve = new Sieve(this.crowd.all);
    sieve.require(this.crowd.enabled, 'USER_DISABLED');
    return sieve;
  }

  /** Adds those to whom a party gives access, unless everyone is in already. */
  private or(users: UserSet, party: Party): UserSet {
    return party === NO_PARTY || users === this.crowd.all ? users : either(users, this.crowd.members(party, 'active'));
  }

  private combinedFilters({ blocs: { filters } }: Site): CombinedFilters {
    const combine = (): CombinedFilters => combineFilters(setAside(this.cast(filters)));
    return this.memory ? remember(this.memory.filters, filters, combine) : combine();
  }

  private settle({ access, masks: masking }: Matches, read: ReadVotes): ColumnVerdict {
    const denies = setAside(this.cast(access, bitOf(read.action)), read.votes);
    const masks = setAside(this.cast(masking));
    const denied = standing(denies);
    const ambiguous = minus(disagreeing(masks), denied);
    const hidden = either(denied, ambiguous);
    const masked = minus(standing(masks), hidden);
    return { denied, ambiguous, hidden, masked, obscured: either(hidden, masked), denies, masks };
  }

  private granted(place: Place, privilege: Privilege): Granted {
    const granted = place.granted(privilege);
    if (!this.omitted || !('privilege' in this.omitted)) return granted;
    const without = (): Granted => grantedBy(granted.rules.filter((rule) => rule !== this.omitted));
    return remember((this.reduced ??= new Map<Granted, Granted>()), granted, without);
  }

  /** The votes of the policies that list one of these actions and apply to anyone. */
  private cast<P extends SystemPolicy>(matches: readonly Match<P>[], actions = ANY_ACTION): readonly Vote<P>[] {
    if (matches.length === 0) return NONE;
    if (++this.ballots === FEW_BALLOTS) this.memory = { votes: new Map(), filters: new Map(), columns: new Map() };
    let votes: Vote<P>[] | undefined;
    for (const match of matches) {
      const vote = match.actions & actions ? this.voteOn(match) : null;
      if (!vote) continue;
      if (votes) votes.push(vote);
      else votes = [vote];
    }
    return votes ?? NONE;
  }

  private voteOn<P extends SystemPolicy>(match: Match<P>): Vote<P> | null {
    const known = this.memory?.votes.get(match) as Vote<P> | null | undefined;
    if (known !== undefined) return known;
    const applies = isInForce(match, this.at) ? this.reach(match) : NOBODY;
    const vote = applies ? voteOf(match, applies, this.crowd) : null;
    this.memory?.votes.set(match, vote);
    return vote;
  }

  private reach(match: Match): UserSet {
    const { crowd, omitted } = this;
    const isOmitted = ({ policy }: Match): boolean => policy === omitted;
    if (!omitted || !(match.parts ?? [match]).some(isOmitted)) return crowd.reach(match);
    return reachOfAny(match.parts?.filter((part) => !isOmitted(part)) ?? NONE, crowd);
  }
}
