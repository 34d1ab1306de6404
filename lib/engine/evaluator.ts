import { NONE, remember } from '../model/maps';
import { fitsColumns } from '../model/sql/expression';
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
import { type PrivilegeGrants, grantedBy } from './grants';
import { ANY_ACTION, bitOf, type Match, type Matches, NO_MATCHES } from './match';
import type { Principals } from './principals';
import { NO_SUBJECTS, type ResolvedSubjects } from './subjects';
import type { Rule } from './policy-index';
import type { ColumnClass, ContextNode, ResourceContext } from './resource-context';
import { type CombinedFilters, combineFilters } from './row-filters';
import { both, either, minus, NOBODY, type UserSet } from './user-set';
import { CLEAR, type ColumnVerdict, DecisionBuilder, type Verdict } from './verdict';
import {
  disagreeing,
  isInForce,
  reachOfAny,
  setAside,
  effectiveUsersOf,
  type PolicyResult,
  initialResult,
} from './policy-result';

export const readsRows = (type: ObjectType, action: Action): boolean =>
  hasColumns(type) && action === readActionOf(type);

export const lists = (policy: AccessPolicy, action: Action): boolean =>
  (policy.actions as readonly Action[]).includes(action);

/** The write action that, when allowed, stands in for a missing allow on this read. */
export const impliedBy = (type: ObjectType, action: Action): Action | undefined =>
  isLeafType(type) && action === LEAVES[type].read ? LEAVES[type].write : undefined;

/** An evaluator that has been asked this often is likely to be asked more, so it starts to cache. */
const MEMOIZE_AFTER = 16;

type ReadResults = Pick<Verdict, 'action' | 'results'>;

interface ResultCache {
  readonly results: Map<Match, PolicyResult | null>;
  readonly filters: Map<Matches['filters'], CombinedFilters>;
  /** Keyed by read action. */
  readonly columns: Map<Action, Map<Matches, ColumnVerdict>>;
}

/** Combines the rules that match a context into decisions. Every answer of the engine comes through here. */
export class Evaluator {
  private evaluations = 0;
  private cache: ResultCache | undefined;
  private reduced: Map<PrivilegeGrants, PrivilegeGrants> | undefined;
  // Leaves are evaluated a schema at a time, so the last schema's owners and traversal are cached.
  private lastOwned: ContextNode | undefined;
  private lastOwners = NOBODY;
  private lastSchema: ContextNode | undefined;
  private lastTraversal: DecisionBuilder | undefined;

  constructor(
    readonly principals: Principals,
    readonly at: number,
    /** Decide as if this rule did not exist. */
    private readonly omitted?: Rule,
  ) {}

  /** The principals who are enabled at this time. */
  get enabled(): UserSet {
    return this.principals.enabledAt(this.at);
  }

  /** The verdict on an object that has no sources. For an object that may be a view, use an `ObjectEvaluator`. */
  verdict(
    context: ResourceContext,
    columns: readonly Column[],
    action: Action,
    access = this.access(context, action),
  ): Verdict {
    if ((context.policyGroups.filters.length === 0 && columns.length > 0) || !readsRows(context.type, action))
      return access;
    const builder = new DecisionBuilder(access.allowed, access.rejection);
    const { results: filters, ambiguous, byColumns } = this.combinedFilters(context);
    builder.refuse('AMBIGUOUS_FILTER', ambiguous);
    builder.refuse(
      'BROKEN_FILTER',
      effectiveUsersOf(byColumns.filter(({ policy }) => !fitsColumns(policy.sql, columns))),
    );
    if (columns.length === 0) builder.refuse('UNKNOWN_COLUMNS', this.column(context.columnClass(), access).obscured);
    return { action, allowed: builder.allowed, rejection: builder.rejection, results: access.results, filters };
  }

  /** The part of a verdict that does not depend on the object's columns. */
  access(context: ResourceContext, action: Action): Verdict {
    const isData = isDataAction(action);
    const traversal = isData ? this.traversal(context) : this.enabledOnly();
    const administrators = isData ? NOBODY : this.administrators(context);
    const builder = new DecisionBuilder(minus(traversal.allowed, administrators), traversal.rejection);

    const results = this.resultsOn(context, action);
    const grants = this.granted(context, action);
    let allowedByPolicy = NOBODY;
    let denied = this.principals.members(grants.deny, 'held');
    for (const { match, effectiveUsers } of results) {
      if (match.reading === 'allow') allowedByPolicy = either(allowedByPolicy, effectiveUsers);
      else denied = either(denied, effectiveUsers);
    }
    builder.refuse('CONFLICT', both(denied, allowedByPolicy));
    builder.refuse('DENIED', denied);

    if (builder.allowed) {
      let allows = this.or(allowedByPolicy, grants.allow);
      if (allows !== this.principals.all) allows = either(allows, this.owners(context.parent));
      if (action !== 'MANAGE_GRANTS' || !isLeafType(context.type)) allows = this.or(allows, context.owners);
      const write = allows === this.principals.all ? undefined : impliedBy(context.type, action);
      // The owners are allowed already, so only a grant or a policy for the write action can add anyone.
      if (write && context.ruledActions & bitOf(write)) allows = either(allows, this.access(context, write).allowed);
      builder.require(allows, 'NO_ALLOW');
    }
    return {
      action,
      allowed: either(builder.allowed, administrators),
      rejection: builder.rejection,
      results,
      filters: NONE,
    };
  }

  /** The results of the access policies that list the action. */
  resultsOn(context: ResourceContext, action: Action): readonly PolicyResult<AccessPolicy>[] {
    return setAside(this.resultsOf(context.policyGroups.access, bitOf(action)));
  }

  filtersOn(context: ResourceContext): readonly PolicyResult<FilterPolicy>[] {
    return this.combinedFilters(context).results;
  }

  /** Evaluates a column class, given the results on reading its leaf. */
  column({ policyGroups }: ColumnClass, read: ReadResults): ColumnVerdict {
    if (policyGroups === NO_MATCHES) return CLEAR;
    // The leaf's results matter only where one of its allows supersedes a deny.
    if (!this.cache || read.results.some(({ supersedes }) => supersedes))
      return this.evaluateColumn(policyGroups, read);
    const known = remember(this.cache.columns, read.action, () => new Map<Matches, ColumnVerdict>());
    return remember(known, policyGroups, () => this.evaluateColumn(policyGroups, read));
  }

  /** The users who are enabled and can traverse to a leaf. */
  traversal({ catalog, parent }: ResourceContext): Readonly<DecisionBuilder> {
    if (parent === this.lastSchema && this.lastTraversal) return this.lastTraversal;
    const builder = this.enabledOnly();
    builder.require(
      both(this.traversers(catalog, 'USE_CATALOG'), this.traversers(parent, 'USE_SCHEMA')),
      'NO_TRAVERSAL',
    );
    this.lastSchema = parent;
    return (this.lastTraversal = builder);
  }

  traversers(node: ContextNode, privilege: TraversalPrivilege): UserSet {
    const { allow, deny } = this.granted(node, privilege);
    const granted = this.principals.members(allow, 'active');
    const allowed = granted === this.principals.all ? granted : either(granted, this.owners(node));
    return minus(allowed, this.principals.members(deny, 'held'));
  }

  /** The enabled owners of the metalake, whom no rule keeps from a stewardship action. */
  administrators({ policyIndex }: ContextNode): UserSet {
    return both(this.enabled, this.principals.members(policyIndex.metalakeOwners, 'active'));
  }

  /** The `OWNER`s of a node and of its ancestors. */
  owners(node: ContextNode): UserSet {
    if (node === this.lastOwned) return this.lastOwners;
    let owners = NOBODY;
    for (let at: ContextNode | undefined = node; at; at = at.parent) owners = this.or(owners, at.owners);
    this.lastOwned = node;
    return (this.lastOwners = owners);
  }

  /** Splits the result of each policy group into one result for each policy. */
  perPolicy<P extends SystemPolicy>(results: readonly PolicyResult<P>[]): readonly PolicyResult<P>[] {
    return results.flatMap((result) => (result.match.parts ? this.resultsOf(result.match.parts) : result));
  }

  private enabledOnly(): DecisionBuilder {
    const builder = new DecisionBuilder(this.principals.all);
    builder.require(this.enabled, 'USER_DISABLED');
    return builder;
  }

  /** Adds the subjects' members to `users`, unless that holds everyone already. */
  private or(users: UserSet, subjects: ResolvedSubjects): UserSet {
    return subjects === NO_SUBJECTS || users === this.principals.all
      ? users
      : either(users, this.principals.members(subjects, 'active'));
  }

  private combinedFilters({ policyGroups: { filters } }: ResourceContext): CombinedFilters {
    const combine = (): CombinedFilters => combineFilters(setAside(this.resultsOf(filters)));
    return this.cache ? remember(this.cache.filters, filters, combine) : combine();
  }

  private evaluateColumn({ access, masks: masking }: Matches, read: ReadResults): ColumnVerdict {
    const denies = setAside(this.resultsOf(access, bitOf(read.action)), read.results);
    const masks = setAside(this.resultsOf(masking));
    const denied = effectiveUsersOf(denies);
    const ambiguous = minus(disagreeing(masks), denied);
    const hidden = either(denied, ambiguous);
    const masked = minus(effectiveUsersOf(masks), hidden);
    return { denied, ambiguous, hidden, masked, obscured: either(hidden, masked), denies, masks };
  }

  private granted(node: ContextNode, privilege: Privilege): PrivilegeGrants {
    const granted = node.granted(privilege);
    if (!this.omitted || !('privilege' in this.omitted)) return granted;
    const without = (): PrivilegeGrants => grantedBy(granted.rules.filter((rule) => rule !== this.omitted));
    return remember((this.reduced ??= new Map<PrivilegeGrants, PrivilegeGrants>()), granted, without);
  }

  /** The results of the policies that list one of these actions and apply to anyone. */
  private resultsOf<P extends SystemPolicy>(
    matches: readonly Match<P>[],
    actions = ANY_ACTION,
  ): readonly PolicyResult<P>[] {
    if (matches.length === 0) return NONE;
    if (++this.evaluations === MEMOIZE_AFTER)
      this.cache = { results: new Map(), filters: new Map(), columns: new Map() };
    let results: PolicyResult<P>[] | undefined;
    for (const match of matches) {
      const result = match.actions & actions ? this.resultOf(match) : null;
      if (!result) continue;
      if (results) results.push(result);
      else results = [result];
    }
    return results ?? NONE;
  }

  private resultOf<P extends SystemPolicy>(match: Match<P>): PolicyResult<P> | null {
    const known = this.cache?.results.get(match) as PolicyResult<P> | null | undefined;
    if (known !== undefined) return known;
    const applies = isInForce(match, this.at) ? this.reach(match) : NOBODY;
    const result = applies ? initialResult(match, applies, this.principals) : null;
    this.cache?.results.set(match, result);
    return result;
  }

  private reach(match: Match): UserSet {
    const { principals, omitted } = this;
    const isOmitted = ({ policy }: Match): boolean => policy === omitted;
    if (!omitted || !(match.parts ?? [match]).some(isOmitted)) return principals.reach(match);
    return reachOfAny(match.parts?.filter((part) => !isOmitted(part)) ?? NONE, principals);
  }
}
