import { z } from 'zod';
import type { Rights } from '../../changes/authority';
import { outermostOf, placeOf } from '../../changes/fixes/views/review';
import { runInSlices } from '../../changes/slices';
import {
  both,
  byIdentity,
  type Finding,
  FINDING_ADVICE,
  FINDING_TITLES,
  findingEffect,
  fits,
  redundantBeyond,
  withDeadPoliciesOnce,
  findingSentence,
  type FindingsDiff,
  identitiesOf,
  isInForce,
  restrictionsShown,
  type StateAt,
  sortInSteps,
  type Task,
} from '../../engine';
import { Refusal } from '../../model/faults';
import { remember } from '../../model/maps';
import { isWithin } from '../../model/names';
import type { State } from '../../model/state';
import { findObject } from '../../model/tree';
import { type Action, readActionOf, REASONS } from '../../model/vocabulary';
import { listParams, mapPage, type Page, paged, pageSize, searched } from '../paging';
import { policyRow } from '../catalog/policies';
import { named, objectRef, type Ref, refByName } from '../refs';
import { problemsOf, redundanciesOf } from '../cache';
import { type Context, view } from '../view';
import { findingMatcher } from './search';

export interface FindingRow extends Pick<Finding, 'key' | 'kind' | 'severity' | 'policies' | 'grants'> {
  readonly title: string;
  /** What is wrong, what that does to people, and what to do about it. */
  readonly sentence: string;
  readonly effect: string;
  readonly advice: string;
  readonly users: number;
  readonly objects: number;
}

const findingRow = (finding: Finding): FindingRow => ({
  key: finding.key,
  kind: finding.kind,
  severity: finding.severity,
  title: FINDING_TITLES[finding.kind],
  sentence: findingSentence(finding),
  effect: findingEffect(finding),
  advice: FINDING_ADVICE[finding.kind],
  policies: finding.policies,
  grants: finding.grants,
  users: finding.users.size,
  objects: finding.objects.length,
});

export interface ShiftRow extends FindingRow, Pick<Finding, 'joining' | 'leaving'> {
  /** A cause that is on both sides only grows or shrinks, by the people and objects counted here. */
  readonly shift: 'Appears' | 'Grows' | 'Shrinks' | 'Goes';
}

const byKeys = new WeakMap<readonly Finding[], Map<string, Finding>>();
const byIdentities = new WeakMap<readonly Finding[], Map<string, Finding>>();

/** A page of the findings that a change affects. Findings that appear or grow come first. */
export async function shiftRows(
  rights: Rights,
  before: StateAt,
  { appear, go, holding }: FindingsDiff,
  page: number,
  size: number,
): Promise<Page<ShiftRow>> {
  const all = appear.length + go.length > 0 ? await problemsOf(rights, before.state, before.at) : [];
  const known = remember(byIdentities, all, () => byIdentity(all));
  const held = new Set(holding);
  // What a cause hits beyond the objects that were evaluated, it still hits.
  const stays = (finding: Finding): boolean =>
    identitiesOf(finding).some((id) => held.has(id) || (known.get(id)?.objects.length ?? 0) > finding.objects.length);
  const isKnown = (finding: Finding): boolean => identitiesOf(finding).some((id) => known.has(id));
  const shifts = [
    ...appear.map((finding) => [finding, isKnown(finding) ? 'Grows' : 'Appears'] as const),
    ...go.map((finding) => [finding, stays(finding) ? 'Shrinks' : 'Goes'] as const),
  ];
  return mapPage(paged(shifts, page, size), ([finding, shift]) => ({
    ...findingRow(finding),
    shift,
    joining: finding.joining,
    leaving: finding.leaving,
  }));
}

const reported = new WeakMap<readonly Finding[], Finding[]>();

async function reportedProblems(rights: Rights, state: State, now: number): Promise<Finding[]> {
  const all = await problemsOf(rights, state, now);
  return remember(reported, all, () => withDeadPoliciesOnce(all));
}

/** A policy that is off or out of its dates is redundant too, but that is no news. */
async function reportedRedundancies(rights: Rights, state: State, now: number): Promise<Finding[]> {
  const isLive = (name: string): boolean => {
    const policy = named(state.policies, 'policy', name);
    return policy.enabled && policy.type !== 'custom' && isInForce(policy, now);
  };
  const redundant = redundantBeyond(await problemsOf(rights, state, now), await redundanciesOf(rights, state, now));
  return redundant.filter(({ policies }) => policies.every(isLive));
}

export const findingCounts = view('managers', z.object({}), async ({ rights, state, now }) => {
  const all = await reportedProblems(rights, state, now);
  const error = all.filter(({ severity }) => severity === 'error').length;
  return { error, warning: all.length - error };
});

const ranked = new WeakMap<readonly Finding[], Promise<Finding[]>>();

function* widestFirst(all: readonly Finding[]): Task<Finding[]> {
  const widths: { finding: Finding; width: number }[] = [];
  for (const finding of all) {
    widths.push({ finding, width: finding.users.size * finding.objects.length });
    yield;
  }
  return (yield* sortInSteps(widths, (a, b) => b.width - a.width)).map(({ finding }) => finding);
}

/** One decision that an error refuses: its user, its object or column, and its reason. */
const Refused = z.object({ user: z.string(), object: z.string(), reason: z.enum(REASONS).optional() });

function refuses({ kind, users, objects }: Finding, state: State, asked: z.output<typeof Refused>): boolean {
  if (kind !== (asked.reason ?? kind) || !both(users.set, users.userIndex.setOf([asked.user]))) return false;
  const leaf = findObject(state, asked.object)?.object.fullName;
  return objects.some((name) => name === asked.object || name === leaf);
}

/** The findings that touch the most users and objects come first. */
export const findings = view(
  'managers',
  z.object({
    severity: z.enum(['error', 'warning', 'info']),
    refused: Refused.optional(),
    size: pageSize(20),
    ...listParams,
  }),
  async ({ rights, state, now }, { severity, refused, q, page, size }) => {
    const all = await (severity === 'info' ? reportedRedundancies : reportedProblems)(rights, state, now);
    const matches = findingMatcher(q);
    const found = (await remember(ranked, all, () => runInSlices(widestFirst(all)))).filter(
      (finding) => finding.severity === severity && (!refused || refuses(finding, state, refused)) && matches(finding),
    );
    return mapPage(paged(found, page, size), findingRow);
  },
);

export async function findingBy({ rights, state, now }: Context, key: string): Promise<Finding> {
  const all = await (key.startsWith('REDUNDANT') ? redundanciesOf : problemsOf)(rights, state, now);
  const finding = remember(byKeys, all, () => new Map(all.map((each) => [each.key, each]))).get(key);
  if (!finding) throw new Refusal('missing', 'This finding no longer holds.');
  return finding;
}

export const byKey = z.object({ key: z.string() });

/** One finding, with a page of its policies. */
export const finding = view('managers', byKey.extend(listParams), async (context, asked) => {
  const { state, now } = context;
  const found = await findingBy(context, asked.key);
  const rules = mapPage(searched(found.policies, String, asked, 4), (name) =>
    policyRow(state, named(state.policies, 'policy', name), now),
  );
  return { ...findingRow(found), rules, action: found.actions[0] };
});

const NAMED_SOURCES = 4;

/**
 * The views of a `RESTRICTED_SOURCE` finding, each with the places where its policy stands. Any member may browse those
 * and their tags, so they are named whether or not the caller oversees them.
 */
export const findingSources = view('managers', byKey.extend(listParams), async (context, asked) => {
  const { state, now } = context;
  const { objects, policies } = await findingBy(context, asked.key);
  return mapPage(searched(objects, String, asked, 8), (name) => {
    const shown = restrictionsShown(state, name, now).filter(({ policy }) => policies.includes(policy.name));
    const sources = outermostOf(shown).map((restriction) => ({
      source: refByName(placeOf(restriction), state),
      through: restriction.view.fullName === name ? undefined : objectRef(restriction.view),
    }));
    const more = Math.max(0, sources.length - NAMED_SOURCES);
    return { view: refByName(name, state), sources: sources.slice(0, NAMED_SOURCES), more };
  });
});

/** A person or an object of a finding. */
export interface Hit extends Ref {
  /** The query of the simulator that shows it. */
  readonly simulate: {
    view: 'person' | 'object' | 'grid';
    user?: string;
    object?: string;
    under?: string;
    action?: Action;
  };
  /** For a re-tagged object: the values on its ancestors that still count. */
  readonly inherited?: readonly { readonly from: Ref; readonly tag: string }[];
}

function objectHit(state: State, { actions, inherited }: Finding, name: string): Hit {
  const object = findObject(state, name)?.object;
  // A finding can span objects of several types, and a re-tag has no action. Nobody reads a schema, only what is in it.
  const action = object && (actions.find((each) => fits(each, object)) ?? readActionOf(object.type));
  return {
    ...refByName(name, state),
    simulate: action ? { view: 'object', object: name, action } : { view: 'grid', under: name },
    inherited: inherited
      .filter((above) => above.object !== name && isWithin(name, above.object))
      .map((above) => ({ from: refByName(above.object, state), tag: above.tag })),
  };
}

/** Everyone, or everything, that a finding touches. */
export const findingHits = view(
  'managers',
  byKey.extend({ list: z.enum(['users', 'objects']), ...listParams }),
  async (context, asked) => {
    const found = await findingBy(context, asked.key);
    const page = searched(asked.list === 'users' ? found.users.names() : found.objects, String, asked, 4);
    return mapPage(page, (name): Hit =>
      asked.list === 'users'
        ? { kind: 'user', name, simulate: { view: 'person', user: name, action: found.actions[0] } }
        : objectHit(context.state, found, name),
    );
  },
);
