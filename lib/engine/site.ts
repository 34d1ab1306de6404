import {
  type AccessPolicy,
  type Assignment,
  type FilterPolicy,
  type Id,
  type MaskPolicy,
  type Owner,
  type Subjects,
  SYSTEM_ALL,
  type SystemPolicy,
} from '../model/state';
import { isLeafType, type ObjectType, type Privilege } from '../model/vocabulary';
import { ownersNamed } from './ownership';
import { type Party, partyOfOwners, withOwners } from './party';
import { type Granted, grantedBy, type PoliciesByTag, type Rulebook } from './rulebook';
import { anyBindingMatches, readingOf, type Tagged } from './selector';
import { remember } from './support';

/** All that decisions can tell about one object, its ancestors aside. It need not exist. */
export interface Traits {
  readonly type: ObjectType;
  readonly fullName?: string;
  readonly tags: readonly Assignment[];
  readonly owners: readonly Owner[];
  readonly in: readonly Id[];
}

/** A policy that matches a site, whatever the date and whoever asks. */
export interface Match<P extends SystemPolicy = SystemPolicy> {
  readonly policy: P;
  /** With `owners` entries resolved for this site. */
  readonly subjects: Party;
  readonly except: Party;
  /** For a filter or mask that supersedes another: whether it also matches when read as an allow is. */
  readonly matchesAsAllow: boolean;
}

export interface Matches {
  readonly all: readonly Match[];
  readonly access: readonly Match<AccessPolicy>[];
  readonly filters: readonly Match<FilterPolicy>[];
  readonly masks: readonly Match<MaskPolicy>[];
}

const NONE: readonly never[] = [];
const UNGRANTED = grantedBy(NONE);

const tagSignature = (tags: readonly Assignment[]): string =>
  tags.length === 0 ? '' : JSON.stringify(tags.map(({ tag, values }) => [tag, values]));

/** The metalake, or a site: what its children inherit. */
export class Place {
  private grants: Map<Privilege, Granted> | undefined;
  private children: { byObject: WeakMap<Traits, Site>; bySignature: Map<string, Site> } | undefined;

  constructor(
    readonly rulebook: Rulebook,
    readonly parent: Place | undefined = undefined,
    private readonly fullName: string | undefined = undefined,
    /** Every assignment on the chain, nearest first. */
    readonly assignments: readonly Assignment[] = NONE,
    /** The `OWNER`s here and above. */
    readonly owners: Party = rulebook.metalakeOwners,
    /** The policies whose scope is on the chain. */
    readonly scopes: readonly PoliciesByTag[] = [rulebook.scopedTo.get(undefined) ?? new Map()],
  ) {}

  /** The grants of a privilege here and above. */
  granted(privilege: Privilege): Granted {
    const own = this.parent && this.fullName === undefined ? undefined : this.rulebook.grantsOn.get(this.fullName);
    if (!own) return this.parent?.granted(privilege) ?? UNGRANTED;
    return remember((this.grants ??= new Map<Privilege, Granted>()), privilege, () => {
      const above = this.parent?.granted(privilege) ?? UNGRANTED;
      const here = own.filter((rule) => rule.privilege === privilege);
      return here.length > 0 ? grantedBy([...here, ...above.rules]) : above;
    });
  }

  /** The site of an object directly below. Leaves that no rule can tell apart get the same one. */
  child(object: Traits): Site {
    const { byObject, bySignature } = (this.children ??= { byObject: new WeakMap(), bySignature: new Map() });
    return remember(byObject, object, () => {
      const { type, fullName, tags, owners } = object;
      const named = fullName !== undefined && this.rulebook.names(fullName);
      const make = (): Site => new Site(this, { type, tags, owners, in: object.in }, named ? fullName : undefined);
      if (named || !isLeafType(type)) return make();
      const owned = owners.length === 0 ? '' : JSON.stringify(owners.map((owner) => [owner.id, owner.type]));
      return remember(bySignature, `${type}|${object.in.join()}|${owned}|${tagSignature(tags)}`, make);
    });
  }
}

/** An object or column as the rules see it. Holds the result of matching; combining is the `Judge`'s. */
export class Site extends Place implements Tagged {
  readonly type: ObjectType;
  private matched: Matches | undefined;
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
      own.tags.length > 0 ? [...own.tags, ...parent.assignments] : parent.assignments,
      partyOfOwners(own.owners, parent.owners),
      scoped ? [...parent.scopes, scoped] : parent.scopes,
    );
    this.type = own.type;
  }

  /** The site of a column of this leaf that has these tags of its own. */
  column(tags: readonly Assignment[] = NONE): Site {
    const make = (): Site => new Site(this, { type: 'COLUMN', tags, owners: NONE, in: NONE }, undefined);
    return remember((this.columns ??= new Map<string, Site>()), tagSignature(tags), make);
  }

  get catalog(): Site {
    return this.parent instanceof Site ? this.parent.catalog : this;
  }

  get matches(): Matches {
    return (this.matched ??= this.match());
  }

  /** The policy's subjects and exceptions on this site, whether or not it matches. */
  resolve<P extends SystemPolicy>(policy: P): Match<P> {
    return {
      policy,
      subjects: this.partyOf(policy.subjects),
      except: this.partyOf(policy.except),
      matchesAsAllow: policy.supersedes.length > 0 && anyBindingMatches(policy, this, 'allow'),
    };
  }

  private match(): Matches {
    const candidates = new Set<SystemPolicy>();
    for (const byTag of this.scopes) {
      for (const policy of byTag.get(SYSTEM_ALL.id) ?? NONE) candidates.add(policy);
      for (const { tag } of this.assignments) for (const policy of byTag.get(tag) ?? NONE) candidates.add(policy);
    }
    const all: Match[] = [];
    for (const policy of candidates) {
      // A tag on a column opens nothing, and filters no rows.
      if (this.type === 'COLUMN' && (policy.type === 'system_row_filter' || readingOf(policy) === 'allow')) continue;
      if (anyBindingMatches(policy, this)) all.push(this.resolve(policy));
    }
    if (all.length === 0) return NO_MATCHES;
    const ofType = <P extends SystemPolicy>(type: P['type']): Match<P>[] =>
      all.filter((match): match is Match<P> => match.policy.type === type);
    return {
      all,
      access: ofType<AccessPolicy>('system_access_control'),
      filters: ofType<FilterPolicy>('system_row_filter'),
      masks: ofType<MaskPolicy>('system_column_mask'),
    };
  }

  /** These subjects, with their `owners` entries resolved for this site. */
  partyOf(subjects: Subjects): Party {
    if (subjects.owners.length === 0) return subjects;
    const named = subjects.owners.flatMap((entry) => ownersNamed(entry, this.chain(), this.rulebook.collections));
    return withOwners(
      subjects,
      named.map(({ owner }) => owner),
    );
  }

  /** Nearest first, without a column. */
  private chain(): Traits[] {
    const above = this.parent instanceof Site ? this.parent.chain() : [];
    return this.type === 'COLUMN' ? above : [this.own, ...above];
  }
}

const NO_MATCHES: Matches = { all: NONE, access: NONE, filters: NONE, masks: NONE };
