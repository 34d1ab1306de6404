/** The least privileges needed to start a kind of write. What is then typed may need more, which a preview shows. */
import { z } from 'zod';
import type { Task } from '../engine';
import type { Need } from '../model/faults';
import type { Privilege } from '../model/vocabulary';
import type { Rights } from './authority';
import type { Demand } from './authority/demand';
import { Privileges } from './authority/rules';
import { hasSomewhere } from './somewhere';

/** `anywhere`: the write has no place yet, and the caller has the privilege in none. */
export interface Lack extends Demand {
  readonly anywhere?: boolean;
}

interface Asked {
  /** The thing's name. For a new object it is the parent's, and for tagging the object's. Absent if not chosen yet. */
  readonly name?: string;
  readonly tag?: string;
}

/** Adds its demands, and answers with the privileges that are needed in a place not chosen yet. */
type Rule = (needs: Privileges, asked: Asked, toDo: string) => Privilege[] | void;

const onMetalake =
  (privilege: Need['privilege'], ...or: Need['privilege'][]): Rule =>
  (needs, _asked, toDo) =>
    needs.onMetalake(privilege, toDo, or);

const onObject =
  (privilege: Privilege, ...or: Privilege[]): Rule =>
  (needs, { name }, toDo) =>
    name === undefined ? [privilege] : needs.anyOf(privilege, needs.object(name), toDo, or);

/** A tag that exists only in a draft is checked against the rights on the metalake. */
function onTag(needs: Privileges, name: string, toDo: string): void {
  const tag = needs.before.tags.byName.get(name);
  return tag ? needs.applyTag(tag.id, toDo) : needs.onMetalake('APPLY_TAG', toDo);
}

const tagging: Rule = (needs, asked, toDo) => {
  const open = onObject('EDIT_TAGS')(needs, asked, toDo) ?? [];
  if (asked.tag === undefined) return [...open, 'APPLY_TAG'];
  onTag(needs, asked.tag, toDo);
  return open;
};

const changingTag: Rule = (needs, { name = '' }, toDo) => {
  needs.onMetalake('CREATE_TAG', toDo);
  onTag(needs, name, toDo);
};

const changingPolicy: Rule = (needs, { name = '' }, toDo) => {
  const policy = needs.before.policies.byName.get(name);
  return policy ? needs.changingPolicy(policy, toDo) : needs.onMetalake('CREATE_POLICY', toDo);
};

const changingCollection: Rule = (needs, { name = '' }) => needs.changingCollection(name);

const RULES = {
  'user.create': onMetalake('MANAGE_USERS'),
  'user.update': onMetalake('MANAGE_USERS'),
  'user.delete': onMetalake('MANAGE_USERS'),
  'group.create': onMetalake('MANAGE_GROUPS'),
  'group.update': onMetalake('MANAGE_GROUPS'),
  'group.delete': onMetalake('MANAGE_GROUPS'),
  'role.create': onMetalake('CREATE_ROLE'),
  'role.update': onMetalake('MANAGE_GRANTS'),
  'role.delete': onMetalake('MANAGE_GRANTS'),
  'role.give': onMetalake('MANAGE_GRANTS'),
  'grant.add': onObject('MANAGE_GRANTS'),
  'tag.create': onMetalake('CREATE_TAG'),
  'tag.update': changingTag,
  'tag.delete': changingTag,
  'tag.assign': tagging,
  'policy.create': onMetalake('CREATE_POLICY'),
  'policy.update': changingPolicy,
  'policy.delete': changingPolicy,
  'collection.create': onMetalake('EDIT_METADATA'),
  'collection.update': changingCollection,
  'collection.delete': changingCollection,
  'object.create': onObject('EDIT_STRUCTURE'),
  'object.update': onObject('EDIT_METADATA', 'EDIT_OWNERS', 'EDIT_STRUCTURE'),
  'object.owners': onObject('EDIT_OWNERS'),
  'object.delete': onObject('EDIT_STRUCTURE'),
  'check.update': onMetalake('MANAGE_GRANTS'),
  'metalake.update': onMetalake('EDIT_METADATA', 'EDIT_OWNERS'),
  'metalake.own': onMetalake('OWNER'),
  'bundle.load': onMetalake('VIEW_ACCESS'),
} satisfies Record<string, Rule>;

export const Intent = z.object({
  to: z.enum(Object.keys(RULES) as (keyof typeof RULES)[]),
  name: z.string().optional(),
  tag: z.string().optional(),
});
export type Intent = z.output<typeof Intent>;

function* hasAnywhere(rights: Rights, privilege: Privilege): Task<boolean> {
  if (privilege !== 'APPLY_TAG') return yield* hasSomewhere(rights, privilege);
  // The empty name stands for a tag that is yet to be made.
  return ['', ...rights.state.tags.byName.keys()].some((name) => rights.has({ privilege, on: { type: 'TAG', name } }));
}

/** The privileges that the caller lacks to start the write. */
export function* lacksFor(rights: Rights, { to, ...asked }: Intent): Task<Lack[]> {
  const needs = new Privileges(rights.state);
  const toDo = 'do this';
  const rule: Rule = RULES[to];
  const open = rule(needs, asked, toDo) ?? [];
  const lacks: Lack[] = needs.all.filter((demand) => !rights.meets(demand));
  for (const privilege of open) {
    if (!(yield* hasAnywhere(rights, privilege))) lacks.push({ privilege, on: needs.metalake, toDo, anywhere: true });
  }
  return lacks;
}
