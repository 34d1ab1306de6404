/** Creating, changing and deleting the things that have a plain name. */
import type * as z from 'zod';
import type { ChangeOf, EntityKind } from '../../model/change';
import { CollectionDef, GroupDef, MetalakeDef, PolicyDef, RoleDef, TagDef, UserDef } from '../../model/definitions';
import {
  describeCollection,
  describeGroup,
  describeMetalake,
  describePolicy,
  describeRole,
  describeTag,
  describeUser,
} from '../../model/describe';
import type { Holder, HolderDef } from '../../model/origins';
import type { InputNode } from '../../model/input-node';
import { SYSTEM_ALL, type Id, type State } from '../../model/state';
import { isEqual, listed, quote } from '../../model/values';
import { livingOwners, pruneEntity } from '../cascade';
import { policiesUsingTag } from '../resolve/bindings';
import { resolveRole } from '../resolve/grants';
import { guardrailsOnTag } from '../resolve/guardrails';
import { resolveCollection } from '../resolve/objects';
import { resolveOrigins } from '../resolve/origins';
import { resolveGroup, resolveOwners, resolveUser } from '../resolve/people';
import { resolvePolicy } from '../resolve/policies';
import { BUILT_IN, resolveTag } from '../resolve/tags';
import { Workspace, type Entities } from '../workspace';
import { patched, type PatchChange } from './patch';

export interface Defs {
  user: UserDef;
  group: GroupDef;
  role: RoleDef;
  tag: TagDef;
  collection: CollectionDef;
  policy: PolicyDef;
}

interface Handling<Entity, Def> {
  readonly schema: z.ZodType<Def>;
  resolve(ws: Workspace, id: Id, def: Def, node: InputNode): Entity;
  describe(state: State, entity: Entity): Def;
}

const sourced =
  <Entity extends Holder, Def extends Pick<HolderDef, 'origins'>>(
    resolve: Handling<Entity, Def>['resolve'],
  ): Handling<Entity, Def>['resolve'] =>
  (ws, id, def, node) =>
    resolveOrigins(ws, resolve(ws, id, def, node), def.origins, node);

const KINDS: { readonly [K in EntityKind]: Handling<Entities[K], Defs[K]> } = {
  user: { schema: UserDef, resolve: sourced(resolveUser), describe: describeUser },
  group: { schema: GroupDef, resolve: sourced(resolveGroup), describe: describeGroup },
  role: { schema: RoleDef, resolve: resolveRole, describe: describeRole },
  tag: { schema: TagDef, resolve: resolveTag, describe: describeTag },
  collection: { schema: CollectionDef, resolve: sourced(resolveCollection), describe: describeCollection },
  policy: { schema: PolicyDef, resolve: sourced(resolvePolicy), describe: describePolicy },
};

function isFree(ws: Workspace, kind: EntityKind, id: Id, name: string, node: InputNode): boolean {
  const holder = ws.tables[kind].registry.byName.get(name);
  if (holder && holder.id !== id) node.at('name').fault(`There is already a ${kind} ${quote(name)}.`);
  return name !== '' && (!holder || holder.id === id);
}

/**
 * Makes the name known, so that it can be referred to, and returns the step that defines it. A definition whose name
 * is taken is still searched for faults.
 */
export function declare<K extends EntityKind>(
  ws: Workspace,
  kind: K,
  id: Id,
  def: Defs[K],
  node: InputNode,
): () => void {
  const table = ws.tables[kind];
  const free = isFree(ws, kind, id, def.name, node);
  // Until it is defined, only its name and id are read. A tag refers to nothing, so it needs no such stage.
  if (free && kind !== 'tag') table.put({ id, name: def.name } as Entities[K]);
  return () => {
    const entity = KINDS[kind].resolve(ws, free ? id : ws.nextId++, def, node);
    if (free && isFree(ws, kind, id, def.name, node)) table.put(entity);
  };
}

export function createEntity<K extends EntityKind>(ws: Workspace, kind: K, def: Defs[K], node: InputNode): void {
  declare(ws, kind, ws.nextId++, def, node.at('value'))();
}

function findTarget<K extends EntityKind>(
  ws: Workspace,
  kind: K,
  name: string,
  node: InputNode,
): Entities[K] | undefined {
  if (kind === 'tag' && name === SYSTEM_ALL.name) return node.at('name').fault(BUILT_IN);
  return ws.find(kind, name, node.at('name'), 'missing');
}

export function updateEntity<K extends EntityKind>(
  ws: Workspace,
  kind: K,
  change: PatchChange & { name: string },
  node: InputNode,
): void {
  const current = findTarget(ws, kind, change.name, node);
  if (!current) return;
  const { schema, resolve, describe } = KINDS[kind];
  const atStart = (): object | undefined => {
    const entity = new Workspace(ws.base).tables[kind].registry.byId.get(current.id);
    return entity && describe(ws.base, entity);
  };
  const now = describe(ws.state, pruneEntity(ws, kind, current));
  const def = patched(schema, `the ${kind} ${quote(current.name)}`, { now, atStart }, change, node);
  const free = isFree(ws, kind, current.id, def.name, node.at('value'));
  const entity = resolve(ws, current.id, def, node.at('value'));
  if (free) ws.tables[kind].put(entity);
}

export function deleteEntity<K extends EntityKind>(ws: Workspace, kind: K, name: string, node: InputNode): void {
  const entity = findTarget(ws, kind, name, node);
  if (!entity) return;
  const users = kind === 'tag' ? policiesUsingTag(ws.state, entity.id).map((policy) => quote(policy.name)) : [];
  if (users.length > 0) {
    return node
      .at('name')
      .fault(`The tag ${quote(name)} cannot be deleted while a policy is bound to it or names it: ${listed(users)}.`);
  }
  const guardrails = guardrailsOnTag(ws.head, entity.id).map((guardrail) => quote(guardrail.name));
  if (guardrails.length > 0) {
    return node
      .at('name')
      .fault(`The tag ${quote(name)} cannot be deleted while a guardrail names it: ${listed(guardrails)}.`);
  }
  ws.delete(kind, entity);
}

export function updateMetalake(ws: Workspace, change: ChangeOf<'metalake.update'>, node: InputNode): void {
  const now = describeMetalake({ ...ws.state, owners: livingOwners(ws, ws.head.owners) });
  const def = patched(MetalakeDef, 'the metalake', { now, atStart: () => describeMetalake(ws.base) }, change, node);
  const owners = resolveOwners(ws, def.owners, node.at('value', 'owners'));
  ws.head = {
    name: def.name,
    comment: def.comment,
    fourEyes: def.fourEyes,
    gravitino: def.gravitino,
    owners: isEqual(owners, ws.head.owners) ? ws.head.owners : owners,
    tests: ws.head.tests,
    guardrails: ws.head.guardrails,
  };
}
