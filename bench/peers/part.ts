/** The part of a workload that the peers express directly, worked out from the bundle without our engine. */
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { loadBundle } from '@/lib/changes';
import { check } from '@/lib/engine';
import { remember } from '@/lib/model/maps';
import { fileOf } from '../job';
import { parseRequests, requestLines } from '../world';

interface Policy {
  name: string;
  policyType: string;
  content: { effect?: 'DENY'; subjects: { roles?: string[] }; scope?: { catalog: string; schema?: string } };
  bindings: [{ tag: string; selector?: { type: string; value?: string } }];
}

/** As much of workload.mjs's bundle as is read here. */
interface World {
  users: { name: string; roles: string[] }[];
  groups: { name: string; users: string[]; groups: string[]; roles: string[] }[];
  roles: { name: string }[];
  objects: { type: string; fullName: string; tags?: string[] }[];
  policies: Policy[];
}

export interface Rule {
  readonly effect: 'allow' | 'deny';
  readonly roles: string[];
  /** `tag` or `tag=value`. */
  readonly tag: string;
  /** A catalog's or a schema's full name. */
  readonly scope?: string;
}

export interface Table {
  readonly scopes: string[];
  /** The tags that a rule of each effect sees: an allow only the nearest value, a deny every one on the chain. */
  readonly tags: Record<Rule['effect'], string[]>;
}

export interface Case {
  readonly request: { readonly user: string; readonly object: string };
  readonly roles: string[];
  readonly table: Table;
  /** Tagwarden's answer, on a bundle of the same part. */
  readonly allowed: boolean;
}

/** A peer that runs as a server. */
export interface HttpPeer {
  readonly url: string;
  bodyOf(asked: Case): object;
  isAllowed(reply: string): boolean;
}

/** Prepares one request, and gives the call that decides it. */
export type Peer = (roles: string[], table: Table) => () => boolean;

/** Allows and denies by role, on a tag or a tag's value, without their exceptions. */
const policiesOf = ({ policies }: World): Policy[] =>
  policies
    .filter(({ policyType, content }) => policyType === 'system_access_control' && content.subjects.roles)
    .filter(({ bindings }) => bindings[0].selector?.type !== 'EXPRESSION')
    .map((policy) => ({ ...policy, content: { ...policy.content, except: undefined } }));

const rulesOf = (world: World): Rule[] =>
  policiesOf(world).map(({ content: { effect, subjects, scope }, bindings: [{ tag, selector }] }) => ({
    effect: effect ? 'deny' : 'allow',
    roles: subjects.roles ?? [],
    tag: selector ? `${tag}=${selector.value}` : tag,
    scope: scope && Object.values(scope).join('.'),
  }));

function rolesOf({ users, groups }: World, user: string): string[] {
  const joined = new Set(groups.filter((group) => group.users.includes(user)));
  for (const { name } of joined) for (const outer of groups) if (outer.groups.includes(name)) joined.add(outer);
  return [...new Set([...users.filter(({ name }) => name === user), ...joined].flatMap(({ roles }) => roles))];
}

function tablesOf({ objects }: World): (fullName: string) => Table {
  const tagsOn = new Map(objects.map(({ fullName, tags = [] }) => [fullName, tags]));
  const nameOf = (tag: string): string => tag.split('=')[0] ?? '';
  const withNames = (tags: Iterable<string>): string[] => [...new Set([...tags].flatMap((tag) => [nameOf(tag), tag]))];
  return (fullName) => {
    const scopes = [1, 2].map((parts) => fullName.split('.', parts).join('.'));
    const chain = [...scopes, fullName].flatMap((name) => tagsOn.get(name) ?? []);
    const nearest = new Map(chain.map((tag) => [nameOf(tag), tag]));
    return { scopes, tags: { allow: withNames(nearest.values()), deny: withNames(chain) } };
  };
}

/** The same part as a bundle: no owners, no columns, and no grants but the traversal of `staff`, which all hold. */
const bundleOf = (world: World): object => ({
  ...world,
  owners: [],
  collections: [],
  users: world.users.map(({ name, roles }) => ({ name, roles: [...new Set(['staff', ...roles])] })),
  roles: world.roles.map((role) => (role.name === 'staff' ? role : { name: role.name })),
  objects: world.objects.map(({ type, fullName, tags }) => ({ type, fullName, tags })),
  policies: policiesOf(world),
});

/** The rules, and the workload's first requests. Our state is not kept, so that no peer is timed with it on the heap. */
export async function loadPart(count: number): Promise<{ rules: Rule[]; cases: Case[] }> {
  const world: World = JSON.parse(readFileSync(fileOf('world.json'), 'utf8'));
  const { state } = await loadBundle(JSON.stringify(bundleOf(world)), 'part.json');
  const tableOf = tablesOf(world);
  const roles = new Map<string, string[]>();
  const reasons = new Set<string>();
  const cases = parseRequests(requestLines().slice(0, count)).map((request) => {
    const { allowed, reason } = check(state, request);
    reasons.add(allowed ? 'ALLOWED' : reason);
    const held = remember(roles, request.user, () => rolesOf(world, request.user));
    return { request, roles: held, table: tableOf(request.object), allowed };
  });
  assert(reasons.has('ALLOWED'), 'Some request must be allowed.');
  assert(reasons.has('DENIED') || reasons.has('CONFLICT'), 'Some request must meet a deny.');
  return { rules: rulesOf(world), cases };
}
