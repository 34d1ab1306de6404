import * as z from 'zod';
import {
  CollectionDef,
  GroupDef,
  GuardrailDef,
  ObjectDef,
  PolicyDef,
  RoleDef,
  SelectorDef,
  TagDef,
  TestDef,
  UserDef,
  type BundleDef,
  type MetalakeDef,
} from './definitions';
import { compound, name, names } from './definitions/fields';
import { owners } from './definitions/owners';
import { privileges } from './definitions/people';
import { isMapping } from './values';
import { EFFECTS, GRANT_TYPES } from './vocabulary';

/** Merged shallowly over the thing's description. `null` clears a field, and a new `name` renames. */
export type Patch<Def> = Def extends unknown ? { [Key in keyof Def]?: Def[Key] | null } : never;

export const ENTITY_KINDS = ['user', 'group', 'role', 'tag', 'collection', 'policy'] as const;
export type EntityKind = (typeof ENTITY_KINDS)[number];

export const isPerson = (kind: string): kind is 'user' | 'group' | 'role' =>
  kind === 'user' || kind === 'group' || kind === 'role';

export type Kind = EntityKind | 'object';
/** The things that are checked against decisions, and do not affect them. */
export type CheckKind = 'test' | 'guardrail';

type Op<Name extends string, Shape extends z.ZodRawShape> = z.ZodObject<
  Shape & { op: z.ZodLiteral<Name> },
  z.core.$strict
>;

const op = <Name extends string, Shape extends z.ZodRawShape>(opName: Name, shape: Shape): Op<Name, Shape> =>
  z.strictObject({ ...shape, op: z.literal(opName) });

/** The fields of a patch are checked once it is merged. */
const patch = <Def>(): z.ZodCustom<Patch<Def>, Patch<Def>> =>
  z.custom<Patch<Def>>(isMapping, '"value" must be a mapping of the fields to change.');

/** Checked piece by piece as it is loaded. */
const bundle = z.custom<BundleDef>((value) => value !== undefined, '"bundle" is missing.');

/** The fingerprint of the description that the editor loaded. */
const seen = z.string().optional();

/** Owners and collections that the writer names on purpose. They stay when a source that gave them too no longer does. */
const given = z.strictObject({ owners, in: names.optional() }).optional();

const member = { kind: z.enum(['user', 'group']), name };
const grant = {
  role: name,
  type: z.enum(GRANT_TYPES),
  fullName: compound.optional(),
  effect: z.enum(EFFECTS),
  privileges,
};

/** One step of a write: plain JSON that refers to things by name. */
export const Change = z.discriminatedUnion('op', [
  op('user.create', { value: UserDef }),
  op('user.update', { name, value: patch<UserDef>(), seen }),
  op('user.delete', { name }),
  op('group.create', { value: GroupDef }),
  op('group.update', { name, value: patch<GroupDef>(), seen }),
  op('group.delete', { name }),
  op('group.addMember', { group: name, ...member }),
  op('group.removeMember', { group: name, ...member }),
  op('role.create', { value: RoleDef }),
  op('role.update', { name, value: patch<RoleDef>(), seen }),
  op('role.delete', { name }),
  op('role.give', { role: name, ...member }),
  op('role.take', { role: name, ...member }),
  op('grant.add', grant),
  op('grant.remove', grant),
  op('tag.create', { value: TagDef }),
  op('tag.update', { name, value: patch<TagDef>(), seen }),
  op('tag.delete', { name }),
  // `given`: the values that the writer names on purpose, if the others are only carried over.
  op('tag.assign', { object: compound, tag: name, values: names, given: names.optional() }),
  op('tag.unassign', { object: compound, tag: name }),
  op('collection.create', { value: CollectionDef }),
  op('collection.update', { name, value: patch<CollectionDef>(), seen, given }),
  op('collection.delete', { name }),
  op('policy.create', { value: PolicyDef }),
  op('policy.update', { name, value: patch<PolicyDef>(), seen }),
  op('policy.delete', { name }),
  op('policy.bind', { policy: name, tag: name, selector: SelectorDef.optional() }),
  op('policy.unbind', { policy: name, tag: name }),
  op('object.create', { value: ObjectDef }),
  op('object.update', { name: compound, value: patch<ObjectDef>(), seen, given }),
  op('object.delete', { name: compound }),
  // Both are full names: of a leaf, within its catalog; or of a column, within its leaf.
  op('object.rename', { name: compound, to: compound }),
  op('test.create', { value: TestDef }),
  op('test.update', { name, value: patch<TestDef>(), seen }),
  op('test.delete', { name }),
  op('guardrail.create', { value: GuardrailDef }),
  op('guardrail.update', { name, value: patch<GuardrailDef>(), seen }),
  op('guardrail.delete', { name }),
  op('bundle.load', { bundle }),
  op('metalake.update', { value: patch<MetalakeDef>(), seen }),
]);
export type Change = z.infer<typeof Change>;

export type ChangeOf<Name extends Change['op']> = Extract<Change, { op: Name }>;
