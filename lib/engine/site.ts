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
import { isLeafType, type ObjectType, type Privilege } from '../model/vocabulary';
import type { Cohort } from './cohort';
import { type Granted, Grants } from './grants';
import type { Match, Matches } from './match';
import { ownersNamed } from './ownership';
import { type Party, withOwners } from './party';
import type { PoliciesByTag, Rulebook } from './rulebook';
import { anyBindingMatches, bindingMatches, type Tagged } from './selector';

export type { Match };

/** All that decisions can tell about one object, its ancestors aside. It need not exist. */
export interface Traits {
  readonly type: ObjectType;
  readonly fullName?: string;
  readonly tags: readonly Assignment[];
  readonly owners: readonly Owner[];
  readonly in: readonly Id[];
}

/** The columns that have the same tags of their own, and on which the same policies match. */
export interface ColumnKind {
  readonly tags: readonly Assignment[];
  readonly blocs: Matches;
}

/** No name or value holds a NUL, so it can part them. */
function tagSignature(tags: readonly Assignment[]): string {
  let signature = '';
  for (const { tag, values } of tags) {
    signature += `${tag}\0${values.length}\0`;
    for (const value of values) signature += `${value}\0`;
  }
  return signature;
}

function leafSignature({ type, tags, owners, in: collections }: Traits): string {
  if (tags.length + owners.length + collections.length === 0) return type;
  let signature = `${type}|${collections.length > 0 ? collections.join() : ''}|${owners.length}|`;
  for (const owner of owners) signature += `${owner.id}\0${owner.type}\0`;
  return signature + tagSignature(tags);
}

interface Below {
  /** Catalogs, schemas, and the leaves that a scope or a grant names. */
  readonly byObject: WeakMap<Traits, Site>;
  readonly bySignature: Map<string, Site>;
  readonly cohorts: WeakMap<object, readonly Cohort[]>;
  /** What policies that name owners come to on the leaves that have none, and are in no collection. */
  readonly onUnowned: Map<SystemPolicy, Match>;
}

/** The metalake, or a site: what its children inherit. */
export class Place {
  readonly grants: Grants;
  private children: Below | undefined;

  constructor(
    readonly rulebook: Rulebook,
    readonly parent: Place | undefined = undefined,
    /** Only if a scope or a grant names it. */
    fullName: string | undefined = undefined,
    /** Every assignment on the chain, nearest first. */
    readonly assignments: readonly Assignment[] = NONE,
    /** Its own `OWNER`s, without those above. */
    readonly owners: Party = rulebook.metalakeOwners,
    /** The policies whose scope is on the chain. */
    readonly scopes: readonly PoliciesByTag[] = [rulebook.scopedTo.get(undefined) ?? new Map()],
  ) {
    const own = parent && fullName === undefined ? undefined : rulebook.grantsOn.get(fullName);
    this.grants = parent && !own ? parent.grants : new Grants(own ?? NONE, parent?.grants);
  }

  /** The grants of a privilege here and above. */
  granted(privilege: Privilege): Granted {
    return this.grants.of(privilege);
  }

  /** The site of an object directly below. Leaves that no rule can tell apart get the same one. */
  child(object: Traits): Site {
    const { type, fullName, tags, owners } = object;
    const named = fullName !== undefined && this.rulebook.named.has(fullName);
    const make = (): Site => new Site(this, { type, tags, owners, in: object.in }, named ? fullName : undefined);
    return named || !isLeafType(type)
      ? remember(this.below.byObject, object, make)
      : remember(this.below.bySignature, leafSignature(object), make);
  }

  /** All the objects directly below, grouped by their site. */
  cohortsOf(children: ReadonlyMap<string, DataObject>): readonly Cohort[] {
    return remember(this.below.cohorts, children, () => this.cohortsAmong([...children.values()]));
  }

  cohortsAmong(children: readonly DataObject[]): readonly Cohort[] {
    if (children.length === 0) return NONE;
    const bySite = new Map<Site, DataObject[]>();
    for (const object of children) append(bySite, this.child(object), object);
    const cohorts: Cohort[] = [];
    bySite.forEach((objects, site) => cohorts.push({ site, objects, kinds: undefined }));
    return cohorts;
  }

  get below(): Below {
    return (this.children ??= {
      byObject: new WeakMap(),
      bySignature: new Map(),
      cohorts: new WeakMap(),
      onUnowned: new Map(),
    });
  }
}

/** An object or column as the rules see it. Holds the result of matching; combining is the `Judge`'s. */
export class Site extends Place implements Tagged {
  readonly type: ObjectType;
  readonly catalog: Site;
  /** The policies that match, those that vote as one taken together. */
  readonly blocs: Matches;
  private kinds: Map<string, ColumnKind> | undefined;

  constructor(
    override readonly parent: Place,
    readonly own: Traits,
    namedAs: string | undefined,
  ) {
    const scoped = namedAs === undefined ? undefined : parent.rulebook.scopedTo.get(namedAs);
    super(
      parent.rulebook,
      parent,
      namedAs,
      own.tags.length === 0
        ? parent.assignments
        : parent.assignments.length === 0
          ? own.tags
          : own.tags.concat(parent.assignments),
      parent.rulebook.ownersAmong(own.owners),
      scoped ? [...parent.scopes, scoped] : parent.scopes,
    );
    this.type = own.type;
    this.catalog = parent instanceof Site ? parent.catalog : this;
    this.blocs = this.match();
  }

  /** The policies that match, each by itself. */
  get matches(): Matches {
    return this.blocs.apart();
  }

  /** The site of a column of this leaf that has these tags of its own, made anew. To decide, `kindOf` is enough. */
  column(tags: readonly Assignment[] = NONE): Site {
    return new Site(this, { type: 'COLUMN', tags, owners: NONE, in: NONE }, undefined);
  }

  kindOf(tags: readonly Assignment[] = NONE): ColumnKind {
    const kinds = (this.kinds ??= this.sharedKinds());
    return remember(kinds, tagSignature(tags), () => ({ tags, blocs: this.column(tags).blocs }));
  }

  /** A bit for each action in which a grant or a policy has a say here. The others are the owners' alone. */
  get ruledActions(): number {
    return this.blocs.actions | this.grants.actions;
  }

  /** The policy's subjects and exceptions on this site, whether or not it matches. */
  resolve<P extends SystemPolicy>(policy: P): Match<P> {
    const asAllow = policy.supersedes.length > 0 && anyBindingMatches(policy, this, 'allow');
    return this.rulebook.local(policy, this.ownersIn(policy.subjects), this.ownersIn(policy.except), asAllow);
  }

  /** These subjects, with their `owners` entries resolved for this site. */
  partyOf(subjects: Subjects): Party {
    return withOwners(subjects, this.ownersIn(subjects));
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
    return this.rulebook.listOf(found);
  }

  private localMatch({ policy, supersedesAny }: Match): Match {
    const { type, owners, in: collections } = this.own;
    if (supersedesAny || !isLeafType(type) || owners.length + collections.length > 0) return this.resolve(policy);
    return remember(this.parent.below.onUnowned, policy, () => this.resolve(policy));
  }

  /** Leaves that differ only in what no policy on columns looks at share their kinds of column. */
  private sharedKinds(): Map<string, ColumnKind> {
    const { own, parent } = this;
    const { onColumns } = this.rulebook;
    if (!isLeafType(own.type) || this.scopes !== parent.scopes) return new Map();
    const twin = parent.child({
      type: own.type,
      tags: own.tags.filter(({ tag }) => onColumns.tags.has(tag)),
      owners: onColumns.owners ? own.owners : NONE,
      in: onColumns.owners ? own.in : NONE,
    });
    return (twin.kinds ??= new Map());
  }

  private ownersIn({ owners: entries }: Subjects): Owner[] {
    const named = entries.flatMap((entry) => ownersNamed(entry, this.chain(), this.rulebook.collections));
    return named.map(({ owner }) => owner);
  }

  /** Nearest first, without a column. */
  private chain(): Traits[] {
    const above = this.parent instanceof Site ? this.parent.chain() : [];
    return this.type === 'COLUMN' ? above : [this.own, ...above];
  }
}
