import { z } from 'zod';
import { visibleDefinition } from '../../changes/visible-definitions';
import { both, laterMoments, NOBODY, renamesBetween } from '../../engine';
import { followInScope, followInTest, followPeople } from '../../model/renames';
import { isEqual } from '../../model/values';
import { findObject } from '../../model/tree';
import { isDataAction } from '../../model/vocabulary';
import { counterexamplesIn } from '../findings/checks';
import { objectsIn, totalsOf } from './effects';
import { shiftRows } from '../findings/views';
import { listParams, mapPage, pageNumber, paged, searched } from '../paging';
import { refByName } from '../refs';
import { view } from '../view';
import { newColumnRows } from './new-columns';
import { PlanSource, reviewFor, tokenOf } from './source';

const ofPlan = z.object({ source: PlanSource, page: pageNumber });

export const planSummary = view('members', ofPlan, async (context, { source }) => {
  const token = await tokenOf(context, source);
  const { headline, partial, plan, risks, moves, newColumns, findings, broken, before, after } = await reviewFor(
    context,
    source,
  );
  const { rights } = context;
  const renames = renamesBetween(before.state, after.state);
  // A check that only follows a rename is not edited.
  const isNotKept = (kind: 'test' | 'guardrail', old: { name: string }, followed: object): unknown =>
    !after.state[`${kind}s`].some((now) => isEqual(followed, now)) &&
    visibleDefinition(rights, before.state, kind, old);
  return {
    headline,
    partial,
    token,
    data: totalsOf(plan.changes.filter(({ action }) => isDataAction(action))),
    stewardship: totalsOf(plan.changes.filter(({ action }) => !isDataAction(action))),
    risks: risks.length,
    hasMoves: moves.length > 0,
    newColumns: newColumns.length,
    /** How many of those a tag pattern recognises. */
    recognised: newColumns.filter(({ looksLike }) => looksLike !== undefined).length,
    /** The rest is what the plan of one moment cannot show. */
    later: laterMoments(before.state, after.state, after.at),
    checksEdited:
      before.state.tests.filter((old) =>
        isNotKept('test', old, followPeople(followInTest(old, renames), before.state, after.state)),
      ).length +
      before.state.guardrails.filter((old) => isNotKept('guardrail', old, followInScope(old, renames))).length,
    usersRenamed: [...before.state.users.byId.values()].filter(
      ({ id, name }) => (after.state.users.byId.get(id)?.name ?? name) !== name,
    ).length,
    broken: broken.length,
    findings: findings.appear.length + findings.go.length,
  };
});

export const planRisks = view('members', ofPlan, async (context, { source, page }) => {
  const { risks, after } = await reviewFor(context, source);
  return mapPage(paged(risks, page, 6), ({ kind, object, action, users }) => ({
    kind,
    action,
    object: refByName(object, after.state),
    leaf: findObject(after.state, object)?.object.fullName,
    first: users.names()[0] ?? '',
    users: users.size,
  }));
});

/** One row for each person and attribute. */
export const planMoves = view('members', ofPlan.extend(listParams), async (context, asked) => {
  const { moves, after } = await reviewFor(context, asked.source);
  const rows = moves.flatMap(({ attribute, people, reads }) => people.map((one) => ({ ...one, attribute, reads })));
  return mapPage(
    searched(rows, ({ user }) => user, asked, 6),
    ({ reads, ...row }) => {
      const self = reads[0]?.users.userIndex.setOf([row.user]) ?? NOBODY;
      const { first, count } = objectsIn(reads.filter(({ users }) => both(users.set, self)));
      return { ...row, first: refByName(first, after.state), objects: count };
    },
  );
});

export const planNewColumns = view('members', ofPlan, async (context, { source, page }) => {
  const { newColumns, after } = await reviewFor(context, source);
  return newColumnRows(newColumns, after.state, page, 6);
});

export const planBroken = view('members', ofPlan, async (context, { source, page }) => {
  const { broken } = await reviewFor(context, source);
  const rows = broken.map(({ kind, name, sentence }, index) => ({ index, kind, name, sentence }));
  return paged(rows, page, 5);
});

export const planCounterexamples = view(
  'members',
  ofPlan.extend({ index: z.int() }),
  async (context, { source, index, page }) => {
    const { broken, after } = await reviewFor(context, source);
    return counterexamplesIn(broken[index]?.violations ?? [], after.state, page);
  },
);

export const planFindings = view('members', ofPlan, async (context, { source, page }) => {
  const { before, findings } = await reviewFor(context, source);
  return shiftRows(context.rights, before, findings, page, 5);
});
