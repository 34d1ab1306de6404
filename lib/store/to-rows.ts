import { append, NONE } from '../model/maps';
import { SYSTEM_ALL } from '../model/state';
import type {
  Assignment,
  Collection,
  DataObject,
  Group,
  Guardrail,
  Id,
  Owner,
  Policy,
  Role,
  State,
  Subjects,
  Tag,
  User,
} from '../model/state';
import { THE_METALAKE, type AnyRow, type LinkTable, type Row, type Table } from './tables';

/** The built-in tag has no row to refer to. */
const tagRef = (id: Id): Id | undefined => (id === SYSTEM_ALL.id ? undefined : id);

const assignmentRow = (objectId: Id, { tag, values }: Assignment, position: number): Row<'assignments'> => ({
  objectId,
  position,
  tagId: tag,
  values,
});

/** Collects the rows of parts of a state. `from-rows.ts` is the way back. */
export class RowSet {
  private readonly rows = new Map<Table, AnyRow[]>();

  of(table: Table): readonly AnyRow[] {
    return this.rows.get(table) ?? [];
  }

  /** What belongs to no entity. */
  metalake({ owners, tests }: State): void {
    this.owners(owners, {});
    tests.forEach(({ name, ...content }, position) => this.add('tests', { position, name, content }));
  }

  user({ id, name, comment, gravitino, enabled, validUntil, service = false, roles, attributes, origins }: User): void {
    this.add('users', { id, name, comment, gravitino, enabled, validUntil, service, attributes, origins });
    this.links('user_roles', id, roles);
  }

  group(group: Group): void {
    const {
      id,
      name,
      comment,
      gravitino,
      synced = false,
      claimValue,
      users,
      groups,
      roles,
      attributes,
      origins,
    } = group;
    this.add('groups', { id, name, comment, gravitino, synced, claimValue, attributes, origins });
    this.links('group_users', id, users);
    this.links('group_groups', id, groups);
    this.links('group_roles', id, roles);
  }

  role({ id, name, comment, gravitino, grants }: Role): void {
    this.add('roles', { id, name, comment, gravitino });
    grants.forEach(({ on, allow, deny, comment }, position) =>
      this.add('grants', {
        roleId: id,
        position,
        type: on.type,
        fullName: 'fullName' in on ? on.fullName : undefined,
        tagId: on.type === 'TAG' ? tagRef(on.id) : undefined,
        policyId: on.type === 'POLICY' ? on.id : undefined,
        allow,
        deny,
        comment,
      }),
    );
  }

  tag({ id, name, comment, gravitino, allowedValues, locked, delegated }: Tag): void {
    const values = { anyValue: allowedValues === undefined, allowedValues: allowedValues ?? NONE };
    this.add('tags', { id, name, comment, gravitino, ...values, locked, delegated });
  }

  collection(collection: Collection): void {
    const { id, name, comment, type, origins } = collection;
    this.add('collections', { id, name, comment, type, origins });
    this.links('collection_edges', id, collection.in);
    this.owners(collection.owners, { collectionId: id });
  }

  policy(policy: Policy): void {
    const { id, name, comment, type, enabled, bindings, ...rest } = policy;
    const row = { id, name, comment, type, enabled };
    bindings.forEach(({ tag, selector, comment }, position) =>
      this.add('bindings', { policyId: id, position, tagId: tagRef(tag), selector, comment }),
    );
    if (!('subjects' in rest)) {
      const unlimited = { scope: undefined, validFrom: undefined, validUntil: undefined };
      return this.add('policies', { ...row, ...unlimited, content: rest });
    }
    const { scope, validFrom, validUntil, supersedes, subjects, except, ...rule } = rest;
    let position = 0;
    const addNamed = ({ users, groups, roles, ...unnamed }: Subjects, excepted: boolean): object => {
      const add = (userId?: Id, groupId?: Id, roleId?: Id): void =>
        this.add('subjects', { policyId: id, position: position++, excepted, userId, groupId, roleId });
      for (const user of users) add(user);
      for (const group of groups) add(undefined, group);
      for (const role of roles) add(undefined, undefined, role);
      return unnamed;
    };
    const content = { ...rule, sql: undefined, subjects: addNamed(subjects, false), except: addNamed(except, true) };
    this.add('policies', { ...row, scope, validFrom, validUntil, content });
    this.links('supersedes', id, supersedes);
  }

  guardrail({ name, comment, tag, value, scope, except }: Guardrail, position: number): void {
    const { users, groups, roles, ...content } = except;
    this.add('guardrails', { position, name, comment, tagId: tagRef(tag), value, scope, content });
    const none = { userId: undefined, groupId: undefined, roleId: undefined };
    [
      ...users.map((userId) => ({ ...none, userId })),
      ...groups.map((groupId) => ({ ...none, groupId })),
      ...roles.map((roleId) => ({ ...none, roleId })),
    ].forEach((named, at) => this.add('guardrail_exceptions', { guardrailPosition: position, position: at, ...named }));
  }

  /** Adds an object's rows, without its children and its columns. */
  object(object: DataObject, parentId: Id | undefined): void {
    const { id, type, fullName, platform, comment, gravitino, origins } = object;
    const { originalName, formerNames, engineId, reads, reviewed, definitionHash } = object;
    this.add('objects', {
      ...{ id, parentId, type, fullName, platform, comment, gravitino, origins },
      ...{ originalName, formerNames, engineId, reads, reviewed, definitionHash },
    });
    this.links('object_collections', id, object.in);
    this.owners(object.owners, { objectId: id });
    object.tags.forEach((assignment, position) => this.add('assignments', assignmentRow(id, assignment, position)));
  }

  columns({ id, columns }: DataObject): void {
    columns.forEach(
      ({ name, dataType, comment, gravitino, originalName, formerNames, engineId, tags }, columnPosition) => {
        const row = { name, dataType, comment, gravitino, originalName, formerNames, engineId };
        this.add('columns', { objectId: id, position: columnPosition, ...row });
        tags.forEach((assignment, position) =>
          this.add('column_assignments', { columnPosition, ...assignmentRow(id, assignment, position) }),
        );
      },
    );
  }

  private owners(owners: readonly Owner[], { objectId, collectionId }: { objectId?: Id; collectionId?: Id }): void {
    owners.forEach(({ kind, id, type, comment }, position) =>
      this.add('owners', {
        ownedId: objectId ?? collectionId ?? THE_METALAKE,
        position,
        objectId,
        collectionId,
        userId: kind === 'user' ? id : undefined,
        groupId: kind === 'group' ? id : undefined,
        type,
        comment,
      }),
    );
  }

  private links(table: LinkTable, fromId: Id, ids: readonly Id[]): void {
    ids.forEach((toId, position) => this.add(table, { fromId, position, toId }));
  }

  private add<T extends Table>(table: T, row: Row<T>): void {
    append<Table, AnyRow>(this.rows, table, row);
  }
}
