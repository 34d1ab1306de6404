import {
  type AccessPolicy,
  type Assignment,
  type DataObject,
  type FilterPolicy,
  type Id,
  type MaskPolicy,
  type Owner,
  type Subjects,
  SYSTEM_ALL,
  type SystemPolicy,
} from '../model/state';
import { type Action, isLeafType, type ObjectType, type Privilege } from '../model/vocabulary';
import { Match } from './match';
import { ownersNamed } from './ownership';
import { type Party, partyOfOwners, plain, withOwners } from './party';
import { type Granted, grantedBy, type GrantRule, type PoliciesByTag, type Rulebook } from './rulebook';
import { anyBindingMatches, bindingMatches, type Tagged } from './selector';
import { append, remember } from './support';

export type { Match };

/** All that decisions can tell about one object, its ancestors aside. It need not exist. */
export interface Traits {
  readonly type: ObjectType;
  readonly fullName?: string;
  readonly tags: readonly Assignment[];
  readonly owners: readonly Owner[];
  readonly in: readonly Id[];
}

/** Objects that share one site: a catalog, a schema, or some leaves of one schema. */
export interface Cohort {
  readonly site: Site;
  readonly objects: readonly DataObject[];
}

export interface Matches {
  readonly all: readonly Match[];
  readonly access: readonly Match<AccessPolicy>[];
  readonly filters: readonly Match<FilterPolicy>[];
  readonly masks: readonly Match<MaskPolicy>[];
}

const NONE: readonly never[] = [];
const UNGRANTED = grantedBy(NONE);
const UNTAGGED: Traits = { type: 'COLUMN', tags: NONE, owners: NONE, in: NONE };

/** No name or value holds a NUL, so it can part them. */
function tagSignature(tags: readonly Assignment[]): string {
  let signature = '';
  for (const { tag, values } of tags) signature += `${tag}\0${values.length}\0${values.join('\0')}\0`;
  return signature;
}

/** The grants that reach a place. One on which no grant stands shares those of its parent. */
class Grants {
  private readonly byPrivilege = new Map<Privilege, Granted>();

  constructor(
    private readonly own: readonly GrantRule[],
    private readonly above?: Grants,
  ) {}

  of(privilege: Privilege): Granted {
    return this.byPrivilege.get(privilege) ?? this.gather(privilege);
  }

  private gather(privilege: Privilege): Granted {
    const above = this.above?.of(privilege) ?? UNGRANTED;
    const here = this.own.filter((rule) => rule.privilege === privilege);
    const granted = here.length > 0 ? grantedBy([...here, ...above.rules]) : above;
    this.byPrivilege.set(privilege, granted);
    return granted;
  }
}

interface Children {
  readonly byObject: WeakMap<Traits, Site>;
  readonly bySignature: Map<string, Site>;
  readonly cohorts: WeakMap<object, readonly Cohort[]>;
}

/** The metalake, or a site: what its children inherit. */
export class Place {
  private readonly grants: Grants;
  private children: Children | undefined;

  constructor(
    readonly rulebook: Rulebook,
    readonly parent: Place | undefined = undefined,
    /** Only if a scope or a grant names it. */
    fullName: string | undefined = undefined,
    /** Every assignment on the chain, nearest first. */
    readonly assignments: readonly Assignment[] = NONE,
    /** The `OWNER`s here and above. */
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
    const { byObject, bySignature } = this.below;
    return remember(byObject, object, () => {
      const { type, fullName, tags, owners } = object;
      const named = fullName !== undefined && this.rulebook.names(fullName);
      const make = (): Site => new Site(this, { type, tags, owners, in: object.in }, named ? fullName : undefined);
      if (named || !isLeafType(type)) return make();
      let owned = '';
      for (const owner of owners) owned += `${owner.id}\0${owner.type}\0`;
      return remember(bySignature, `${type}|${object.in.join()}|${owners.length}|${owned}${tagSignature(tags)}`, make);
    });
  }

  /** All the objects directly below, grouped by their site. */
  cohortsOf(children: ReadonlyMap<string, DataObject>): readonly Cohort[] {
    return remember(this.below.cohorts, children, () => this.group(children.values()));
  }

  group(objects: Iterable<DataObject>): Cohort[] {
    const bySite = new Map<Site, DataObject[]>();
    for (const object of objects) append(bySite, this.child(object), object);
    return Array.from(bySite, ([site, objects]) => ({ site, objects }));
  }

  private get below(): Children {
    return (this.children ??= { byObject: new WeakMap(), bySignature: new Map(), cohorts: new WeakMap() });
  }
}

/** An object or column as the rules see it. Holds the result of matching; combining is the `Judge`'s. */
export class Site extends Place implements Tagged {
  readonly type: ObjectType;
  readonly catalog: Site;
  private matched: Matches | undefined;
  private untagged: Site | undefined;
  private columns: Map<string, Site> | undefined;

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
      own.tags.length > 0 ? own.tags.concat(parent.assignments) : parent.assignments,
      partyOfOwners(own.owners, parent.owners),
      scoped ? [...parent.scopes, scoped] : parent.scopes,
    );
    this.type = own.type;
    this.catalog = parent instanceof Site ? parent.catalog : this;
  }

  /** The site of a column of this leaf that has these tags of its own. */
  column(tags: readonly Assignment[] = NONE): Site {
    if (tags.length === 0) return (this.untagged ??= new Site(this, UNTAGGED, undefined));
    const make = (): Site => new Site(this, { type: 'COLUMN', tags, owners: NONE, in: NONE }, undefined);
    return remember((this.columns ??= new Map<string, Site>()), tagSignature(tags), make);
  }

  get matches(): Matches {
    return (this.matched ??= this.match());
  }

  /** Whether a grant or a policy may have a say in this action here. If not, it is the owners' alone. */
  hasRulesFor(action: Action): boolean {
    const { actions } = this.rulebook;
    return (
      (actions.granted.has(action) && this.granted(action).rules.length > 0) ||
      (actions.listed.has(action) && this.matches.access.length > 0)
    );
  }

  /** The policy's subjects and exceptions on this site, whether or not it matches. */
  resolve<P extends SystemPolicy>(policy: P): Match<P> {
    const asAllow = policy.supersedes.length > 0 && anyBindingMatches(policy, this, 'allow');
    return new Match(policy, this.partyOf(policy.subjects), this.partyOf(policy.except), asAllow);
  }

  private match(): Matches {
    const isColumn = this.type === 'COLUMN';
    const found: Match[] = [];
    const tags = [SYSTEM_ALL.id];
    for (const { tag } of this.assignments) if (!tags.includes(tag)) tags.push(tag);
    for (const byTag of this.scopes) {
      for (const tag of tags) {
        const bound = byTag.get(tag);
        for (const { binding, match, isLocal, isAlone } of (isColumn ? bound?.onColumns : bound?.all) ?? NONE) {
          if (binding && !bindingMatches(binding, this, match.reading)) continue;
          if (!isAlone && found.some(({ policy }) => policy === match.policy)) continue;
          found.push(isLocal ? this.resolve(match.policy) : match);
        }
      }
    }
    return found.length === 0 ? NO_MATCHES : matchesOf(found);
  }

  /** These subjects, with their `owners` entries resolved for this site. */
  partyOf(subjects: Subjects): Party {
    if (subjects.owners.length === 0) return plain(subjects);
    const named = subjects.owners.flatMap((entry) => ownersNamed(entry, this.chain(), this.rulebook.collections));
    return withOwners(
      plain(subjects),
      named.map(({ owner }) => owner),
    );
  }

  /** Nearest first, without a column. */
  private chain(): Traits[] {
    const above = this.parent instanceof Site ? this.parent.chain() : [];
    return this.type === 'COLUMN' ? above : [this.own, ...above];
  }
}

function matchesOf(found: readonly Match[]): Matches {
  // There is a site for nearly every leaf, so lists are cut to size, and shared where they are equal.
  const all = found.slice();
  const ofType = <P extends SystemPolicy>(type: P['type']): readonly Match<P>[] => {
    const some = all.filter((match): match is Match<P> => match.type === type);
    return some.length === 0 ? NONE : some.length === all.length ? (all as Match<P>[]) : some.slice();
  };
  return {
    all,
    access: ofType<AccessPolicy>('system_access_control'),
    filters: ofType<FilterPolicy>('system_row_filter'),
    masks: ofType<MaskPolicy>('system_column_mask'),
  };
}

const NO_MATCHES: Matches = { all: NONE, access: NONE, filters: NONE, masks: NONE };
