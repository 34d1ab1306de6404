import { append, NONE, remember } from '../model/maps';
import {
  type Assignment,
  type DataObject,
  type Id,
  type Owner,
  type Subjects,
  SYSTEM_ALL,
  type SystemPolicy,
} from '../model/state';
import { tagsCompared } from '../model/subjects';
import { isLeafType, type ObjectType, type Privilege } from '../model/vocabulary';
import { type PrivilegeGrants, Grants } from './grants';
import { Match, type Matches } from './match';
import { ownersNamed } from './ownership';
import { canWiden, type Reading, readingOf } from './policy-types';
import {
  type ResolvedSides,
  type ResolvedSubjects,
  subjectsEverywhere,
  TAG_READINGS,
  varyByObject,
  withOwners,
  withTagValues,
} from './subjects';
import type { PoliciesByTag, PolicyIndex } from './policy-index';
import { anyBindingMatches, bindingMatches, nearestFirst, type Tagged } from './selector';

/** The attributes of one object that decisions depend on, without its ancestors'. The object need not exist. */
export interface ResourceAttributes {
  readonly type: ObjectType;
  readonly fullName?: string;
  readonly tags: readonly Assignment[];
  readonly owners: readonly Owner[];
  readonly in: readonly Id[];
}

/** The columns that have the same tags of their own, and on which the same policies match. */
export interface ColumnClass {
  readonly tags: readonly Assignment[];
  readonly policyGroups: Matches;
}

/** Objects that share one context: a catalog, a schema, or some leaves of one schema. */
export interface ResourceClass {
  readonly context: ResourceContext;
  readonly objects: readonly DataObject[];
  /** The cache of `columnClassesOf`. */
  columnClasses?: readonly ColumnClass[];
}

/** No name or value holds a NUL, so NUL can separate them. */
function tagSignature(tags: readonly Assignment[]): string {
  let signature = '';
  for (const { tag, values } of tags) {
    signature += `${tag}\0${values.length}\0`;
    for (const value of values) signature += `${value}\0`;
  }
  return signature;
}

function leafSignature({ type, tags, owners, in: collections }: ResourceAttributes): string {
  if (tags.length + owners.length + collections.length === 0) return type;
  let signature = `${type}|${collections.length > 0 ? collections.join() : ''}|${owners.length}|`;
  for (const owner of owners) signature += `${owner.id}\0${owner.type}\0`;
  return signature + tagSignature(tags);
}

interface ChildContexts {
  /** Catalogs, schemas, and the leaves that a scope or a grant names. */
  readonly byObject: WeakMap<ResourceAttributes, ResourceContext>;
  readonly bySignature: Map<string, ResourceContext>;
  readonly columnClasses: Map<string, Map<string, ColumnClass>>;
  readonly classes: WeakMap<object, readonly ResourceClass[]>;
  /** The matches of policies whose people vary by object, on the leaves that add no people to their schema's. */
  readonly onUnowned: Map<SystemPolicy, Match>;
}

/** The metalake or a `ResourceContext`, with what its children inherit. */
export class ContextNode {
  readonly grants: Grants;
  private children: ChildContexts | undefined;

  constructor(
    readonly policyIndex: PolicyIndex,
    readonly parent: ContextNode | undefined = undefined,
    /** Set only if a scope or a grant names the object. */
    fullName: string | undefined = undefined,
    /** Every assignment on the chain, nearest first. */
    readonly assignments: readonly Assignment[] = NONE,
    /** The node's own `OWNER`s, without its ancestors'. */
    readonly owners: ResolvedSubjects = policyIndex.metalakeOwners,
    /** The policies whose scope is on the chain. */
    readonly scopes: readonly PoliciesByTag[] = [policyIndex.scopedTo.get(undefined) ?? new Map()],
  ) {
    const own = parent && fullName === undefined ? undefined : policyIndex.grantsOn.get(fullName);
    this.grants = parent && !own ? parent.grants : new Grants(own ?? NONE, parent?.grants);
  }

  /** The grants of a privilege here and above. */
  granted(privilege: Privilege): PrivilegeGrants {
    return this.grants.of(privilege);
  }

  /** The context of a child. Leaves that no rule can tell apart get the same context. */
  child(object: ResourceAttributes): ResourceContext {
    const { type, fullName, tags, owners } = object;
    const named = fullName !== undefined && this.policyIndex.names(fullName);
    const make = (): ResourceContext =>
      new ResourceContext(this, { type, tags, owners, in: object.in }, named ? fullName : undefined);
    return named || !isLeafType(type)
      ? remember(this.below.byObject, object, make)
      : remember(this.below.bySignature, leafSignature(object), make);
  }

  /** The children, grouped by their context. */
  classesOf(children: ReadonlyMap<string, DataObject>): readonly ResourceClass[] {
    return remember(this.below.classes, children, () => this.classesAmong([...children.values()]));
  }

  classesAmong(children: readonly DataObject[]): readonly ResourceClass[] {
    if (children.length === 0) return NONE;
    const byContext = new Map<ResourceContext, DataObject[]>();
    for (const object of children) append(byContext, this.child(object), object);
    const classes: ResourceClass[] = [];
    byContext.forEach((objects, context) => classes.push({ context, objects, columnClasses: undefined }));
    return classes;
  }

  get below(): ChildContexts {
    return (this.children ??= {
      byObject: new WeakMap(),
      bySignature: new Map(),
      columnClasses: new Map(),
      classes: new WeakMap(),
      onUnowned: new Map(),
    });
  }
}

/** An object or column as the rules see it. It holds the matches, which the `Evaluator` combines. */
export class ResourceContext extends ContextNode implements Tagged {
  readonly type: ObjectType;
  readonly catalog: ResourceContext;
  /** The policies that match, with each policy group as one match. */
  readonly policyGroups: Matches;
  private columnClasses: Map<string, ColumnClass> | undefined;

  constructor(
    override readonly parent: ContextNode,
    readonly own: ResourceAttributes,
    namedAs: string | undefined,
  ) {
    const scoped = namedAs === undefined ? undefined : parent.policyIndex.scopedTo.get(namedAs);
    super(
      parent.policyIndex,
      parent,
      namedAs,
      nearestFirst(own.tags, parent.assignments),
      parent.policyIndex.ownersAmong(own.owners),
      scoped ? [...parent.scopes, scoped] : parent.scopes,
    );
    this.type = own.type;
    this.catalog = parent instanceof ResourceContext ? parent.catalog : this;
    this.policyGroups = this.match();
  }

  /** The policies that match, each by itself. */
  get matches(): Matches {
    return this.policyGroups.perPolicy();
  }

  /** Builds the context of a column with these tags of its own. For a decision, `columnClass` is enough. */
  column(tags: readonly Assignment[] = NONE): ResourceContext {
    return new ResourceContext(this, { type: 'COLUMN', tags, owners: NONE, in: NONE }, undefined);
  }

  columnClass(tags: readonly Assignment[] = NONE): ColumnClass {
    const columnClasses = (this.columnClasses ??= this.sharedColumnClasses());
    return remember(columnClasses, tagSignature(tags), () => ({ tags, policyGroups: this.column(tags).policyGroups }));
  }

  /** A bit for each action that a grant or a policy affects here. The other actions are allowed to owners only. */
  get ruledActions(): number {
    return this.policyGroups.actions | this.grants.actions;
  }

  /** The policy's subjects and exceptions in this context, whether or not it matches. */
  resolve<P extends SystemPolicy>(policy: P): Match<P> {
    const asAllow = canWiden(policy) && anyBindingMatches(policy, this, 'allow');
    const { subjects, except } = policy;
    const signature = `${asAllow}|${this.signatureFor(subjects)}|${this.signatureFor(except)}`;
    return this.policyIndex.local(policy, signature, () => {
      const sides = (reading: Reading): ResolvedSides => ({
        subjects: this.resolveSubjects(subjects, reading, 'subjects'),
        except: this.resolveSubjects(except, reading, 'except'),
      });
      const own = sides(readingOf(policy));
      return new Match(policy, own.subjects, own.except, asAllow ? sides('allow') : undefined);
    });
  }

  /** One side of a rule, with its `owners` and `matching` entries resolved for this context. */
  resolveSubjects(subjects: Subjects, reading: Reading, side: keyof ResolvedSides): ResolvedSubjects {
    if (!varyByObject(subjects)) return subjectsEverywhere(subjects);
    return withOwners(withTagValues(subjects, this.assignments, TAG_READINGS[reading][side]), this.ownersIn(subjects));
  }

  /** Equal for two contexts in which these subjects take in the same people. */
  private signatureFor(subjects: Subjects): string {
    const owners =
      subjects.owners.length > 0
        ? this.ownersIn(subjects)
            .map(({ id }) => id)
            .join()
        : '';
    if (!subjects.matching) return owners;
    const compared = tagsCompared(subjects);
    return `${owners}|${tagSignature(this.assignments.filter(({ tag }) => compared.includes(tag)))}`;
  }

  private match(): Matches {
    const isColumn = this.type === 'COLUMN';
    const found: Match[] = [];
    const tags = [SYSTEM_ALL.id];
    for (const { tag } of this.assignments) if (!tags.includes(tag)) tags.push(tag);
    for (const byTag of this.scopes) {
      for (const tag of tags) {
        const bound = byTag.get(tag);
        if (!bound) continue;
        for (const { binding, match, isLocal, isAlone } of isColumn ? bound.onColumns : bound.all) {
          if (binding && !bindingMatches(binding, this, match.reading)) continue;
          const matched = isLocal ? this.localMatch(match) : match;
          if (isAlone || !found.includes(matched)) found.push(matched);
        }
      }
    }
    return this.policyIndex.listOf(found);
  }

  private localMatch({ policy, asAllow }: Match): Match {
    const { type, tags, owners, in: collections } = this.own;
    const readsTags = tags.length > 0 && (policy.subjects.matching ?? policy.except.matching);
    if (asAllow || readsTags || !isLeafType(type) || owners.length + collections.length > 0)
      return this.resolve(policy);
    return remember(this.parent.below.onUnowned, policy, () => this.resolve(policy));
  }

  /** Leaves share their column classes if they differ only in attributes that no policy on columns depends on. */
  private sharedColumnClasses(): Map<string, ColumnClass> {
    const { own, parent } = this;
    const { onColumns } = this.policyIndex;
    if (!isLeafType(own.type) || this.scopes !== parent.scopes) return new Map();
    const signature = leafSignature({
      type: own.type,
      tags: own.tags.filter(({ tag }) => onColumns.tags.has(tag)),
      owners: onColumns.owners ? own.owners : NONE,
      in: onColumns.owners ? own.in : NONE,
    });
    return remember(parent.below.columnClasses, signature, () => new Map<string, ColumnClass>());
  }

  private ownersIn({ owners: entries }: Subjects): Owner[] {
    const named = entries.flatMap((entry) => ownersNamed(entry, this.chain(), this.policyIndex.collections));
    return named.map(({ owner }) => owner);
  }

  /** The attributes of the object and its ancestors, nearest first, without a column. */
  private chain(): ResourceAttributes[] {
    const above = this.parent instanceof ResourceContext ? this.parent.chain() : [];
    return this.type === 'COLUMN' ? above : [this.own, ...above];
  }
}
