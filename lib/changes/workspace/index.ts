import { type EntityKind, isPerson } from '../../model/change';
import { notFound } from '../../model/nearest';
import type { InputNode } from '../../model/input-node';
import { PlainColumns } from '../../model/plain-columns';
import type {
  Assignment,
  Collection,
  DataObject,
  Group,
  Id,
  Origin,
  Policy,
  Role,
  State,
  Tag,
  User,
} from '../../model/state';
import { walk } from '../../model/tree';
import { compact } from '../../model/values';
import { MutableTree } from './tree';
import { MutableRegistry } from './registry';

export interface Entities {
  user: User;
  group: Group;
  role: Role;
  tag: Tag;
  collection: Collection;
  policy: Policy;
}

export interface ApplyOptions {
  /** False for a log entry from before tests followed the renames of users and roles. */
  readonly testsFollowPeople?: boolean;
}

/** A state while a list of changes is applied to it. The state that it starts from is never touched. */
export class Workspace {
  readonly tables: { readonly [K in EntityKind]: MutableRegistry<Entities[K]> };
  readonly tree: MutableTree;
  readonly plainColumns = new PlainColumns();
  private resolved = { edits: 0, lists: new Map<string, readonly Assignment[]>() };
  head: Pick<State, 'name' | 'comment' | 'fourEyes' | 'gravitino' | 'owners' | 'tests' | 'guardrails'>;
  nextId: Id;

  // What follows is settled once, after the last change, so that a long list does not scan the state for each.
  /** Entities that are deleted, and may still be referred to. */
  readonly deleted = new Set<Id>();
  /** Full names of dropped objects, on which there may still be grants. */
  readonly dropped = new Set<string>();
  /** The tree before a series of renames that grants, scopes, views and tests have yet to follow. */
  beforeRenames: Pick<State, 'catalogs'> | undefined;
  readonly writtenPolicies = new Map<Id, InputNode>();
  /** Tags whose `allowedValues` or `locked` changed, by the place of that field. */
  readonly revaluedTags = new Map<Id, InputNode>();
  readonly lockedTags = new Map<Id, InputNode>();

  /** While a bundle is loaded: the origins of the things that it replaces, for those of which it names none. */
  readonly formerOrigins = new Map<Id, readonly Origin[]>();

  /** Objects and policies whose type is invalid, so that it causes no further faults. */
  readonly withInvalidType = new Set<Id>();

  constructor(
    readonly base: State,
    /**
     * The workspace holds only what the writer sent. Otherwise a fault suggests no person's name, as not every writer
     * may know them.
     */
    private readonly isWritersOwn = false,
    readonly options: ApplyOptions = {},
  ) {
    this.tables = {
      user: new MutableRegistry(base.users),
      group: new MutableRegistry(base.groups),
      role: new MutableRegistry(base.roles),
      tag: new MutableRegistry(base.tags),
      collection: new MutableRegistry(base.collections),
      policy: new MutableRegistry(base.policies),
    };
    this.tree = new MutableTree(base.catalogs);
    this.head = base;
    this.nextId = base.nextId;
  }

  /** The current state. Later changes may alter it in place. */
  get state(): State {
    const { user, group, role, tag, collection, policy } = this.tables;
    return compact({
      ...this.head,
      fourEyes: this.head.fourEyes || undefined,
      nextId: this.nextId,
      users: user.registry,
      groups: group.registry,
      roles: role.registry,
      tags: tag.registry,
      collections: collection.registry,
      policies: policy.registry,
      catalogs: this.tree.catalogs,
    });
  }

  delete<K extends EntityKind>(kind: K, entity: Entities[K]): void {
    this.tables[kind].remove(entity);
    this.deleted.add(entity.id);
  }

  drop(ancestors: readonly DataObject[], object: DataObject): void {
    this.tree.remove(ancestors, object);
    for (const { fullName } of [object, ...walk(object.children)]) this.dropped.add(fullName);
  }

  /** A cache of resolved lists of `tag=value`, valid while the tags stay the same. Objects repeat the same few lists. */
  get assignments(): Map<string, readonly Assignment[]> {
    const { edits } = this.tables.tag;
    if (this.resolved.edits !== edits) this.resolved = { edits, lists: new Map() };
    return this.resolved.lists;
  }

  /** The entity of this name; if there is none, that is a fault at `node`. */
  find<K extends EntityKind>(
    kind: K,
    name: string,
    node: InputNode,
    as: 'invalid' | 'missing' = 'invalid',
  ): Entities[K] | undefined {
    const { byName } = this.tables[kind].registry;
    const offers = isPerson(kind) && !this.isWritersOwn ? [] : byName.keys();
    return byName.get(name) ?? node.fault(notFound(kind, name, offers), as);
  }

  /** The ids of these names, each once. */
  ids(kind: EntityKind, names: readonly string[] | undefined, node: InputNode): Id[] {
    if (!names?.length) return [];
    return [...new Set(names.flatMap((name, i) => this.find(kind, name, node.at(i))?.id ?? []))];
  }
}
