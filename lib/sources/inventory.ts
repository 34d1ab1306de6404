/**
 * What a source says, in no format's terms. A reader knows its format and nothing of the state; `sync` knows the state
 * and no format. Names are as the source spells them, never in backticks. `sync` creates what is only mentioned, settles
 * letter case, turns `OWNER` into `IMPORTED_OWNER`, and skips with a note any name or value that the state cannot hold.
 */
import type { PolicyDef } from '../model/definitions';
import { type EngineKind, ENGINES, isEngineKind } from '../model/engines';
import { remember } from '../model/maps';
import { formatName, normalize } from '../model/names';
import type { NoteKind } from '../model/import-notes';
import type { Item } from '../model/origins';
import type { CollectionType, NodeType } from '../model/vocabulary';

export type JsonFormat = 'dbt' | 'datahub';
export type Format = 'sheet' | JsonFormat | EngineKind;

export type Area = 'objects' | 'people' | 'collections' | 'policies';

export interface SourceFile {
  readonly name: string;
  readonly bytes: Uint8Array;
}

export interface JsonDocument {
  /** The file's name. */
  readonly name: string;
  readonly value: unknown;
}

export interface Placed {
  /** Where the input says this, as a person would look for it: `tags.csv, row 12`. */
  readonly place: string;
}

export interface Note extends Placed {
  readonly kind: NoteKind;
  /** A sentence that quotes the value. */
  readonly reason: string;
}

export interface Mention extends Placed {
  readonly name: string;
}

export interface TagMention extends Mention {
  readonly value?: string;
}

export interface AttributeMention extends Mention {
  readonly value: string;
}

export interface OwnerMention extends Mention {
  readonly kind: 'user' | 'group';
  readonly type: string;
}

/** Without `leaf` a schema, and without `schemas` too a catalog. A leaf has at least one schema. */
export interface ObjectPath {
  readonly catalog: string;
  /** Outermost first. */
  readonly schemas: readonly string[];
  readonly leaf?: string;
}

// A reader fills these in place. Repeats in their lists do no harm.

export interface Described extends Mention {
  comment?: string;
}

export interface SourceColumn extends Described {
  dataType?: string;
  /** What the database knows it by within its table, under any name. */
  engineId?: string;
  /** Only the source's documentation names it, and its own list of the columns does not. */
  isOnlyDocumented?: boolean;
  readonly tags: TagMention[];
}

/** A leaf that a view reads. It need not be among the inventory's objects. */
export interface SourceRead {
  readonly path: ObjectPath;
  /** Absent: all of them. */
  readonly columns?: readonly string[];
  /** The import leaves it out, as it does a partition. So it counts only if it is known from elsewhere. */
  readonly isLeftOut?: boolean;
}

export interface SourceView {
  /** What it reads with its owner's rights. Absent if the input does not say. */
  readonly reads?: readonly SourceRead[];
  /** The input only adds `reads` to what its source gave before, and takes `removed` from that. */
  readonly isPartial?: boolean;
  readonly removed?: readonly ObjectPath[];
  /** It starts with the format's name: `dbt:…`. */
  readonly definitionHash?: string;
}

export interface SourceObject extends Placed {
  readonly path: ObjectPath;
  /** The type of a leaf, if the source knows it. Otherwise an existing leaf keeps its type, and a new one is a `TABLE`. */
  type?: NodeType;
  comment?: string;
  platform?: string;
  readonly tags: TagMention[];
  readonly owners: OwnerMention[];
  /** Collections, each of which the inventory lists, since a new one needs a type. */
  readonly in: Mention[];
  /** In their order, by name. Add one with `Inventory.column`. */
  readonly columns: Map<string, SourceColumn>;
  /** The source lists every column, as a database does and a sheet does not. */
  hasAllColumns?: boolean;
  /** It is partitioned or inherited from, so some of its rows can become a table of their own. */
  isParent?: boolean;
  /** What the database knows it by, under any name. */
  engineId?: string;
  /** It counts only if the leaf is a view. */
  view?: SourceView;
}

export interface SourceCollection extends Described {
  readonly type: CollectionType;
  readonly in: Mention[];
  readonly owners: OwnerMention[];
}

export interface SourceUser extends Described {
  /** Absent if the source does not say. */
  enabled?: boolean;
  /** When their access ends, in milliseconds since the epoch. Absent if the source does not say. */
  validUntil?: number;
  readonly roles: Mention[];
  readonly attributes: AttributeMention[];
}

/** `users` and `groups` are its members. */
export interface SourceGroup extends Described {
  readonly users: Mention[];
  readonly groups: Mention[];
  readonly roles: Mention[];
  readonly attributes: AttributeMention[];
}

export interface SourcePolicy extends Placed {
  readonly definition: PolicyDef;
}

/** Something that an input takes back in an area that it is otherwise silent on, unless it gives it again. */
export interface Withdrawal {
  readonly from: 'object' | 'user' | 'group' | 'collection';
  /** An object's full name. Without it, from each thing of that kind. */
  readonly name?: string;
  /** Without it, all that the source gave. */
  readonly item?: Pick<Item, 'list' | 'ref' | 'detail' | 'kind'>;
}

export const withoutFolder = (file: string): string => file.split(/[\\/]/).at(-1) ?? file;

/** Without its folder, so that a file is the same source from wherever it is imported. */
export const sheetSource = (file: string): string => `sheet:${withoutFolder(file)}`;

/** What there is to say of an input. */
export class Notes {
  constructor(readonly notes: Note[] = []) {}

  /** Returns nothing, so that a look-up can `return notes.skip(...)`. */
  skip(place: string, reason: string): undefined {
    this.add({ kind: 'skipped', place, reason });
  }

  warn(place: string, reason: string): void {
    this.add({ kind: 'warning', place, reason });
  }

  matched(place: string, reason: string): void {
    this.add({ kind: 'matched', place, reason });
  }

  protected add(note: Note): void {
    this.notes.push(note);
  }
}

function entryOf<T>(entries: Map<string, T>, name: string, make: (name: string) => T): T {
  const key = normalize(name);
  return remember(entries, key, () => make(key));
}

/** Each method gives the entry of that name, which its first mention makes. So repeated mentions merge. */
export class Inventory extends Notes {
  /** By full name. An object's parents need no entry. */
  readonly objects = new Map<string, SourceObject>();
  readonly tags = new Map<string, Described>();
  readonly collections = new Map<string, SourceCollection>();
  readonly users = new Map<string, SourceUser>();
  readonly groups = new Map<string, SourceGroup>();
  readonly roles = new Map<string, Described>();
  readonly policies: SourcePolicy[] = [];
  /** Where the objects with these ids (DataHub's urns) are, for the other files of the import. */
  readonly located = new Map<string, ObjectPath>();
  /** What the source has but could not be read. Nothing at or below these counts as gone. */
  readonly unread: ObjectPath[] = [];
  /** The tables that are left out because they are read through another: partitions, and children by inheritance. */
  readonly partitions: { readonly part: ObjectPath; readonly whole: ObjectPath }[] = [];
  /** The input only adds to what its source gave before, as when a part of it cannot be read. Nothing is removed. */
  isPartial = false;
  /** The same as `isPartial`, for these areas only. */
  readonly silentOn = new Set<Area>();
  readonly withdrawals: Withdrawal[] = [];
  /** It does not say who exists, so a user or a group that is not known is skipped and not created. */
  makesNobody = false;

  constructor(
    readonly format: Format,
    /** The source's name unless the user gives one: `datahub`, `dbt:jaffle_shop`, `sheet:tags.csv`. */
    public source: string = format,
  ) {
    super();
  }

  /** It says what exists. A sheet only names the objects and columns that it has something to say about. */
  get listsObjects(): boolean {
    return this.format !== 'sheet';
  }

  /** It is the database itself, so two of its names that differ only in letter case are two things. */
  get isExact(): boolean {
    return isEngineKind(this.format);
  }

  /** Its database finds nothing under a name in another letter case, so the catalog must spell names as it does. */
  get isCaseSensitive(): boolean {
    return isEngineKind(this.format) && ENGINES[this.format].isCaseSensitive;
  }

  object(path: ObjectPath, place: string): SourceObject {
    const make = (): SourceObject => ({ path, place, tags: [], owners: [], in: [], columns: new Map() });
    return entryOf(this.objects, formatName(path), make);
  }

  column(object: SourceObject, name: string, place: string): SourceColumn {
    return entryOf(object.columns, name, (name) => ({ name, place, tags: [] }));
  }

  tag(name: string, place: string): Described {
    return entryOf(this.tags, name, (name) => ({ name, place }));
  }

  /** The first mention settles the type: a reader keeps the names of different types apart. */
  collection(name: string, type: CollectionType, place: string): SourceCollection {
    return entryOf(this.collections, name, (name) => ({ name, type, place, in: [], owners: [] }));
  }

  user(name: string, place: string): SourceUser {
    return entryOf(this.users, name, (name) => ({ name, place, roles: [], attributes: [] }));
  }

  group(name: string, place: string): SourceGroup {
    return entryOf(this.groups, name, (name) => ({ name, place, users: [], groups: [], roles: [], attributes: [] }));
  }

  role(name: string, place: string): Described {
    return entryOf(this.roles, name, (name) => ({ name, place }));
  }

  /** What cannot be read may have held a tag, and a tag that goes can unmask a column. */
  unreadable(place: string, what: string, flaw: string): undefined {
    this.skip(place, `${what} cannot be read in full: ${flaw}. So the import removes nothing.`);
    this.isPartial = true;
  }
}

/** A tag, or one of its values. */
export interface TagOnObject extends Pick<TagMention, 'name' | 'value'> {
  readonly fullName: string;
  /** The object is a catalog or a schema. */
  readonly isInherited: boolean;
}

/** What a partial file needs to know of the state that it is imported into. */
export interface Known {
  /** The object for one of DataHub's urns, given as its `urnKey`. A sheet also finds those of the same import. */
  readonly locate: (key: string) => ObjectPath | undefined;
  readonly tags: () => Iterable<TagOnObject>;
  /** The attributes that a policy names or someone has. */
  readonly attributes: readonly string[];
}

export interface ReadOptions {
  readonly known?: Known;
  /** Stands for the catalog that the input names or implies. */
  readonly catalog?: string;
}
