/** From the state back to definitions, by names. Loading what these give makes the same state. */
import type {
  AttributeConditionDef,
  BindingDef,
  BundleDef,
  CollectionDef,
  ConditionDef,
  GrantDef,
  GroupDef,
  GuardrailDef,
  MatchingDef,
  MetalakeDef,
  ObjectDef,
  OwnerDef,
  PolicyDef,
  RoleDef,
  ScopeDef,
  SelectorDef,
  SubjectsDef,
  SystemContentDef,
  TagDef,
  TestDef,
  UserDef,
} from './definitions';
import { parseName, quotePart } from './names';
import { describeOrigins } from './origins';
import {
  nameOf,
  type Assignment,
  type AttributeCondition,
  type Attributed,
  type Collection,
  type Condition,
  type DataObject,
  type Entity,
  type Grant,
  type Group,
  type Guardrail,
  type Id,
  type MatchingEntry,
  type Owner,
  type Policy,
  type PolicyTest,
  type Registry,
  type Role,
  type Securable,
  type Selector,
  type State,
  type Subjects,
  type SystemPolicy,
  type Tag,
  type User,
} from './state';
import { formatTime } from './time';
import { walk } from './tree';
import { compact, unlessEmpty } from './values';

export { fingerprint } from './fingerprint';

/** A definition in which these optional fields are always there. */
type With<Def, Keys extends keyof Def> = Def & Required<Pick<Def, Keys>>;

const namesOf = (registry: Registry<Entity>, ids: readonly Id[]): string[] => ids.map((id) => nameOf(registry, id));
const timeOf = (time?: number): string | undefined => (time === undefined ? undefined : formatTime(time));

const describeAttributes = ({ attributes }: Attributed): Record<string, string[]> | undefined =>
  attributes && Object.fromEntries(attributes.map(({ name, values }) => [name, [...values]]));

export function describeUser(state: State, user: User): With<UserDef, 'enabled' | 'roles'> {
  return compact({
    name: user.name,
    comment: user.comment,
    enabled: user.enabled,
    validUntil: timeOf(user.validUntil),
    service: user.service,
    roles: namesOf(state.roles, user.roles),
    attributes: describeAttributes(user),
    gravitino: user.gravitino,
    origins: describeOrigins(state, user),
  });
}

export function describeGroup(state: State, group: Group): With<GroupDef, 'users' | 'groups' | 'roles'> {
  return compact({
    name: group.name,
    comment: group.comment,
    synced: group.synced,
    claimValue: group.claimValue,
    users: namesOf(state.users, group.users),
    groups: namesOf(state.groups, group.groups),
    roles: namesOf(state.roles, group.roles),
    attributes: describeAttributes(group),
    gravitino: group.gravitino,
    origins: describeOrigins(state, group),
  });
}

export function securableName(state: State, on: Securable): string {
  if (on.type === 'METALAKE') return state.name;
  return 'fullName' in on ? on.fullName : nameOf(on.type === 'TAG' ? state.tags : state.policies, on.id);
}

export function describeGrant(state: State, { on, allow, deny, comment }: Grant): With<GrantDef, 'fullName'> {
  const fullName = securableName(state, on);
  return compact({ type: on.type, fullName, allow: unlessEmpty([...allow]), deny: unlessEmpty([...deny]), comment });
}

export function describeRole(state: State, { name, comment, grants, gravitino }: Role): With<RoleDef, 'grants'> {
  return compact({ name, comment, grants: grants.map((grant) => describeGrant(state, grant)), gravitino });
}

export function describeTag(_state: State, tag: Tag): With<TagDef, 'locked' | 'delegated'> {
  const { name, comment, allowedValues, locked, delegated, gravitino } = tag;
  return compact({ name, comment, allowedValues: allowedValues && [...allowedValues], locked, delegated, gravitino });
}

export function describeOwners(state: State, owners: readonly Owner[]): OwnerDef[] {
  return owners.map(({ kind, id, type, comment }) =>
    compact({ [kind]: nameOf(kind === 'user' ? state.users : state.groups, id), type, comment }),
  );
}

export function describeCollection(state: State, collection: Collection): With<CollectionDef, 'in' | 'owners'> {
  const { name, comment, type, owners } = collection;
  return compact({
    name,
    comment,
    type,
    in: namesOf(state.collections, collection.in),
    owners: describeOwners(state, owners),
    origins: describeOrigins(state, collection),
  });
}

/** As `tag` or `tag=value`, once for each value. */
function describeAssignments(state: State, assignments: readonly Assignment[]): string[] {
  return assignments.flatMap(({ tag, values }) => {
    const name = nameOf(state.tags, tag);
    return values.length > 0 ? values.map((value) => `${name}=${value}`) : [name];
  });
}

/** Nothing for an object that is no view. */
export const describeView = (state: State, { reads, reviewed }: DataObject): Pick<ObjectDef, 'reads' | 'reviewed'> => ({
  reads: reads?.map((source) => compact({ ...source, columns: source.columns && [...source.columns] })),
  reviewed: reviewed?.map((pair) => ({ ...pair, policy: nameOf(state.policies, pair.policy) })),
});

export function describeObject(
  state: State,
  object: DataObject,
): With<ObjectDef, 'tags' | 'owners' | 'in' | 'columns'> {
  return compact({
    type: object.type,
    fullName: object.fullName,
    comment: object.comment,
    platform: object.platform,
    tags: describeAssignments(state, object.tags),
    owners: describeOwners(state, object.owners),
    in: namesOf(state.collections, object.in),
    columns: object.columns.map(({ name, dataType, comment, tags, engineId, gravitino }) =>
      compact({ name, dataType, comment, tags: unlessEmpty(describeAssignments(state, tags)), engineId, gravitino }),
    ),
    ...describeView(state, object),
    definitionHash: object.definitionHash,
    engineId: object.engineId,
    gravitino: object.gravitino,
    origins: describeOrigins(state, object),
  });
}

function describeMatching(state: State, { comment, roles, groups, attributes }: MatchingEntry): MatchingDef {
  const described = (condition: AttributeCondition): AttributeConditionDef =>
    'tag' in condition
      ? { ...condition, tag: nameOf(state.tags, condition.tag) }
      : { ...condition, values: [...condition.values] };
  return compact({
    comment,
    roles: unlessEmpty(namesOf(state.roles, roles)),
    groups: unlessEmpty(namesOf(state.groups, groups)),
    attributes: unlessEmpty(attributes.map(described)),
  });
}

export function describeSubjects(state: State, subjects: Subjects): SubjectsDef {
  return compact({
    comment: subjects.comment,
    everyone: subjects.everyone || undefined,
    users: unlessEmpty(namesOf(state.users, subjects.users)),
    groups: unlessEmpty(namesOf(state.groups, subjects.groups)),
    roles: unlessEmpty(namesOf(state.roles, subjects.roles)),
    owners: unlessEmpty(
      subjects.owners.map(({ of, types, comment }) => compact({ of, types: types && [...types], comment })),
    ),
    matching: subjects.matching?.map((entry) => describeMatching(state, entry)),
  });
}

/** The scope that names this catalog, schema or leaf. */
export function describeScope(fullName: string): ScopeDef {
  const parts = parseName(fullName);
  if (typeof parts === 'string') throw new Error(`The scope ${fullName} is not a full name.`);
  const schema = parts.schemas.map(quotePart).join(':') || undefined;
  return compact({ catalog: quotePart(parts.catalog), schema, table: parts.leaf && quotePart(parts.leaf) });
}

function describeCondition(state: State, condition: Condition): ConditionDef {
  if ('conditions' in condition) {
    return { ...condition, conditions: condition.conditions.map((inner) => describeCondition(state, inner)) };
  }
  const { tag, ...rest } = condition;
  return { attribute: `effectiveTags.${nameOf(state.tags, tag)}${'value' in rest ? '.values' : ''}`, ...rest };
}

export function describeSelector(state: State, selector: Selector): SelectorDef {
  if (selector.type !== 'EXPRESSION') return { ...selector };
  return { ...selector, expression: describeCondition(state, selector.expression) };
}

/** The fields that narrow a policy or a guardrail. */
function describeLimits(state: State, rule: SystemPolicy | Guardrail): Pick<SystemContentDef, 'except' | 'scope'> {
  const except = describeSubjects(state, rule.except);
  return {
    except: Object.keys(except).length > 0 ? except : undefined,
    scope: rule.scope === undefined ? undefined : describeScope(rule.scope),
  };
}

function describeContent(state: State, policy: SystemPolicy): SystemContentDef {
  return compact({
    subjects: describeSubjects(state, policy.subjects),
    ...describeLimits(state, policy),
    validFrom: timeOf(policy.validFrom),
    validUntil: timeOf(policy.validUntil),
    supersedes: unlessEmpty(namesOf(state.policies, policy.supersedes)),
  });
}

/** Always with `actions`, `effect` and `subjects`, never their shorthands. */
export function describePolicy(state: State, policy: Policy): PolicyDef & { enabled: boolean; bindings: BindingDef[] } {
  const origins = describeOrigins(state, policy);
  const head = compact({ name: policy.name, comment: policy.comment, enabled: policy.enabled, origins });
  const bindings = policy.bindings.map(({ tag, selector, comment }) =>
    compact({ tag: nameOf(state.tags, tag), selector: describeSelector(state, selector), comment }),
  );
  if (policy.type === 'custom')
    return compact({ ...head, policyType: 'custom', content: policy.content, bindings, gravitino: policy.gravitino });
  const content = describeContent(state, policy);
  switch (policy.type) {
    case 'system_access_control': {
      const access = { effect: policy.effect, actions: [...policy.actions], ...content };
      return { ...head, policyType: policy.type, content: access, bindings };
    }
    case 'system_row_filter': {
      const rows = compact({ filter: policy.filter, dimension: policy.dimension, ...content });
      return { ...head, policyType: policy.type, content: rows, bindings };
    }
    case 'system_column_mask':
      return { ...head, policyType: policy.type, content: { mask: policy.mask, ...content }, bindings };
  }
}

export function describeMetalake(state: State): With<MetalakeDef, 'owners'> {
  const { name, comment, fourEyes, gravitino, owners } = state;
  return compact({ name, comment, fourEyes, gravitino, owners: describeOwners(state, owners) });
}

export function describeTest({ activeRoles, at, expect, ...rest }: PolicyTest): TestDef {
  return compact({
    ...rest,
    activeRoles: activeRoles && [...activeRoles],
    at: timeOf(at),
    expect: compact({ ...expect, hidden: expect.hidden && [...expect.hidden] }),
  });
}

export function describeGuardrail(state: State, guardrail: Guardrail): GuardrailDef {
  const { name, comment, tag, value } = guardrail;
  return compact({ name, comment, tag: nameOf(state.tags, tag), value, ...describeLimits(state, guardrail) });
}

export function toBundle(state: State): BundleDef {
  const all = <T extends Entity, Def>(registry: Registry<T>, describe: (state: State, entity: T) => Def): Def[] =>
    Array.from(registry.byId.values(), (entity) => describe(state, entity));
  const { name, ...metalake } = describeMetalake(state);
  return {
    version: 1,
    metalake: name,
    ...metalake,
    users: all(state.users, describeUser),
    groups: all(state.groups, describeGroup),
    roles: all(state.roles, describeRole),
    tags: all(state.tags, describeTag),
    collections: all(state.collections, describeCollection),
    objects: Array.from(walk(state.catalogs), (object) => describeObject(state, object)),
    policies: all(state.policies, describePolicy),
    tests: state.tests.map(describeTest),
    guardrails: state.guardrails.map((guardrail) => describeGuardrail(state, guardrail)),
  };
}
