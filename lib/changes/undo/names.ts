import { type Change, ENTITY_KINDS, type EntityKind } from '../../model/change';
import { Refusal } from '../../model/faults';
import { followPeople, inSafeOrder, type RenamePair } from '../../model/renames';
import { quote } from '../../model/values';
import { type Entity, registryOf, type State } from '../../model/state';
import { registryFor, registryKey } from '../edits';
import { withTagNames } from '../tag-names';

export interface MergeStates {
  readonly base: State;
  readonly target: State;
  readonly live: State;
}

const aside = ({ name, id }: Entity): string => `${name.slice(0, 100)} (${id})`;

/** The new name of each live entity that needs one: its old name, or, if it is to go, one that is out of the way. */
function newNames({ base, target, live }: MergeStates, kind: EntityKind): Map<Entity, string> {
  const [was, wanted, is] = [registryFor(base, kind), registryFor(target, kind), registryFor(live, kind)];
  const names = new Map<Entity, string>();
  if (was === wanted) return names;
  for (const { id, name } of wanted.byId.values()) {
    const entity = is.byId.get(id);
    const given = was.byId.get(id)?.name;
    if (!entity || given === undefined || given === name || entity.name === name) continue;
    if (entity.name !== given)
      throw new Refusal(
        'stale',
        `The ${kind} ${quote(given)} has been renamed again since, to ${quote(entity.name)}. Revert that first.`,
      );
    names.set(entity, name);
  }
  for (const name of [...names.values()]) {
    const holder = is.byName.get(name);
    if (holder && was.byId.has(holder.id) && !wanted.byId.has(holder.id)) names.set(holder, aside(holder));
  }
  return names;
}

/** The renames that an undo holds. They come first, so that all else can be matched by name and keeps its identity. */
export function renames(states: MergeStates): Change[] {
  return ENTITY_KINDS.flatMap((kind) => {
    const names = [...newNames(states, kind)];
    const spares = new Map(names.map(([entity]) => [entity.name, aside(entity)]));
    const pairs = names.map(([entity, to]): RenamePair => [entity.name, to]);
    const steps = inSafeOrder(pairs, (name) => spares.get(name) ?? name);
    return steps.map(([name, to]): Change => ({ op: `${kind}.update`, name, value: { name: to } }));
  });
}

/**
 * An earlier state, in which whatever still exists goes by its present name. What is gone keeps its own, unless another
 * thing of that state has taken it.
 */
export function inNamesOf(live: State, earlier: State): State {
  const renamed = ENTITY_KINDS.map((kind) => {
    const [own, present] = [registryFor(earlier, kind), registryFor(live, kind)];
    const entities = Array.from(own.byId.values(), (entity) => {
      const holder = present.byName.get(entity.name);
      const isTaken = holder !== undefined && own.byId.has(holder.id);
      const name = present.byId.get(entity.id)?.name ?? (isTaken ? aside(entity) : entity.name);
      return name === entity.name ? entity : { ...entity, name };
    });
    const isSame = entities.every((entity) => own.byId.get(entity.id) === entity);
    return [registryKey(kind), isSame ? own : registryOf(entities)];
  });
  const state: State = { ...earlier, ...Object.fromEntries(renamed), name: live.name };
  const policies = Array.from(state.policies.byId.values(), (policy) => withTagNames(policy, state.tags));
  const isKept = policies.every((policy) => state.policies.byId.get(policy.id) === policy);
  return {
    ...state,
    policies: isKept ? state.policies : registryOf(policies),
    tests: earlier.tests.map((test) => followPeople(test, earlier, state)),
  };
}
