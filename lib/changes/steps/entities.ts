/** Creating, changing and deleting the things that have a plain name. */
import type * as z from 'zod';
import type { ChangeOf, EntityKind } from '../../model/change';
import { CollectionDef, GroupDef, MetalakeDef, PolicyDef, RoleDef, TagDef, UserDef } from '../../model/definitions';
import { describeMetalake } from '../../model/describe';
import type { Holder, HolderDef } from '../../model/origins';
import type { InputNode } from '../../model/input-node';
import { withPeopleNamed } from '../../model/renames';
import { SYSTEM_ALL, type Id, type PolicyTest } from '../../model/state';
import { isEqual, listed, quote } from '../../model/values';
import { livingOwners, pruneEntity } from '../cascade';
import { definitionOf, describeThing, registryFor } from '../edits';
import { policiesUsingTag } from '../resolve/bindings';
import { resolveRole } from '../resolve/grants';
import { guardrailsOnTag } from '../resolve/guardrails';
import { resolveCollection } from '../resolve/objects';
import { resolveOrigins, type Unsourced } from '../resolve/origins';
import { resolveGroup, resolveOwners, resolveUser } from '../resolve/people';
import { resolvePolicy } from '../resolve/policies';
import { BUILT_IN, resolveTag } from '../resolve/tags';
import { withTagNames } from '../tag-names';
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
}

const sourced =
  <Entity extends Holder, Def extends Pick<HolderDef, 'origins'>>(
    resolve: Handling<Entity, Unsourced<Def>>['resolve'],
  ): Handling<Entity, Def>['resolve'] =>
  (ws, id, def, node) =>
    resolveOrigins(ws, resolve(ws, id, { ...def, origins: undefined }, node), def.origins, node);

const KINDS: { readonly [K in EntityKind]: Handling<Entities[K], Defs[K]> } = {
  user: { schema: UserDef, resolve: sourced(resolveUser) },
  group: { schema: GroupDef, resolve: sourced(resolveGroup) },
  role: { schema: RoleDef, resolve: resolveRole },
  tag: { schema: TagDef, resolve: resolveTag },
  collection: { schema: CollectionDef, resolve: sourced(resolveCollection) },
  policy: { schema: PolicyDef, resolve: sourced(resolvePolicy) },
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
  const { schema, resolve } = KINDS[kind];
  const atStart = (): object | undefined =>
    definitionOf(ws.base, kind, registryFor(ws.base, kind).byId.get(current.id));
  const now = describeThing(ws.state, kind, pruneEntity(ws, kind, current));
  const def = patched(schema, `the ${kind} ${quote(current.name)}`, { now, atStart }, change, node);
  const free = isFree(ws, kind, current.id, def.name, node.at('value'));
  const entity = resolve(ws, current.id, def, node.at('value'));
  if (!free) return;
  ws.tables[kind].put(entity);
  if (def.name !== current.name && kind === 'tag')
    for (const policy of ws.state.policies.byId.values()) ws.tables.policy.put(withTagNames(policy, ws.state.tags));
  if (def.name !== current.name && ws.options.testsFollowPeople !== false)
    renameInTests(ws, kind, current.name, def.name);
}

/** Tests name their user and roles by text, as those need not exist, so a rename must be written into them. */
function renameInTests(ws: Workspace, renamed: EntityKind, from: string, to: string): void {
  const isNamed = ({ user, activeRoles }: PolicyTest): boolean =>
    renamed === 'user' ? user === from : renamed === 'role' && !!activeRoles?.includes(from);
  if (!ws.head.tests.some(isNamed)) return;
  const tests = ws.head.tests.map((test) =>
    withPeopleNamed(test, (kind, name) => (kind === renamed && name === from ? to : name)),
  );
  ws.head = { ...ws.head, tests };
}

export function deleteEntity<K extends EntityKind>(ws: Workspace, kind: K, name: string, node: InputNode): void {
  const entity = findTarget(ws, kind, name, node);
  if (!entity) return;
  const refuse = (why: string, users: readonly { name: string }[]): void => {
    const names = listed(users.map((user) => quote(user.name)));
    node.at('name').fault(`The tag ${quote(name)} cannot be deleted while ${why}: ${names}.`);
  };
  const policies = kind === 'tag' ? policiesUsingTag(ws.state, entity.id) : [];
  const guardrails = guardrailsOnTag(ws.head, entity.id);
  if (policies.length > 0) refuse('a policy is bound to it or names it', policies);
  else if (guardrails.length > 0) refuse('a guardrail names it', guardrails);
  else ws.delete(kind, entity);
}

export function updateMetalake(ws: Workspace, change: ChangeOf<'metalake.update'>, node: InputNode): void {
  const now = describeMetalake({ ...ws.state, owners: livingOwners(ws, ws.head.owners) });
  const def = patched(MetalakeDef, 'the metalake', { now, atStart: () => describeMetalake(ws.base) }, change, node);
  const owners = resolveOwners(ws, def.owners, node.at('value', 'owners'));
  const { name, comment, fourEyes, gravitino } = def;
  ws.head = { ...ws.head, name, comment, fourEyes, gravitino };
  if (!isEqual(owners, ws.head.owners)) ws.head = { ...ws.head, owners };
}
