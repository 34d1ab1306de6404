import * as z from 'zod';
import type { EntityKind } from '../../model/change';
import { BundleDef, ObjectDef, readShape } from '../../model/definitions';
import { lineage, type NameParts } from '../../model/names';
import type { InputNode } from '../../model/input-node';
import { emptyState, type DataObject, type Id, type Sourced, type State } from '../../model/state';
import { isMapping } from '../../model/values';
import { isLeafType } from '../../model/vocabulary';
import { checkInvariants } from '../invariants';
import { resolveName } from '../resolve/names';
import { keepKind, resolveOwners } from '../resolve/people';
import { share } from '../share';
import { Workspace } from '../workspace';
import { resolveChecks } from './checks';
import { declare, type Defs } from './entities';
import { addObject, type ObjectIdentity } from './objects';

// A large bundle is almost all leaves. Each is parsed just before it is used, so that its parsed copy dies young.
const Outline = BundleDef.extend({ objects: z.array(z.unknown()).optional() });
const CompiledObjectDef = z.compile(ObjectDef);

/** The id for a thing of the bundle, given what had its name before. */
function inPlaceOf(ws: Workspace, former: ({ readonly id: Id } & Sourced) | undefined): Id {
  if (former?.origins) ws.formerOrigins.set(former.id, former.origins);
  return former?.id ?? ws.nextId++;
}

/** The state that the bundle describes. It keeps the ids of `before` by name, and whatever of it is unchanged. */
export function replaceState(before: State, input: unknown, node: InputNode): State {
  const bundle = readShape(Outline, input, node);
  const old = new Workspace(before);
  const ws = new Workspace({ ...emptyState(bundle.metalake), nextId: before.nextId }, true);

  const declareAll = <K extends EntityKind>(kind: K, key: string, defs: readonly Defs[K][] = []): (() => void)[] => {
    const unclaimed = new Map(old.tables[kind].registry.byName);
    return defs.map((def, i) => {
      const id = inPlaceOf(ws, unclaimed.get(def.name));
      unclaimed.delete(def.name);
      return declare(ws, kind, id, def, node.at(key, i));
    });
  };
  for (const define of declareAll('tag', 'tags', bundle.tags)) define();
  const definitions = [
    ...declareAll('user', 'users', bundle.users),
    ...declareAll('group', 'groups', bundle.groups),
    ...declareAll('role', 'roles', bundle.roles),
    ...declareAll('collection', 'collections', bundle.collections),
    ...declareAll('policy', 'policies', bundle.policies),
  ];
  addObjects(ws, before, bundle.objects ?? [], node.at('objects'));
  for (const define of definitions) define();
  bundle.users?.forEach((def, i) => keepKind(before.users.byName.get(def.name), def, node.at('users', i)));
  checkInvariants(ws);

  ws.head = {
    name: bundle.metalake,
    comment: bundle.comment,
    fourEyes: bundle.fourEyes,
    gravitino: bundle.gravitino,
    owners: resolveOwners(ws, bundle.owners, node.at('owners')),
    tests: resolveChecks(ws, 'test', bundle.tests ?? [], node.at('tests')),
    guardrails: resolveChecks(ws, 'guardrail', bundle.guardrails ?? [], node.at('guardrails')),
  };
  return share(before, ws.state);
}

function addObjects(ws: Workspace, before: State, inputs: readonly unknown[], node: InputNode): void {
  const identityFor = (names: readonly string[]): ObjectIdentity => {
    let object: DataObject | undefined;
    for (const name of names) if (!(object = (object?.children ?? before.catalogs).get(name))) break;
    const { originalName, formerNames, columns } = object ?? {};
    return { id: inPlaceOf(ws, object), originalName, formerNames, columns };
  };
  const read = (input: unknown, i: number): { def: ObjectDef; parts?: NameParts; at: InputNode } => {
    const at = node.at(i);
    const def = readShape(CompiledObjectDef, input, at);
    return { def, at, parts: resolveName(def.fullName, at.at('fullName')) };
  };
  const add = ({ def, parts, at }: ReturnType<typeof read>): void => addObject(ws, def, parts, at, identityFor);
  const isLeaf = (input: unknown): boolean =>
    isMapping(input) && typeof input.type === 'string' && isLeafType(input.type);
  const depthOf = (parts?: NameParts): number => (parts ? lineage(parts).length : 0);

  // Parents first, so that one that is listed is never taken for one that is only implied.
  Array.from(inputs, (input, i) => (isLeaf(input) ? [] : read(input, i)))
    .flat()
    .sort((a, b) => depthOf(a.parts) - depthOf(b.parts))
    .forEach(add);
  inputs.forEach((input, i) => isLeaf(input) && add(read(input, i)));
}
