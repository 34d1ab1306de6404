/** The first check: the privilege for each part of a write, read from the difference that it makes. */
import type { Task } from '../../engine';
import { ENTITY_KINDS, type EntityKind } from '../../model/change';
import { claimedAs } from '../../model/claim-value';
import { followPeople } from '../../model/renames';
import type { Collection, Group, Id, Policy, Role, State, Tag, User } from '../../model/state';
import { isEqual, quote } from '../../model/values';
import { OWNER } from '../../model/vocabulary';
import { type Removed, livingOwners, pruneEntity, pruneGuardrail, pruneObject, sweepGrantsOnDropped } from '../cascade';
import { registryFor } from '../edits';
import { policiesUsingTag } from '../resolve/bindings';
import { securableKey } from '../resolve/grants';
import { followRenames } from '../steps/rename';
import { withTagNames } from '../tag-names';
import { type Entities, Workspace } from '../workspace';
import { ObjectDiff } from './object-diff';
import type { Demand } from './demand';
import { changedItems, deletedBetween, differ, without } from './differences';
import { objectParts } from './object-parts';
import { idsDiffer, originChangesBetween } from './origins';
import { metalakeOwners } from './owners';
import { Privileges } from './rules';

export function* privilegesFor(before: State, after: State): Task<Demand[]> {
  const write = new ObjectDiff(before, after);
  const needs = new Privileges(before, write);
  // What follows from a rename or a deletion needs no privilege of its own, so things are compared after those effects.
  const base = withFollowers(write);
  const gone: Removed = { deleted: deletedBetween(before, after), dropped: new Set() };

  metalakeParts(needs, base, after, gone);
  for (const kind of ENTITY_KINDS) entityParts(needs, base, after, gone, kind);
  for (const { old, now } of (base.catalogs === before.catalogs ? write : new ObjectDiff(base, after)).differing) {
    objectParts(needs, old && now && gone.deleted.size > 0 ? pruneObject(gone, old) : old, now);
    yield;
  }
  return needs.all;
}

/** The state before a write, without the grants on what it drops, and with whatever names a renamed thing naming it anew. */
function withFollowers({ before, after, differing, renames }: ObjectDiff): State {
  const ws = new Workspace(before);
  for (const { old, now } of differing) if (old && !now) ws.dropped.add(old.fullName);
  sweepGrantsOnDropped(ws);
  followRenames(ws, renames);
  for (const policy of before.tags === after.tags ? [] : ws.state.policies.byId.values())
    ws.tables.policy.put(withTagNames(policy, after.tags));
  return ws.state;
}

function metalakeParts(needs: Privileges, before: State, after: State, gone: Removed): void {
  const owners = changedItems(livingOwners(gone, before.owners), after.owners, ({ id, type }) => `${id} ${type}`);
  const who = (state: State): unknown =>
    metalakeOwners(state).map(({ id, name, enabled, validUntil }) => [id, name, enabled, validUntil]);
  if (owners.some(({ type }) => type === OWNER) || !isEqual(who(before), who(after))) {
    needs.onMetalake(OWNER, 'change who owns the metalake');
  } else if (owners.length > 0) needs.onMetalake('EDIT_OWNERS', "change the metalake's other owners");
  if (before.name !== after.name) needs.onMetalake(OWNER, 'rename the metalake');
  if (!before.fourEyes !== !after.fourEyes) needs.onMetalake(OWNER, 'turn four eyes on or off');

  const guardrails = before.guardrails.map((guardrail) => pruneGuardrail(gone, guardrail));
  const tests = before.tests.map((test) => followPeople(test, before, after));
  if (differ(tests, after.tests) || differ(guardrails, after.guardrails)) {
    needs.onMetalake('MANAGE_GRANTS', 'change a test or a guardrail');
  }
  const description = (state: State): object =>
    without(
      state,
      ...(['name', 'nextId', 'owners', 'fourEyes', 'tests', 'guardrails', 'catalogs'] as const),
      ...(['users', 'groups', 'roles', 'tags', 'collections', 'policies'] as const),
    );
  if (differ(description(before), description(after))) needs.onMetalake('EDIT_METADATA', 'describe the metalake');
}

/** Adds the privileges needed for an entity that was created, deleted or changed. */
type Parts<T> = (needs: Privileges, old: T | undefined, now: T | undefined, after: State) => void;

function entityParts<K extends EntityKind>(needs: Privileges, base: State, after: State, gone: Removed, kind: K): void {
  const [was, is] = [base, after].map((state) => registryFor(state, kind).byId as ReadonlyMap<Id, Entities[K]>);
  if (!was || !is || was === is) return;
  for (const [id, old] of was) if (!is.has(id)) PARTS[kind](needs, old, undefined, after);
  for (const [id, now] of is) {
    const stored = was.get(id);
    const old = stored && gone.deleted.size > 0 ? pruneEntity(gone, kind, stored) : stored;
    const content = (entity?: object): unknown => entity && 'content' in entity && entity.content;
    // Order counts in a custom policy's content.
    if (differ(old, now) || !isEqual(content(old), content(now))) PARTS[kind](needs, old, now, after);
  }
}

const holderParts =
  (privilege: 'MANAGE_USERS' | 'MANAGE_GROUPS', toDo: string): Parts<User | Group> =>
  (needs, old, now) => {
    const rest = (holder: User | Group): object => without(holder, 'roles', 'origins');
    if (!old || !now || differ(rest(old), rest(now)) || idsDiffer(old, now)) needs.onMetalake(privilege, toDo);
    for (const { item } of originChangesBetween(old, now)) {
      if (item.list === 'roles') needs.givingRoles();
      else needs.onMetalake(privilege, toDo);
    }
    if (now && differ(old?.roles ?? [], now.roles)) needs.givingRoles();
  };

const groupParts: Parts<Group> = (needs, old, now, after) => {
  holderParts('MANAGE_GROUPS', 'change groups and their members')(needs, old, now, after);
  // A claim value that is set on a group which is not synced would count as soon as an owner marks the group.
  if (now && (claimedAs(old) !== claimedAs(now) || (!now.synced && old?.claimValue !== now.claimValue)))
    needs.onMetalake(OWNER, 'mark a group as synced or not, or change the claim value that it follows,');
};

const roleParts: Parts<Role> = (needs, old, now) => {
  if (!old) needs.onMetalake('CREATE_ROLE', 'create a role');
  else if (!now || differ(without(old, 'grants'), without(now, 'grants'))) {
    needs.onMetalake('MANAGE_GRANTS', `${now ? 'change' : 'delete'} the role ${quote(old.name)}`);
  }
  if (!now) return;
  for (const { on } of changedItems(old?.grants ?? [], now.grants, ({ on }) => securableKey(on))) needs.granting(on);
};

const tagParts: Parts<Tag> = (needs, old, now) => {
  const toDo = old ? `${now ? 'change' : 'delete'} the tag ${quote(old.name)}` : 'create a tag';
  needs.onMetalake('CREATE_TAG', toDo);
  if (old) needs.applyTag(old.id, toDo);
  if (!now) return;
  if (now.locked !== (old?.locked ?? false) || now.delegated !== (old?.delegated ?? false)) {
    needs.onMetalake('MANAGE_GRANTS', `say whether the tag ${quote(now.name)} is locked or delegated`);
  }

  if (old && old.name !== now.name && policiesUsingTag(needs.before, now.id).length > 0) {
    needs.onMetalake('MANAGE_GRANTS', `rename the tag ${quote(old.name)}, which a policy uses`);
  }
};

const collectionParts: Parts<Collection> = (needs, old) =>
  old ? needs.changingCollection(old.name) : needs.onMetalake('EDIT_METADATA', 'create a collection');

const policyParts: Parts<Policy> = (needs, old, now, after) => {
  const toDo = `${!old ? 'create' : now ? 'change' : 'delete'} the policy ${quote((old ?? now)?.name)}`;
  if (old) needs.changingPolicy(old, toDo);
  else needs.onMetalake('CREATE_POLICY', toDo);
  if (now) {
    needs.overScope(now, toDo);
    for (const { tag } of changedItems(old?.bindings ?? [], now.bindings, ({ tag }) => tag)) {
      needs.applyTag(tag, `bind a policy to the tag ${needs.tagName(tag)} or unbind it`);
    }
  }
  for (const id of [old, now].flatMap((policy) => (policy && 'supersedes' in policy ? policy.supersedes : []))) {
    const other = needs.before.policies.byId.get(id) ?? after.policies.byId.get(id);
    if (other) needs.changingPolicy(other, `${toDo}, which supersedes ${quote(other.name)},`);
  }
};

const PARTS: { [K in EntityKind]: Parts<Entities[K]> } = {
  user: holderParts('MANAGE_USERS', 'change users'),
  group: groupParts,
  role: roleParts,
  tag: tagParts,
  collection: collectionParts,
  policy: policyParts,
};
