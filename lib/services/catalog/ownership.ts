import { z } from 'zod';
import { visibleUsers } from '../../changes/visibility';
import {
  check,
  engineOf,
  explain,
  inScope,
  isInForce,
  NOBODY,
  requireObject,
  type Step,
  UserList,
  whoCan,
} from '../../engine';
import { ownerTypeLabel } from '../../model/labels';
import { remember } from '../../model/maps';
import { byText, isWithin } from '../../model/names';
import type { Owner, State, Subjects, SystemPolicy } from '../../model/state';
import { walk } from '../../model/tree';
import { distinct } from '../../model/values';
import { type Action, COMMON_OWNER_TYPES, OWNER, STEWARDSHIP_ACTIONS } from '../../model/vocabulary';
import { selfIn } from '../access/mine';
import { byName, listParams, mapPage, pageNumber, paged, pageSize, searched } from '../paging';
import { policyRow } from './policies';
import { objectRef, ownerRows, type Ref } from '../refs';
import { view } from '../view';

/** The metalake, and each collection and object that has owners. */
export function* ownedThings(state: State): Generator<{ ref: Ref; owners: readonly Owner[] }> {
  yield { ref: { kind: 'object', name: state.name, type: 'METALAKE' }, owners: state.owners };
  for (const { name, type, owners } of state.collections.byId.values())
    yield { ref: { kind: 'collection', name, type }, owners };
  for (const object of walk(state.catalogs))
    if (object.owners.length > 0) yield { ref: objectRef(object), owners: object.owners };
}

/** The policies in force that name owners of this type of such a thing, and whose scope can meet it. */
function policiesNaming(state: State, now: number, owned: Ref, type: string): SystemPolicy[] {
  if (owned.type === 'METALAKE') return [];
  const isObject = owned.kind === 'object';
  return engineOf(state).root.policyIndex.policies.filter((policy) => {
    const covers = !isObject || inScope(policy.scope, owned.name);
    const meets = covers || isWithin(policy.scope ?? '', owned.name);
    const names = ({ owners }: Subjects): boolean =>
      owners.some(
        ({ of, types }) =>
          (types?.includes(type) ?? true) && (of === 'SELF' ? isObject && covers : of === owned.type && meets),
      );
    return isInForce(policy, now) && (names(policy.subjects) || names(policy.except));
  });
}

const NAMED_POLICIES = 3;

/** What the caller owns, directly or through groups, and what each ownership brings. */
export const myOwnerships = view('members', z.object({ size: pageSize(15), ...listParams }), (context, asked) => {
  const { state, now } = context;
  const user = selfIn(context);
  const { groups } = engineOf(state).people.person(user);
  const all = [...ownedThings(state)].flatMap(({ ref, owners }) => {
    const mine = owners.filter(({ id }) => id === user.id || groups.has(id));
    return ownerRows(state, mine).map(({ ref: owner, type }) => ({
      ref,
      type,
      via: owner.kind === 'group' ? owner : undefined,
    }));
  });
  all.sort((a, b) => byText(a.ref.kind, b.ref.kind) || byName(a.ref, b.ref));
  const page = searched(
    all,
    ({ ref }) => ref.name,
    asked,
    asked.size,
    ({ ref, type, via }) => [ref.name, ref.type, type, ownerTypeLabel(type), via?.name].join(' '),
  );
  return mapPage(page, (row) => {
    const { ref, type } = row;
    const policies = policiesNaming(state, now, ref, type).sort(byName);
    const isInTree = ref.kind === 'object' && ref.type !== 'METALAKE';
    const may = (action: Action): boolean =>
      check(state, { user: user.name, action, object: ref.name, at: now }).allowed;
    return {
      ...row,
      /** Whether it gives rights with no policy. */
      byItself: type === OWNER,
      policies: policies.slice(0, NAMED_POLICIES).map((policy) => policyRow(state, policy, now)),
      morePolicies: Math.max(0, policies.length - NAMED_POLICIES),
      /** On the object itself, by this ownership or anything else, and after every deny. */
      actions: isInTree ? STEWARDSHIP_ACTIONS.filter(may) : undefined,
    };
  });
});

export interface Stewardship {
  readonly actions: Action[];
  readonly step: Step;
}

/** Each rule that lets a user steward an object, with the actions that it gives. */
function stewardshipsOf(state: State, at: number, user: string, object: string): Stewardship[] {
  const byRule = new Map<string, Stewardship>();
  for (const action of STEWARDSHIP_ACTIONS) {
    const { allowed, explanation } = explain(state, { user, action, object, at });
    for (const step of allowed ? explanation.steps : []) {
      if (step.kind !== 'ownership' && step.effect !== 'ALLOW') continue;
      if (step.kind === 'policy' && step.status !== 'COUNTED') continue;
      const rule = JSON.stringify({ ...step, action: undefined, privilege: undefined });
      remember(byRule, rule, () => ({ step, actions: [] })).actions.push(action);
    }
  }
  return [...byRule.values()];
}

/** Who may steward an object and why: the caller always and first, and others if the caller oversees it. */
export const stewards = view('members', z.object({ object: z.string(), page: pageNumber }), (context, asked) => {
  const { rights, state, now: at } = context;
  const engine = engineOf(state);
  const object = requireObject(engine, asked.object).object.fullName;
  const anyAction = STEWARDSHIP_ACTIONS.reduce(
    (set, action) => set | whoCan(state, { object, action, at }).set,
    NOBODY,
  );
  const names = visibleUsers(rights, state)(object, new UserList(anyAction, engine.people.userIndex)).names();
  names.sort((a, b) => Number(b === rights.user?.name) - Number(a === rights.user?.name));
  const rows = mapPage(paged(names, asked.page, 6), (user) => ({ user, by: stewardshipsOf(state, at, user, object) }));
  return { ...rows, partial: !rights.oversees(object) };
});

/** The common ownership types, then the custom ones in use. */
export const ownerTypes = view('members', z.object({}), ({ state }) => {
  const used = [...ownedThings(state)].flatMap(({ owners }) => owners.map(({ type }) => type));
  return distinct([...COMMON_OWNER_TYPES, ...distinct(used).sort(byText)]);
});

/** The users and groups who own one catalog, or any, as this type. */
export const catalogOwners = view(
  'members',
  z.object({ type: z.string(), catalog: z.string().optional() }),
  ({ state }, { type, catalog }) => {
    const owners = [...state.catalogs.values()]
      .filter(({ fullName }) => fullName === (catalog ?? fullName))
      .flatMap((each) => each.owners.filter((owner) => owner.type === type));
    const once = [...new Map(owners.map((owner) => [owner.id, owner])).values()];
    return ownerRows(state, once)
      .map(({ ref }) => ref)
      .sort(byName);
  },
);
