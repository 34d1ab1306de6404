import type { Decision } from './answers';
import type { Expression } from './sql/tree';
import type {
  Action,
  CollectionType,
  Effect,
  Mask,
  NodeType,
  ObjectType,
  OwnedThing,
  PolicyAction,
  PolicyType,
  Privilege,
} from './vocabulary';

/**
 * One metalake at one revision. Immutable: a change makes a new state that shares everything it did not touch,
 * and the engine and the store both take reference equality to mean "unchanged".
 */
export interface State extends Commented, Kept {
  readonly name: string;
  /** Ids are counted per metalake, across all kinds, and never used twice. */
  readonly nextId: Id;
  /** Every write that widens access needs a second person's approval. Absent when off. */
  readonly fourEyes?: boolean;
  readonly owners: readonly Owner[];
  readonly users: Registry<User>;
  readonly groups: Registry<Group>;
  readonly roles: Registry<Role>;
  readonly tags: Registry<Tag>;
  readonly collections: Registry<Collection>;
  readonly policies: Registry<Policy>;
  /** By full name. */
  readonly catalogs: ReadonlyMap<string, DataObject>;
  readonly tests: readonly PolicyTest[];
  readonly guardrails: readonly Guardrail[];
}

export type Id = number;

export interface Commented {
  readonly comment?: string;
}

export interface Kept {
  /**
   * What Gravitino's clients store with a thing and no rule reads, such as its properties: a mapping, as JSON text.
   * As text it passes whole through all that sorts, merges and compares definitions.
   */
  readonly gravitino?: string;
}

export interface Entity extends Commented {
  readonly id: Id;
  readonly name: string;
}

export interface Registry<T extends Entity> {
  readonly byId: ReadonlyMap<Id, T>;
  readonly byName: ReadonlyMap<string, T>;
}

/** What one source, or a person, gives of a thing: see `origins/`. */
export interface Origin {
  readonly source: string;
  /** Keys of items that the thing has, sorted. */
  readonly gives: readonly string[];
}

export interface Sourced {
  /** Absent when a person alone gave all of it. */
  readonly origins?: readonly Origin[];
}

export interface Attribute {
  readonly name: string;
  /** Sorted, distinct and never empty. */
  readonly values: readonly string[];
}

export interface Attributed {
  /** Sorted by name, and never empty. A user also has those of every group they are in. */
  readonly attributes?: readonly Attribute[];
}

export interface User extends Entity, Kept, Sourced, Attributed {
  /** A program, not a person. */
  readonly service?: boolean;
  readonly enabled: boolean;
  /** From this time, in milliseconds since the epoch, the user counts as disabled. */
  readonly validUntil?: number;
  readonly roles: readonly Id[];
}

/** `users` and `groups` are its members. */
export interface Group extends Entity, Kept, Sourced, Attributed {
  /** Its users follow a claim at single sign-on. */
  readonly synced?: boolean;
  /** What stands for it in that claim, such as a GUID or a path. Absent: its name. */
  readonly claimValue?: string;
  readonly users: readonly Id[];
  readonly groups: readonly Id[];
  readonly roles: readonly Id[];
}

export interface Role extends Entity, Kept {
  readonly grants: readonly Grant[];
}

export type Securable =
  | { readonly type: 'METALAKE' }
  | { readonly type: NodeType; readonly fullName: string }
  | { readonly type: 'TAG' | 'POLICY'; readonly id: Id };

/** A role has at most one grant on each securable. */
export interface Grant extends Commented {
  readonly on: Securable;
  readonly allow: readonly Privilege[];
  readonly deny: readonly Privilege[];
}

export interface Tag extends Entity, Kept {
  /** Absent: any value or none. Empty: no value. Otherwise one or more of these. */
  readonly allowedValues?: readonly string[];
  readonly locked: boolean;
  readonly delegated: boolean;
}

export interface Owner extends Commented {
  readonly kind: 'user' | 'group';
  readonly id: Id;
  readonly type: string;
}

export interface Collection extends Entity, Sourced {
  readonly type: CollectionType;
  readonly in: readonly Id[];
  readonly owners: readonly Owner[];
}

/** An object has at most one assignment of each tag. */
export interface Assignment {
  readonly tag: Id;
  readonly values: readonly string[];
}

/** What outlasts the rename of a leaf or a column. */
export interface Renamable {
  /** The name that it was made with, while it has another. No bundle holds it: see `renames.ts`. */
  readonly originalName?: string;
  /** Every other name that it has had. Giving one to something else can show what the engine still holds under it. */
  readonly formerNames?: readonly string[];
  /** The id that its database gives it, by which an import follows a rename there. */
  readonly engineId?: string;
}

export interface Column extends Commented, Kept, Renamable {
  /** As typed, never in backticks. */
  readonly name: string;
  readonly dataType?: string;
  readonly tags: readonly Assignment[];
}

/** A leaf that a view reads. It need not exist. */
export interface ViewSource extends Commented {
  /** A canonical full name. A view lists each source once. */
  readonly object: string;
  /** Sorted, and never empty. Absent: all of them. */
  readonly columns?: readonly string[];
}

/** A person's word that a view does not show what this policy keeps back on this source. */
export interface Reviewed extends Commented {
  readonly policy: Id;
  /** The canonical full name of a column, or of a leaf, which stands for its columns too. */
  readonly source: string;
}

/** A catalog, a schema or a leaf. */
export interface DataObject extends Commented, Kept, Sourced, Renamable {
  readonly id: Id;
  readonly type: NodeType;
  /** In canonical form: see `names.ts`. */
  readonly fullName: string;
  readonly platform?: string;
  readonly tags: readonly Assignment[];
  readonly owners: readonly Owner[];
  readonly in: readonly Id[];
  readonly columns: readonly Column[];
  /** Only a view has these three. Neither list is ever empty. */
  readonly reads?: readonly ViewSource[];
  readonly reviewed?: readonly Reviewed[];
  /** Tells an import whether the view's definition has changed. */
  readonly definitionHash?: string;
  /** Schemas and leaves directly below, by full name. */
  readonly children: ReadonlyMap<string, DataObject>;
}

/** Sibling objects, by full name. */
export type Objects = DataObject['children'];

/** Shared by all the leaves. */
export const NO_CHILDREN: Objects = new Map();

export interface OwnersEntry extends Commented {
  readonly of: OwnedThing;
  /** Absent: owners of any type. */
  readonly types?: readonly string[];
}

/** Holds if the user has one of these values, or one that the tag has on the object's chain. */
export type AttributeCondition = Commented & { readonly name: string } & (
    { readonly values: readonly string[] } | { readonly tag: Id }
  );

/** Takes in a user who meets all its parts. An empty list is a part that it does not have, and it has at least one. */
export interface MatchingEntry extends Commented {
  readonly roles: readonly Id[];
  readonly groups: readonly Id[];
  readonly attributes: readonly AttributeCondition[];
}

export interface Subjects extends Commented {
  readonly everyone: boolean;
  readonly users: readonly Id[];
  readonly groups: readonly Id[];
  readonly roles: readonly Id[];
  readonly owners: readonly OwnersEntry[];
  /** Never empty. */
  readonly matching?: readonly MatchingEntry[];
}

export type Condition = Commented &
  (
    | { readonly operator: 'ALL_OF' | 'ANY_OF'; readonly conditions: readonly Condition[] }
    | { readonly operator: 'CONTAINS' | 'NOT_CONTAINS'; readonly tag: Id; readonly value: string }
    | { readonly operator: 'EXISTS' | 'NOT_EXISTS'; readonly tag: Id }
  );

export type Selector = Commented &
  (
    | { readonly type: 'ALL_VALUES' }
    | { readonly type: 'TAG_VALUE'; readonly value: string }
    | { readonly type: 'OBJECT_TYPE'; readonly value: ObjectType }
    | { readonly type: 'EXPRESSION'; readonly expression: Condition }
  );

export interface Binding extends Commented {
  readonly tag: Id;
  readonly selector: Selector;
}

interface PolicyBase extends Entity, Sourced {
  readonly enabled: boolean;
  readonly bindings: readonly Binding[];
}

interface SystemPolicyBase extends PolicyBase {
  /** The full name of a catalog, schema or leaf, which need not exist. */
  readonly scope?: string;
  readonly subjects: Subjects;
  readonly except: Subjects;
  /** Milliseconds since the epoch. */
  readonly validFrom?: number;
  readonly validUntil?: number;
  readonly supersedes: readonly Id[];
}

export interface AccessPolicy extends SystemPolicyBase {
  readonly type: 'system_access_control';
  readonly effect: Effect;
  readonly actions: readonly PolicyAction[];
}

export interface FilterPolicy extends SystemPolicyBase {
  readonly type: 'system_row_filter';
  /** The filter's SQL, trimmed. */
  readonly filter: string;
  readonly sql: Expression;
  /** The filters of one dimension add up, and different dimensions all apply. */
  readonly dimension?: string;
}

export interface MaskPolicy extends SystemPolicyBase {
  readonly type: 'system_column_mask';
  /** An expression is trimmed. */
  readonly mask: Mask;
  /** Absent for a built-in mask. */
  readonly sql?: Expression;
}

export interface CustomPolicy extends PolicyBase, Kept {
  readonly type: 'custom';
  /** Any JSON. */
  readonly content: unknown;
}

interface PolicyByType {
  system_access_control: AccessPolicy;
  system_row_filter: FilterPolicy;
  system_column_mask: MaskPolicy;
  custom: CustomPolicy;
}

export type Policy = PolicyByType[PolicyType];
export type SystemPolicy = Exclude<Policy, CustomPolicy>;

export interface AccessRequest {
  readonly user: string;
  readonly action: Action;
  readonly object: string;
  readonly activeRoles?: readonly string[];
  /** Milliseconds since the epoch. */
  readonly at?: number;
}

export type { Decision };

/** Names things by text, so that it can ask about what does not exist. */
export interface PolicyTest extends AccessRequest, Commented {
  readonly name: string;
  readonly expect: Partial<Decision>;
}

/** Nobody outside `except` reads anything that has this tag in clear. It decides nothing: it is only checked. */
export interface Guardrail extends Commented {
  readonly name: string;
  readonly tag: Id;
  /** Absent: any value or none. */
  readonly value?: string;
  readonly except: Subjects;
  /** The same as a policy's scope. */
  readonly scope?: string;
}

/** The built-in tag. It is on every object, and in no registry. */
export const SYSTEM_ALL: Tag = { id: 0, name: 'system_all', allowedValues: [], locked: false, delegated: false };

export function registryOf<T extends Entity>(entities: readonly T[]): Registry<T> {
  return {
    byId: new Map(entities.map((entity) => [entity.id, entity])),
    byName: new Map(entities.map((entity) => [entity.name, entity])),
  };
}

export function emptyState(name: string): State {
  return {
    name,
    nextId: SYSTEM_ALL.id + 1,
    owners: [],
    users: registryOf([]),
    groups: registryOf([]),
    roles: registryOf([]),
    tags: registryOf([]),
    collections: registryOf([]),
    policies: registryOf([]),
    catalogs: new Map(),
    tests: [],
    guardrails: [],
  };
}

/** The name behind a reference. A state never holds a reference to something missing. */
export function nameOf(registry: Registry<Entity>, id: Id): string {
  const entity = id === SYSTEM_ALL.id ? SYSTEM_ALL : registry.byId.get(id);
  if (!entity) throw new Error(`The state refers to id ${id}, which does not exist.`);
  return entity.name;
}
