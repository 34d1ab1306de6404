import type { EntityKind } from '../../model/change';
import type { BundleDef } from '../../model/definitions';
import type { Place } from '../../model/place';
import { emptyState, type DataObject, type Id, type State } from '../../model/state';
import { checkInvariants } from '../invariants';
import { resolveName } from '../resolve/objects';
import { resolveOwners } from '../resolve/people';
import { resolveTests } from '../resolve/tests';
import { share } from '../share';
import { Workspace } from '../workspace';
import { declare, type Defs } from './entities';
import { addObject } from './objects';

/** The state that the bundle describes. It keeps the ids of `before` by name, and whatever of it is unchanged. */
export function replaceState(before: State, bundle: BundleDef, place: Place): State {
  const old = new Workspace(before);
  const ws = new Workspace({ ...emptyState(bundle.metalake), nextId: before.nextId });

  const declareAll = <K extends EntityKind>(kind: K, key: string, defs: readonly Defs[K][] = []): (() => void)[] => {
    const unclaimed = new Map(old.tables[kind].registry.byName);
    return defs.map((def, i) => {
      const id = unclaimed.get(def.name)?.id ?? ws.nextId++;
      unclaimed.delete(def.name);
      return declare(ws, kind, id, def, place.at(key, i));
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
  addObjects(ws, before, bundle, place);
  for (const define of definitions) define();
  checkInvariants(ws);

  ws.head = {
    name: bundle.metalake,
    comment: bundle.comment,
    owners: resolveOwners(ws, bundle.owners, place.at('owners')),
    tests: resolveTests(bundle.tests ?? [], place.at('tests')),
  };
  return share(before, ws.state);
}

function addObjects(ws: Workspace, before: State, { objects = [] }: BundleDef, place: Place): void {
  const idFor = (names: readonly string[]): Id => {
    let object: DataObject | undefined;
    for (const name of names) if (!(object = (object?.children ?? before.catalogs).get(name))) break;
    return object?.id ?? ws.nextId++;
  };
  const entries = objects.map((def, i) => {
    const at = place.at('objects', i);
    const parts = resolveName(def.fullName, at.at('fullName'));
    return {
      def,
      at,
      parts,
      depth: parts && parts.leaf === undefined ? parts.schemas.length : Number.MAX_SAFE_INTEGER,
    };
  });
  // Parents first, so that one that is listed is never taken for one that is only implied.
  entries.sort((a, b) => a.depth - b.depth);
  for (const { def, at, parts } of entries) addObject(ws, def, parts, at, idFor);
}
