import { z } from 'zod';
import { apply, loadSqlParser } from '../changes';
import type { Rights } from '../changes/authority';
import { fixesFor } from '../changes/fixes';
import { visiblePlan } from '../changes/visibility';
import {
  type Finding,
  type FindingKind,
  findingSentence,
  type FindingShift,
  type GrantRef,
  type Severity,
  type Side,
} from '../engine';
import { risksOf } from '../engine/review/risks';
import { isInForce } from '../engine/votes';
import { Refusal } from '../model/faults';
import type { State } from '../model/state';
import { isDataAction } from '../model/vocabulary';
import { totalsOf } from './effects';
import { listParams, mapPage, matcher, paged, pageSize, searched } from './paging';
import { policyRow } from './policies';
import { named, type Ref, refByName } from './refs';
import { problemsOf, redundanciesOf } from './shared-work';
import { type Context, view } from './view';

export interface FindingRow {
  readonly key: string;
  readonly kind: FindingKind;
  readonly severity: Severity;
  readonly sentence: string;
  readonly policies: readonly string[];
  readonly grants: readonly GrantRef[];
  readonly users: number;
  readonly objects: number;
}

export const findingRow = (finding: Finding): FindingRow => ({
  key: finding.key,
  kind: finding.kind,
  severity: finding.severity,
  sentence: findingSentence(finding),
  policies: finding.policies,
  grants: finding.grants,
  users: finding.users.size,
  objects: finding.objects.length,
});

export interface ShiftRow extends FindingRow {
  /** A cause that is on both sides only grows or shrinks, by the people and objects counted here. */
  readonly shift: 'Appears' | 'Grows' | 'Shrinks' | 'Goes';
}

/** Those that appear or grow come first. */
export async function shiftRows(
  rights: Rights,
  before: Side,
  after: Side,
  { appear, go }: FindingShift,
): Promise<ShiftRow[]> {
  if (appear.length + go.length === 0) return [];
  const causesOn = async ({ state, at }: Side): Promise<Set<string>> =>
    new Set((await problemsOf(rights, state, at)).map(({ key }) => key));
  const [was, is] = [await causesOn(before), await causesOn(after)];
  return [
    ...appear.map((finding): ShiftRow => ({
      ...findingRow(finding),
      shift: was.has(finding.key) ? 'Grows' : 'Appears',
    })),
    ...go.map((finding): ShiftRow => ({ ...findingRow(finding), shift: is.has(finding.key) ? 'Shrinks' : 'Goes' })),
  ];
}

/** A policy that is off, out of its dates or dead is redundant too, but that is no news. */
async function newsworthyRedundancies(rights: Rights, state: State, now: number): Promise<Finding[]> {
  const dead = (await problemsOf(rights, state, now)).filter(({ kind }) => kind === 'DEAD_POLICY');
  const isLive = (name: string): boolean => {
    const policy = named(state.policies, 'policy', name);
    return (
      policy.enabled &&
      policy.type !== 'custom' &&
      isInForce(policy, now) &&
      !dead.some(({ policies }) => policies[0] === name)
    );
  };
  return (await redundanciesOf(rights, state, now)).filter(({ policies }) => policies.every(isLive));
}

export const findingCounts = view('managers', z.object({}), async ({ rights, state, now }) => {
  const all = await problemsOf(rights, state, now);
  const error = all.filter(({ severity }) => severity === 'error').length;
  return { error, warning: all.length - error };
});

/** Those that touch the most come first. */
export const findings = view(
  'managers',
  z.object({ severity: z.enum(['error', 'warning', 'info']), size: pageSize(20), ...listParams }),
  async ({ rights, state, now }, { severity, q, page, size }) => {
    const all = await (severity === 'info' ? newsworthyRedundancies : problemsOf)(rights, state, now);
    const matches = matcher(q);
    const mentions = ({ policies, grants, objects, kind }: Finding): boolean =>
      [kind, ...policies, ...grants.flatMap(({ role, fullName }) => [role, fullName])].some(matches) ||
      objects.some(matches);
    const rows = all.filter((finding) => finding.severity === severity && mentions(finding)).map(findingRow);
    return paged(
      rows.sort((a, b) => b.users * b.objects - a.users * a.objects),
      page,
      size,
    );
  },
);

async function findingBy({ rights, state, now }: Context, key: string): Promise<Finding> {
  const all = await (key.startsWith('REDUNDANT') ? redundanciesOf : problemsOf)(rights, state, now);
  const finding = all.find((each) => each.key === key);
  if (!finding) throw new Refusal('missing', 'This finding no longer holds.');
  return finding;
}

const byKey = z.object({ key: z.string() });

export const finding = view('managers', byKey, async (context, { key }) => {
  const { state, now } = context;
  const found = await findingBy(context, key);
  const rules = found.policies.map((name) => policyRow(state, named(state.policies, 'policy', name), now));
  return { ...findingRow(found), rules, action: found.actions[0], firstObject: found.objects[0] };
});

/** Everyone, or everything, that a finding touches. */
export const findingHits = view(
  'managers',
  byKey.extend({ list: z.enum(['users', 'objects']), ...listParams }),
  async (context, asked) => {
    const { users, objects } = await findingBy(context, asked.key);
    const page = searched(asked.list === 'users' ? users.names() : objects, String, asked, 4);
    return mapPage(page, (name): Ref =>
      asked.list === 'users' ? { kind: 'user', name } : refByName(name, context.state),
    );
  },
);

/** The ways to mend a finding, each with what it would do to the access that the caller may see. */
export const fixes = view('managers', byKey, async (context, { key }) => {
  const { rights, state, now, run } = context;
  await loadSqlParser();
  const offered = [];
  for (const fix of await run(fixesFor(state, await findingBy(context, key), now))) {
    const [before, after] = [state, apply(state, fix.changes)].map((each) => ({ state: each, at: now })) as [
      Side,
      Side,
    ];
    const planned = await run(visiblePlan(rights, before, after));
    const risks = await run(risksOf(before, after, planned));
    const lifted = risks.filter(({ kind }) => kind !== 'EXPOSED');
    const unmasked = new Set(lifted.filter(({ kind }) => kind === 'UNMASKED').map(({ object }) => object)).size;
    const unfiltered = new Set(lifted.map(({ object }) => object)).size - unmasked;
    const totals = totalsOf(planned.changes.filter(({ action }) => isDataAction(action)));
    offered.push({
      ...fix,
      totals,
      unmasked,
      unfiltered,
      opens: planned.summary.gained + lifted.length,
      closes: planned.summary.lost,
    });
  }
  // Those that show nobody more come first, and among them those that take least away.
  return offered.sort((a, b) => a.opens - b.opens || a.closes - b.closes);
});
