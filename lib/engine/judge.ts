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
import type { Crowd } from './party';
import { type Granted, grantedBy, type Rule } from './rulebook';
import type { Match, Place, Site } from './site';
import { remember } from './support';
import { minus, NOBODY, type UserSet } from './user-set';
import { disagreeing, isInForce, missingColumns, reachOf, setAside, standing, type Vote, voteOf } from './votes';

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

/** Starts with some users allowed, and refuses each of them at most once. */
class Sieve {
  readonly refused: Map<Reason, UserSet>;

  constructor(
    public left: UserSet,
    refused?: ReadonlyMap<Reason, UserSet>,
  ) {
    this.refused = new Map(refused);
  }

  refuse(reason: Reason, users: UserSet): void {
    const caught = users === NOBODY ? NOBODY : this.left & users;
    if (caught === NOBODY) return;
    this.refused.set(reason, caught);
    this.left ^= caught;
  }

  require(users: UserSet, otherwise: Reason): void {
    this.refuse(otherwise, minus(this.left, users));
  }
}

/** Combines the rules that match a site into decisions. Every answer of the engine comes through here. */
export class Judge {
  private reduced: Map<Granted, Granted> | undefined;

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
      sieve.refuse('UNKNOWN_COLUMNS', denied | ambiguous | masked);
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
    else administrators = sieve.left & crowd.members(site.rulebook.metalakeOwners, 'active');
    sieve.left = minus(sieve.left, administrators);

    const votes = setAside(this.cast(site.matches.access, action));
    const grants = this.granted(site, action);
    const allowedByPolicy = standing(votes, ({ policy }) => policy.effect === 'ALLOW');
    const denied = standing(votes, ({ policy }) => policy.effect === 'DENY') | crowd.members(grants.deny, 'held');
    sieve.refuse('CONFLICT', denied & allowedByPolicy);
    sieve.refuse('DENIED', denied);

    const owned = action === 'MANAGE_GRANTS' && isLeafType(site.type) ? site.parent : site;
    let allows = allowedByPolicy | crowd.members(grants.allow, 'active') | crowd.members(owned.owners, 'active');
    const write = impliedBy(site.type, action);
    if (write && minus(sieve.left, allows) !== NOBODY) allows |= this.access(site, write).allowed;
    sieve.require(allows, 'NO_ALLOW');

    return { action, allowed: sieve.left | administrators, refused: sieve.refused, votes, filters: [] };
  }

  /** Settles one column under the verdict on reading its leaf. */
  column(site: Site, read: Verdict): ColumnVerdict {
    if (site.matches.all.length === 0) return CLEAR;
    const denies = setAside(this.cast(site.matches.access, read.action), read.votes);
    const masks = setAside(this.cast(site.matches.masks));
    const denied = standing(denies);
    const ambiguous = minus(disagreeing(masks), denied);
    return { denied, ambiguous, masked: minus(standing(masks), denied | ambiguous), denies, masks };
  }

  /** Those who can reach a leaf. */
  traversal(leaf: Site): UserSet {
    return this.passing(leaf.catalog, 'USE_CATALOG') & this.passing(leaf.parent, 'USE_SCHEMA');
  }

  passing(place: Place, privilege: TraversalPrivilege): UserSet {
    const { allow, deny } = this.granted(place, privilege);
    const allowed = this.crowd.members(allow, 'active') | this.crowd.members(place.owners, 'active');
    return minus(allowed, this.crowd.members(deny, 'held'));
  }

  private granted(place: Place, privilege: Privilege): Granted {
    const granted = place.granted(privilege);
    if (!this.omitted || !('privilege' in this.omitted)) return granted;
    const without = (): Granted => grantedBy(granted.rules.filter((rule) => rule !== this.omitted));
    return remember((this.reduced ??= new Map<Granted, Granted>()), granted, without);
  }

  /** The votes of the policies that apply to anyone. */
  private cast<P extends SystemPolicy>(matches: readonly Match<P>[], action?: Action): Vote<P>[] {
    const votes: Vote<P>[] = [];
    for (const match of matches) {
      const policy: SystemPolicy = match.policy;
      if (action && policy.type === 'system_access_control' && !lists(policy, action)) continue;
      if (policy === this.omitted || !isInForce(policy, this.at)) continue;
      const applies = reachOf(match, this.crowd);
      if (applies !== NOBODY) votes.push(voteOf(match, applies, this.crowd));
    }
    return votes;
  }
}
