import type { AccessPolicy, Column, FilterPolicy, MaskPolicy, SystemPolicy } from '../model/state';
import {
  type Action,
  hasColumns,
  isDataAction,
  isLeafType,
  LEAVES,
  type ObjectType,
  type Privilege,
  readActionOf,
  type Reason,
  type TraversalPrivilege,
} from '../model/vocabulary';
import { ANY_ACTION, bitOf, type Match } from './match';
import type { Crowd } from './party';
import { type Granted, grantedBy, type Rule } from './rulebook';
import type { Place, Site } from './site';
import { remember } from './support';
import { both, differing, either, minus, NOBODY, type UserSet } from './user-set';
import { disagreeing, missingColumns, setAside, standing, type Vote, voteOf } from './votes';

/** The decisions of a whole crowd on one action and one object. */
export interface Verdict {
  readonly action: Action;
  readonly allowed: UserSet;
  /** Everyone else, under the first reason that holds for them. */
  readonly refused: ReadonlyMap<Reason, UserSet>;
  readonly votes: readonly Vote<AccessPolicy>[];
  readonly filters: readonly Vote<FilterPolicy>[];
}

/** What becomes of a column for those who may read its leaf. */
export interface ColumnVerdict {
  readonly denied: UserSet;
  readonly ambiguous: UserSet;
  readonly masked: UserSet;
  readonly denies: readonly Vote<AccessPolicy>[];
  readonly masks: readonly Vote<MaskPolicy>[];
}

const CLEAR: ColumnVerdict = { denied: NOBODY, ambiguous: NOBODY, masked: NOBODY, denies: [], masks: [] };

export const readsRows = (type: ObjectType, action: Action): boolean =>
  hasColumns(type) && action === readActionOf(type);

export const lists = (policy: AccessPolicy, action: Action): boolean =>
  (policy.actions as readonly Action[]).includes(action);

/** The write action that, when allowed, stands in for a missing allow on this read. */
export const impliedBy = (type: ObjectType, action: Action): Action | undefined =>
  isLeafType(type) && action === LEAVES[type].read ? LEAVES[type].write : undefined;

const NONE: readonly never[] = [];
const FEW_BALLOTS = 16;
const NO_REFUSALS: ReadonlyMap<Reason, UserSet> = new Map();

/** Starts with some users allowed, and refuses each of them at most once. */
class Sieve {
  constructor(
    public left: UserSet,
    public refused = NO_REFUSALS,
  ) {}

  refuse(reason: Reason, users: UserSet): void {
    const caught = both(this.left, users);
    if (caught) this.note(reason, caught, differing(this.left, caught));
  }

  require(users: UserSet, otherwise: Reason): void {
    const passing = both(this.left, users);
    const caught = differing(this.left, passing);
    if (caught) this.note(otherwise, caught, passing);
  }

  private note(reason: Reason, caught: UserSet, left: UserSet): void {
    this.refused = (this.refused === NO_REFUSALS ? new Map() : new Map(this.refused)).set(reason, caught);
    this.left = left;
  }
}

const isAllow = ({ match }: Vote): boolean => match.reading === 'allow';
const isDeny = (vote: Vote): boolean => !isAllow(vote);

/** Combines the rules that match a site into decisions. Every answer of the engine comes through here. */
export class Judge {
  private reduced: Map<Granted, Granted> | undefined;
  private ballots = 0;
  /** The votes of the matches that sites share. */
  private known: Map<Match, Vote | null> | undefined;
  private schema: Place | undefined;
  private inSchema = NOBODY;

  constructor(
    readonly crowd: Crowd,
    readonly at: number,
    /** Decide as if this rule did not exist. */
    private readonly omitted?: Rule,
  ) {}

  /** The verdict on one object. Pass `access` to share it among the leaves of one site. */
  verdict(site: Site, columns: readonly Column[], action: Action, access = this.access(site, action)): Verdict {
    if (!readsRows(site.type, action) || (site.matches.filters.length === 0 && columns.length > 0)) return access;
    const sieve = new Sieve(access.allowed, access.refused);
    const filters = setAside(this.cast(site.matches.filters));
    sieve.refuse('AMBIGUOUS_FILTER', disagreeing(filters));
    sieve.refuse(
      'BROKEN_FILTER',
      standing(filters, ({ policy }) => missingColumns(policy, columns).length > 0),
    );
    if (columns.length === 0) {
      const { denied, ambiguous, masked } = this.column(site.column(), access);
      sieve.refuse('UNKNOWN_COLUMNS', either(either(denied, ambiguous), masked));
    }
    return { action, allowed: sieve.left, refused: sieve.refused, votes: access.votes, filters };
  }

  /** The part of a verdict that does not depend on the object's columns. */
  access(site: Site, action: Action): Verdict {
    const { crowd } = this;
    const sieve = new Sieve(crowd.all);
    sieve.require(crowd.enabled, 'USER_DISABLED');

    let administrators = NOBODY;
    if (isDataAction(action)) sieve.require(this.traversal(site), 'NO_TRAVERSAL');
    else administrators = both(sieve.left, crowd.members(site.rulebook.metalakeOwners, 'active'));
    sieve.left = minus(sieve.left, administrators);

    const votes = this.votesOn(site, action);
    const grants = this.granted(site, action);
    const allowedByPolicy = standing(votes, isAllow);
    const denied = either(standing(votes, isDeny), crowd.members(grants.deny, 'held'));
    sieve.refuse('CONFLICT', both(denied, allowedByPolicy));
    sieve.refuse('DENIED', denied);

    const owned = action === 'MANAGE_GRANTS' && isLeafType(site.type) ? site.parent : site;
    let allows = either(allowedByPolicy, crowd.members(grants.allow, 'active'));
    allows = either(allows, crowd.members(owned.owners, 'active'));
    const write = impliedBy(site.type, action);
    // The owners are in already, so only a grant or a policy for the write action can add anyone.
    if (write && sieve.left && site.hasRulesFor(write)) allows = either(allows, this.access(site, write).allowed);
    sieve.require(allows, 'NO_ALLOW');

    return { action, allowed: either(sieve.left, administrators), refused: sieve.refused, votes, filters: NONE };
  }

  /** Those of the access policies. */
  votesOn(site: Site, action: Action): readonly Vote<AccessPolicy>[] {
    return setAside(this.cast(site.matches.access, action));
  }

  /** Settles one column under the verdict on reading its leaf. */
  column(site: Site, read: Verdict): ColumnVerdict {
    if (site.matches.all.length === 0) return CLEAR;
    const denies = setAside(this.cast(site.matches.access, read.action), read.votes);
    const masks = setAside(this.cast(site.matches.masks));
    const denied = standing(denies);
    const ambiguous = minus(disagreeing(masks), denied);
    return { denied, ambiguous, masked: minus(standing(masks), either(denied, ambiguous)), denies, masks };
  }

  /** Those who can reach a leaf. */
  traversal({ catalog, parent }: Site): UserSet {
    // Leaves come a schema at a time.
    if (parent !== this.schema) {
      this.schema = parent;
      this.inSchema = both(this.passing(catalog, 'USE_CATALOG'), this.passing(parent, 'USE_SCHEMA'));
    }
    return this.inSchema;
  }

  passing(place: Place, privilege: TraversalPrivilege): UserSet {
    const { allow, deny } = this.granted(place, privilege);
    const allowed = either(this.crowd.members(allow, 'active'), this.crowd.members(place.owners, 'active'));
    return minus(allowed, this.crowd.members(deny, 'held'));
  }

  private granted(place: Place, privilege: Privilege): Granted {
    const granted = place.granted(privilege);
    if (!this.omitted || !('privilege' in this.omitted)) return granted;
    const without = (): Granted => grantedBy(granted.rules.filter((rule) => rule !== this.omitted));
    return remember((this.reduced ??= new Map<Granted, Granted>()), granted, without);
  }

  /** The votes of the policies that apply to anyone. */
  private cast<P extends SystemPolicy>(matches: readonly Match<P>[], action?: Action): readonly Vote<P>[] {
    if (matches.length === 0) return NONE;
    // A judge of one request is spared the table.
    if (++this.ballots === FEW_BALLOTS) this.known = new Map();
    const bit = action ? bitOf(action) : ANY_ACTION;
    let votes: Vote<P>[] | undefined;
    for (const match of matches) {
      const vote = match.actions & bit ? this.voteOn(match) : null;
      if (vote) (votes ??= []).push(vote);
    }
    return votes ?? NONE;
  }

  private voteOn<P extends SystemPolicy>(match: Match<P>): Vote<P> | null {
    const known = this.known?.get(match) as Vote<P> | null | undefined;
    if (known !== undefined) return known;
    const counts = match.policy !== this.omitted && match.validFrom <= this.at && this.at < match.validUntil;
    const applies = counts ? this.crowd.reach(match) : NOBODY;
    const vote = applies ? voteOf(match, applies, this.crowd) : null;
    if (match.isShared) this.known?.set(match, vote);
    return vote;
  }
}
