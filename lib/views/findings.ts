import { z } from 'zod';
import { apply, loadSqlParser } from '../changes';
import { fixesFor } from '../changes/fixes';
import {
  type Finding,
  type FindingKind,
  findingSentence,
  type FindingShift,
  type GrantRef,
  planSummary,
  type Severity,
} from '../engine';
import { isInForce } from '../engine/votes';
import { Refusal } from '../model/faults';
import type { State } from '../model/state';
import { listParams, mapPage, matcher, type Page, paged, pageSize, searched } from './paging';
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

/** Those that appear come first. */
export function shiftRows(
  { appear, go }: FindingShift,
  page: number,
  size: number,
): Page<FindingRow & { appears: boolean }> {
  return mapPage(paged([...appear, ...go], page, size), (finding) => ({
    ...findingRow(finding),
    appears: appear.includes(finding),
  }));
}

/** A policy that is off, out of its dates or dead is redundant too, but that is no news. */
async function newsworthyRedundancies(state: State, now: number): Promise<Finding[]> {
  const dead = (await problemsOf(state, now)).filter(({ kind }) => kind === 'DEAD_POLICY');
  const isLive = (name: string): boolean => {
    const policy = named(state.policies, 'policy', name);
    return (
      policy.enabled &&
      policy.type !== 'custom' &&
      isInForce(policy, now) &&
      !dead.some(({ policies }) => policies[0] === name)
    );
  };
  return (await redundanciesOf(state, now)).filter(({ policies }) => policies.every(isLive));
}

export const findingCounts = view('overseers', z.object({}), async ({ state, now }) => {
  const all = await problemsOf(state, now);
  const error = all.filter(({ severity }) => severity === 'error').length;
  return { error, warning: all.length - error };
});

/** Those that touch the most come first. */
export const findings = view(
  'overseers',
  z.object({ severity: z.enum(['error', 'warning', 'info']), size: pageSize(20), ...listParams }),
  async ({ state, now }, { severity, q, page, size }) => {
    const all = await (severity === 'info' ? newsworthyRedundancies : problemsOf)(state, now);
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

async function findingBy({ state, now }: Context, key: string): Promise<Finding> {
  const all = await (key.startsWith('REDUNDANT') ? redundanciesOf : problemsOf)(state, now);
  const finding = all.find((each) => each.key === key);
  if (!finding) throw new Refusal('missing', 'This finding no longer holds.');
  return finding;
}

const byKey = z.object({ key: z.string() });

export const finding = view('overseers', byKey, async (context, { key }) => {
  const { state, now } = context;
  const found = await findingBy(context, key);
  const rules = found.policies.map((name) => policyRow(state, named(state.policies, 'policy', name), now));
  return { ...findingRow(found), rules, action: found.actions[0], firstObject: found.objects[0] };
});

/** Everyone, or everything, that a finding touches. */
export const findingHits = view(
  'overseers',
  byKey.extend({ list: z.enum(['users', 'objects']), ...listParams }),
  async (context, asked) => {
    const { users, objects } = await findingBy(context, asked.key);
    const page = searched(asked.list === 'users' ? users.names() : objects, String, asked, 4);
    return mapPage(page, (name): Ref =>
      asked.list === 'users' ? { kind: 'user', name } : refByName(name, context.state),
    );
  },
);

/** The ways to mend a finding, each with what it would do to access. */
export const fixes = view('overseers', byKey, async (context, { key }) => {
  const { state, now, run } = context;
  await loadSqlParser();
  const offered = [];
  for (const fix of await run(fixesFor(state, await findingBy(context, key), now))) {
    offered.push({ ...fix, summary: await run(planSummary(state, apply(state, fix.changes), now)) });
  }
  // Those that give nobody more come first, and among them those that take least away.
  return offered.sort((a, b) => a.summary.gained - b.summary.gained || a.summary.lost - b.summary.lost);
});
