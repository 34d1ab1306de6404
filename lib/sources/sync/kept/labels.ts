/** The tags, owners and places in collections whose removal lifts a restriction from an object or a column. */
import { PrincipalDiff } from '../../../changes/authority/widening/principal-diff';
import { opens, restrictionsLifted } from '../../../changes/authority/widening/matches';
import {
  collectionsOf,
  engineOf,
  type Matches,
  minus,
  NOBODY,
  readingOf,
  ownersNamed,
  reachOf,
  type ContextNode,
  type ResourceContext,
  tagsOfBinding,
  type TagUse,
  tagUses,
  type Task,
  type UserSet,
} from '../../../engine';
import { editedIn } from '../../../model/edited';
import { IdentityCache, NONE } from '../../../model/maps';
import { byName, type Item } from '../../../model/origins';
import type { Assignment, Collection, Column, DataObject, Id, Subjects, SystemPolicy } from '../../../model/state';
import { columnsTagged } from '../../../model/sql/expression';
import { comparedTags, sqlOf, tagsCompared, tagsInContent } from '../../../model/subjects';
import { hasColumns, isLeafType } from '../../../model/vocabulary';
import {
  exceptionName,
  exclusionsOf,
  isRestriction,
  isUnexpired,
  NEW_LEAVES,
  restrictionName,
  restrictionsAmong,
  restrictionsIn,
  usesOn,
} from '../restrictions';
import { underOthersOfDimension } from './dimensions';
import type { ItemHolder } from './holds';
import type { TrialImport } from './trial';

/** An assignment that goes, or loses a value. */
interface Retagging {
  readonly holder: ItemHolder;
  readonly column?: string;
  readonly old: Assignment;
  readonly now?: Assignment;
}

/** An owner or a place in a collection that goes. */
interface Unlinking {
  readonly holder: ItemHolder;
  readonly from: DataObject | Collection;
  readonly item: Item<Id>;
}

/** An object's chain before the import, nearest first, with what the import removes along it. */
interface Chain {
  readonly objects: readonly DataObject[];
  readonly retaggings: readonly Retagging[];
  readonly unlinkings: readonly Unlinking[];
}

function unlinkingsOf<T extends DataObject | Collection>(holder: ItemHolder, old: T, now: T): Unlinking[] {
  const owners = old.owners
    .filter(({ id, type }) => !now.owners.some((owner) => owner.id === id && owner.type === type))
    .map(({ kind, id, type }): Item<Id> => ({ list: 'owners', kind, ref: id, detail: type }));
  const places = old.in.filter((id) => !now.in.includes(id)).map((ref): Item<Id> => ({ list: 'in', ref }));
  return [...owners, ...places].map((item) => ({ holder, from: old, item }));
}

/** Each policy that starts to set a restriction aside, with that restriction. */
function newlySuperseded(old: Matches, now: Matches, at: number): [SystemPolicy, SystemPolicy][] {
  const competitorsIn = ({ all }: Matches): SystemPolicy[] =>
    all.flatMap(({ policy, supersedesAny, asAllow }) => (supersedesAny && asAllow ? policy : []));
  const known = competitorsIn(old).map(({ id }) => id);
  return competitorsIn(now)
    .filter(({ id }) => !known.includes(id))
    .flatMap((competitor) =>
      restrictionsAmong(old, at)
        .filter(({ id }) => competitor.supersedes.includes(id))
        .map((policy): [SystemPolicy, SystemPolicy] => [competitor, policy]),
    );
}

/** The allows that start to match, of those that some tag can keep from matching. */
function newlyAllowing(old: Matches, now: Matches, at: number): SystemPolicy[] {
  const known = new Set(old.perPolicy().access.map(({ policy }) => policy.id));
  const policies = now.perPolicy().access.map(({ policy }) => policy);
  return policies.filter((policy) => !known.has(policy.id) && exclusionsOf(policy, at).length > 0);
}

/** Whether what goes had kept this use of an allow from holding. */
function removes({ old, now }: Retagging, { tag, value = '', operator }: TagUse): boolean {
  if (tag !== old.tag) return false;
  const hadValue = old.values.includes(value);
  return operator === 'NOT_CONTAINS' ? hadValue && !now?.values.includes(value) : !now && !hadValue;
}

/** An exception to a policy that gives access restricts as much as a deny does. */
const exceptsOwners = (policy: SystemPolicy, at: number): boolean =>
  policy.except.owners.length > 0 && opens(policy) && isUnexpired(policy, at);

class LabelRemovals {
  private readonly watched: ReadonlySet<Id>;
  private readonly namesOwners: boolean;
  /** The people are the same on both sides, so that only what the objects lose shows. */
  private readonly principalDiff: PrincipalDiff;
  private readonly lifted = new IdentityCache<SystemPolicy[]>();
  private readonly widened = new IdentityCache<SystemPolicy[]>();
  private readonly opened = new IdentityCache<SystemPolicy[]>();
  private readonly superseded = new IdentityCache<[SystemPolicy, SystemPolicy][]>();

  constructor(private readonly trial: TrialImport) {
    const restrictions = restrictionsIn(trial.before, trial.at);
    const { policies } = engineOf(trial.before).root.policyIndex;
    const competitors = policies.filter(({ supersedes }) => supersedes.length > 0);
    this.watched = new Set([
      ...[...restrictions, ...competitors].flatMap(({ bindings }) => bindings.flatMap(tagsOfBinding)),
      ...policies.flatMap(tagsInContent),
      ...policies.flatMap((policy) => exclusionsOf(policy, trial.at)).map(({ tag }) => tag),
    ]);
    this.namesOwners =
      restrictions.some(({ subjects }) => subjects.owners.length > 0) ||
      policies.some((policy) => exceptsOwners(policy, trial.at));
    this.principalDiff = new PrincipalDiff(trial.after, trial.after);
  }

  *run(): Task<void> {
    const { before, after } = this.trial;
    const unlinkings = (this.namesOwners ? editedIn(before.collections, after.collections) : []).flatMap(
      ({ old, now }) => (old && now ? unlinkingsOf({ kind: 'collection', name: old.name }, old, now) : []),
    );
    const chain = { objects: [], retaggings: [], unlinkings };
    yield* this.visit([before.catalogs, after.catalogs], [engineOf(before).root, engineOf(after).root], chain);
  }

  private *visit(
    [olds, nows]: readonly [DataObject['children'], DataObject['children']],
    places: readonly [ContextNode, ContextNode],
    above: Chain,
  ): Task<void> {
    for (const [name, old] of olds) {
      const now = nows.get(name);
      if (!now || (old === now && above.retaggings.length + above.unlinkings.length === 0)) continue;
      const holder: ItemHolder = { kind: 'object', name };
      const chain: Chain = {
        objects: [old, ...above.objects],
        retaggings: [...above.retaggings, ...this.retaggings(holder, old.tags, now.tags)],
        unlinkings: this.namesOwners ? [...above.unlinkings, ...unlinkingsOf(holder, old, now)] : NONE,
      };
      const contexts = [places[0].child(old), places[1].child(now)] as const;
      this.compareObject(...contexts, chain);
      if (isLeafType(old.type)) this.compareColumns(holder, [old.columns, now.columns], contexts, chain);
      else {
        // A schema that is empty today holds a table tomorrow.
        for (const leaf of NEW_LEAVES) {
          const objects = [{ ...old, ...leaf }, ...chain.objects];
          this.compareObject(contexts[0].child(leaf), contexts[1].child(leaf), { ...chain, objects });
        }
        yield* this.visit([old.children, now.children], contexts, chain);
      }
      yield;
    }
  }

  private retaggings(
    holder: ItemHolder,
    was: readonly Assignment[],
    is: readonly Assignment[],
    column?: string,
  ): Retagging[] {
    return was.flatMap((old) => {
      const now = is.find(({ tag }) => tag === old.tag);
      const isLess = !now || old.values.some((value) => !now.values.includes(value));
      return isLess && this.watched.has(old.tag) ? { holder, column, old, now } : [];
    });
  }

  private compareObject(old: ResourceContext, now: ResourceContext, chain: Chain): void {
    if (chain.retaggings.length + chain.unlinkings.length === 0) return;
    this.compare(old.policyGroups, now.policyGroups, () => old, chain);
    if (hasColumns(old.type))
      this.compare(old.columnClass().policyGroups, now.columnClass().policyGroups, () => old.column(), chain);
  }

  private compareColumns(
    holder: ItemHolder,
    [was, is]: readonly [readonly Column[], readonly Column[]],
    [old, now]: readonly [ResourceContext, ResourceContext],
    chain: Chain,
  ): void {
    let left: Map<string, Column> | undefined;
    for (const { name, tags } of was) {
      const twin = tags.length > 0 && (left ??= new Map(is.map((column) => [column.name, column]))).get(name);
      if (!twin) continue;
      const own = this.retaggings(holder, tags, twin.tags, name);
      for (const retagging of own) this.holdTaggedColumn(retagging, old, [was, is]);
      const retaggings = [...chain.retaggings, ...own];
      if (retaggings.length + chain.unlinkings.length === 0) continue;
      const [before, after] = [old.columnClass(tags), now.columnClass(twin.tags)];
      this.compare(before.policyGroups, after.policyGroups, () => old.column(tags), { ...chain, retaggings });
    }
  }

  /** Without its column a filter refuses the read and a mask gives `NULL`. But with another one, either can show more. */
  private holdTaggedColumn(
    retagging: Retagging,
    leaf: ResourceContext,
    [was, is]: readonly [readonly Column[], readonly Column[]],
  ): void {
    const { tag } = retagging.old;
    if (retagging.now || columnsTagged(is, tag).length !== 1) return;
    for (const { policyGroups } of new Set([leaf, ...was.map(({ tags }) => leaf.columnClass(tags))]))
      for (const policy of restrictionsAmong(policyGroups, this.trial.at))
        if (sqlOf(policy)?.tags.some(({ id }) => id === tag))
          this.holdTag(restrictionName(policy), [{ tag }], retagging);
  }

  /** Whether a filter that stops matching, or takes in fewer people, only takes rows from its dimension. */
  private onlyNarrows(policy: SystemPolicy, old: Matches, now: Matches): boolean {
    const people = this.principalDiff.now;
    const reachIn = (matches: Matches): UserSet =>
      matches
        .perPolicy()
        .filters.reduce((users, match) => (match.policy.id === policy.id ? reachOf(match, people) : users), NOBODY);
    const covered = underOthersOfDimension(policy, now, people, this.trial.at);
    return covered !== NOBODY && minus(reachIn(old), reachIn(now) | covered) === NOBODY;
  }

  private compare(old: Matches, now: Matches, context: () => ResourceContext, chain: Chain): void {
    const { at } = this.trial;
    const lifted = this.lifted.get([old, now], () =>
      restrictionsLifted(old.perPolicy(), now.perPolicy(), this.principalDiff, at).filter(
        (policy) => isRestriction(policy, at) && !this.onlyNarrows(policy, old, now),
      ),
    );
    for (const policy of lifted) {
      const uses = usesOn(policy, context());
      if (now.perPolicy().all.some((match) => match.policy.id === policy.id)) {
        this.holdOwners(policy.subjects, restrictionName(policy), chain);
        this.holdCompared(policy, restrictionName(policy), chain);
      } else for (const retagging of chain.retaggings) this.holdTag(restrictionName(policy), uses, retagging);
    }
    for (const policy of this.widened.get([old, now], () => this.takingInMore(old, now))) {
      if (exceptsOwners(policy, at)) this.holdOwners(policy.except, exceptionName(policy), chain);
      if (readingOf(policy) === 'allow') this.holdCompared(policy, exceptionName(policy), chain);
    }
    for (const policy of this.opened.get([old, now], () => newlyAllowing(old, now, at)))
      for (const retagging of chain.retaggings) {
        const removed = exclusionsOf(policy, at).filter((use) => removes(retagging, use));
        this.holdTag(exceptionName(policy), removed, retagging);
      }
    for (const [competitor, policy] of this.superseded.get([old, now], () => newlySuperseded(old, now, at)))
      for (const retagging of chain.retaggings)
        this.holdTag(restrictionName(policy), competitor.bindings.flatMap(tagUses), retagging);
  }

  /** The policies that give access and take in someone new, of those whose people depend on the object. */
  private takingInMore(old: Matches, now: Matches): SystemPolicy[] {
    const { principalDiff, trial } = this;
    const counterparts = new Map(now.perPolicy().all.map((match) => [match.policy.id, match]));
    return old.perPolicy().all.flatMap((was) => {
      const { policy } = was;
      const varies =
        exceptsOwners(policy, trial.at) || (comparedTags(policy).length > 0 && isUnexpired(policy, trial.at));
      const is = varies && counterparts.get(policy.id);
      return is && principalDiff.anyEnter(reachOf(was, principalDiff.now), reachOf(is, principalDiff.now))
        ? policy
        : [];
    });
  }

  /**
   * Keeps what goes of the tags that a policy compares with people's values. Each value counts on the side that
   * restricts. On the other side only a whole assignment does, since an ancestor's values then take its place.
   */
  private holdCompared(policy: SystemPolicy, restriction: string, { retaggings }: Chain): void {
    const { subjects, except } = policy;
    const [restricted, favoured] = readingOf(policy) === 'allow' ? [except, subjects] : [subjects, except];
    for (const retagging of retaggings) {
      const { old, now } = retagging;
      if (!tagsCompared(restricted).includes(old.tag) && (now || !tagsCompared(favoured).includes(old.tag))) continue;
      const uses = [undefined, ...old.values].map((value) => ({ tag: old.tag, value }));
      this.holdTag(restriction, uses, retagging);
    }
  }

  /** Keeps the removed values that `uses` name. If they name none of them, they need the tag itself. */
  private holdTag(restriction: string, uses: readonly TagUse[], { holder, column, old, now }: Retagging): void {
    const { before, holds } = this.trial;
    if (!uses.some(({ tag }) => tag === old.tag)) return;
    const isNamed = (value: string): boolean => uses.some((use) => use.tag === old.tag && use.value === value);
    const lost = old.values.filter((value) => !now?.values.includes(value));
    const isExempted = now?.values.some((value) => !old.values.includes(value) && isNamed(value)) ?? false;
    const values = lost.some(isNamed) || (now && !isExempted) ? lost.filter(isNamed) : lost;
    const item = byName(before, { list: 'tags', ref: old.tag, column });
    for (const detail of old.values.length > 0 ? values : [undefined])
      holds.keep(holder, { ...item, detail }, restriction);
    if (isExempted) holds.freeze(holder, item);
  }

  private holdOwners({ owners }: Subjects, restriction: string, { objects, unlinkings }: Chain): void {
    const { before, holds } = this.trial;
    const named = owners.flatMap((entry) => ownersNamed(entry, objects, before.collections));
    const around = collectionsOf(objects, before.collections);
    for (const { holder, from, item } of unlinkings) {
      const isOnChain = holder.kind === 'object' || around.includes(from as Collection);
      const reached =
        item.list === 'in' && isOnChain ? collectionsOf([{ in: [Number(item.ref)] }], before.collections) : [];
      const leadsToOwner = named.some(({ owner, owned }) =>
        item.list === 'in'
          ? reached.includes(owned as Collection)
          : owned === from && owner.id === item.ref && owner.type === item.detail,
      );
      if (leadsToOwner) holds.keep(holder, byName(before, item), restriction);
    }
  }
}

export const holdLabels = (trial: TrialImport): Task<void> => new LabelRemovals(trial).run();
