import { z } from 'zod';
import { isSelf } from '../../changes/visibility';
import { knows, requireKnowing } from '../../changes/visible-definitions';
import { registryFor } from '../../changes/edits';
import {
  both,
  either,
  engineOf,
  minus,
  NOBODY,
  type Reach,
  reaches,
  sizeOf,
  tagsOfPolicy,
  sidesEverywhere,
} from '../../engine';
import type { SubjectsDef } from '../../model/definitions';
import { STATUS_WORDS } from '../../model/labels';
import { LIMITS } from '../../model/limits';
import { remember } from '../../model/maps';
import { byText, matcher, normalize } from '../../model/names';
import { nearest } from '../../model/nearest';
import { matchingPhrase, ownersPhrase, policySentence, textOfPhrase } from '../../model/sentence';
import { type Id, type Policy, type State, SYSTEM_ALL } from '../../model/state';
import { EVERY_OBJECT } from '../../model/tagging';
import { DAY_MS } from '../../model/time';
import { principalsNamed } from '../../model/subjects';
import { isEqual } from '../../model/values';
import { POLICY_TYPES } from '../../model/vocabulary';
import { shared } from '../cache';
import { type PolicyRow, policyRow, statusOf } from '../catalog/policies';
import { byName, listParams, mapPage, type Page, paged } from '../paging';
import { type Context, view } from '../view';

export interface LastChange {
  readonly at: number;
  readonly by: string;
}

export interface ListedPolicy extends PolicyRow {
  /** Absent for a policy that differs from the live one, as in a draft. */
  readonly lastChange?: LastChange;
}

const PAGE_ROWS = 25;

const params = z.object({
  type: z.enum(POLICY_TYPES).optional(),
  tag: z.string().optional(),
  subject: z.object({ kind: z.enum(['user', 'group', 'role']), name: z.string() }).optional(),
  /** `none`: it reaches no object, or nobody. Otherwise, at least so many. */
  reach: z.union([z.literal('none'), z.object({ of: z.enum(['objects', 'people']), atLeast: z.int() })]).optional(),
  /** Last changed within so many days, or else before them. */
  changed: z.object({ days: z.int().min(1), within: z.boolean() }).optional(),
  changedBy: z.string().optional(),
  sort: z.enum(['name', 'tag', 'subject', 'objects', 'people', 'changed']).default('name'),
  desc: z.boolean().default(false),
  ...listParams,
});
export type PolicyQuery = z.output<typeof params>;

const allReaches = shared(reaches);

/** A policy that is disabled, expired or custom decides nothing, so it has no reach. */
async function reachesIn({ state, now }: Context): Promise<(policy: Policy) => Reach | undefined> {
  const all = await allReaches(state, now);
  return (policy) => (statusOf(policy, now) === 'expired' ? undefined : all.get(policy.id));
}

async function lastChangesOf(context: Context, policies: readonly Policy[]): Promise<Map<Id, LastChange>> {
  const { requester, live } = context;
  const ids = policies.filter((policy) => isEqual(live.policies.byId.get(policy.id), policy)).map(({ id }) => id);
  const audits = await requester.store.history.audits(requester.live.metalakeId, ids);
  return new Map(
    Array.from(audits, ([id, { creator, createTime, lastModifier = creator, lastModifiedTime = createTime }]) => [
      id,
      { by: lastModifier, at: Date.parse(lastModifiedTime) },
    ]),
  );
}

/** The words by which a search finds these subjects. */
export const namesIn = ({
  everyone,
  roles = [],
  groups = [],
  users = [],
  owners = [],
  matching = [],
}: SubjectsDef = {}): string[] => [
  ...(everyone ? ['everyone'] : []),
  ...[roles, groups, users].flat(),
  ...owners.map(ownersPhrase),
  // A sentence leaves out all but the first few of a long list.
  ...matching.flatMap((entry) => [
    textOfPhrase(matchingPhrase(entry)),
    ...[entry.roles ?? [], entry.groups ?? [], ...(entry.attributes ?? []).map(({ values = [] }) => values)].flat(),
  ]),
];

const KIND_WORDS = { system_row_filter: 'row filter', system_column_mask: 'mask', custom: 'custom' };

/** What a row says, to search and sort by. */
interface RowText {
  readonly all: string;
  readonly tag?: string;
  readonly subject?: string;
}

const rowTexts = new WeakMap<State, Map<Policy, RowText>>();

function textOf({ state, now }: Context, policy: Policy): RowText {
  const known = remember(rowTexts, state, () => new Map<Policy, RowText>());
  return remember(known, policy, () => {
    const { definition, onColumns, rows } = policyRow(state, policy, now);
    const { subjects, except } = definition.policyType === 'custom' ? ({} as never) : definition.content;
    const kind = policy.type === 'system_access_control' ? policy.effect : KIND_WORDS[policy.type];
    const tags = definition.bindings?.map(({ tag }) => (tag === SYSTEM_ALL.name ? EVERY_OBJECT : tag)) ?? [];
    const sentence = textOfPhrase(policySentence(definition, onColumns, rows));
    const sql = policy.type === 'system_row_filter' ? policy.filter : '';
    return {
      all: [policy.name, policy.comment, kind, sentence, sql, ...tags, ...namesIn(subjects), ...namesIn(except)].join(
        '\n',
      ),
      tag: tags[0]?.toLowerCase(),
      subject: namesIn(subjects)[0]?.toLowerCase(),
    };
  });
}

type Test = (policy: Policy) => boolean;

/** A policy is found by whom it names or excepts. A user also finds those that apply through a group, a role, an attribute or ownership. */
async function subjectTest(context: Context, { kind, name }: NonNullable<PolicyQuery['subject']>): Promise<Test> {
  const { state, rights } = context;
  const id = registryFor(state, kind).byName.get(normalize(name))?.id ?? -1;
  const isNamed: Test = (policy) =>
    policy.type !== 'custom' && [policy.subjects, policy.except].some((side) => principalsNamed(side).includes(id));
  if (kind !== 'user' || !(knows(rights, 'holders') || isSelf(rights, name, state))) return isNamed;
  const { people } = engineOf(state);
  const user = people.userIndex.setOf([normalize(name)]);
  const reachOf = await reachesIn(context);
  return (policy) => {
    if (policy.type === 'custom') return false;
    const { subjects, except } = sidesEverywhere(policy);
    const named = minus(people.members(subjects), people.members(except));
    return isNamed(policy) || both(either(named, reachOf(policy)?.users ?? NOBODY), user) !== NOBODY;
  };
}

type Key = string | number | undefined;

/** A policy that has no value for the column comes last, in either direction. */
function sorted(policies: readonly Policy[], keyOf: (policy: Policy) => Key, desc: boolean): Policy[] {
  const compare = (a: Key, b: Key): number => {
    if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
    return (typeof a === 'string' ? byText(a, String(b)) : a - Number(b)) * (desc ? -1 : 1);
  };
  return policies
    .map((policy) => ({ policy, key: keyOf(policy) }))
    .sort((a, b) => compare(a.key, b.key) || byName(a.policy, b.policy))
    .map(({ policy }) => policy);
}

/** The reach and the last change of all policies are read only to filter or sort by them. */
export const policies = view('members', params, async (context, asked): Promise<Page<ListedPolicy>> => {
  const { state, now, rights } = context;
  const { type, tag, subject, reach, changed, changedBy, sort, q } = asked;
  if (sort === 'people' || (typeof reach === 'object' && reach.of === 'people')) requireKnowing(rights, 'holders');
  const all = [...state.policies.byId.values()];
  const reachOf = reach || sort === 'objects' || sort === 'people' ? await reachesIn(context) : undefined;
  const lastChanges = changed || changedBy || sort === 'changed' ? await lastChangesOf(context, all) : undefined;
  const sizeIn = (policy: Policy, of: 'objects' | 'people'): number | undefined => {
    const found = reachOf?.(policy);
    return found && (of === 'people' ? sizeOf(found.users) : found.objects + found.columns);
  };

  const tests: Test[] = [];
  if (type) tests.push((policy) => policy.type === type);
  if (tag !== undefined) {
    const id = tag === SYSTEM_ALL.name ? SYSTEM_ALL.id : (state.tags.byName.get(normalize(tag))?.id ?? -1);
    tests.push((policy) => tagsOfPolicy(policy).includes(id));
  }
  if (subject) tests.push(await subjectTest(context, subject));
  if (reach === 'none') {
    const isForNobody: Test = (policy) => knows(rights, 'holders') && !reachOf?.(policy)?.users;
    tests.push((policy) => policy.type !== 'custom' && (!sizeIn(policy, 'objects') || isForNobody(policy)));
  } else if (reach) tests.push((policy) => (sizeIn(policy, reach.of) ?? 0) >= reach.atLeast);
  if (changed)
    tests.push(({ id }) => (lastChanges?.get(id)?.at ?? now) >= now - changed.days * DAY_MS === changed.within);
  if (changedBy) tests.push(({ id }) => lastChanges?.get(id)?.by === normalize(changedBy));
  const matches = matcher(q);
  const stateOf = (policy: Policy): string => STATUS_WORDS[statusOf(policy, now)];
  if (q) tests.push((policy) => matches(`${textOf(context, policy).all}\n${stateOf(policy)}`));

  const keys: Record<typeof sort, (policy: Policy) => Key> = {
    name: ({ name }) => name,
    tag: (policy) => textOf(context, policy).tag,
    subject: (policy) => textOf(context, policy).subject,
    objects: (policy) => sizeIn(policy, 'objects'),
    people: (policy) => sizeIn(policy, 'people'),
    changed: ({ id }) => lastChanges?.get(id)?.at,
  };
  const found = all.filter((policy) => tests.every((test) => test(policy)));
  const page = paged(sorted(found, keys[sort], asked.desc), asked.page, PAGE_ROWS);
  if (q && page.total === 0) return { ...page, items: [], nearest: nearest(q, state.policies.byName.keys()) };
  const shown = lastChanges ?? (await lastChangesOf(context, page.items));
  return mapPage(page, (policy) => ({ ...policyRow(state, policy, now), lastChange: shown.get(policy.id) }));
});

export interface ReachRow {
  readonly name: string;
  readonly objects: number;
  readonly columns: number;
  /** Absent for a viewer who may not know who holds which role. */
  readonly people?: number;
}

/** The reach of a page's policies. It takes a walk of the whole tree, so the list is drawn without it first. */
export const policyReaches = view(
  'members',
  z.object({ policies: z.array(z.string()).max(LIMITS.consolePageRows) }),
  async (context, asked): Promise<ReachRow[]> => {
    const reachOf = await reachesIn(context);
    return asked.policies.flatMap((name) => {
      const policy = context.state.policies.byName.get(name);
      const reach = policy && reachOf(policy);
      if (!reach) return [];
      const people = knows(context.rights, 'holders') ? sizeOf(reach.users) : undefined;
      return { name, objects: reach.objects, columns: reach.columns, people };
    });
  },
);
