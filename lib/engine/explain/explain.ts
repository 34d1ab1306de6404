import { objectNotFound } from '../../model/lookup';
import { notFound } from '../../model/nearest';
import type { Column, State } from '../../model/state';
import { type Action, isDataAction, isLeafType } from '../../model/vocabulary';
import { check, hiddenBecause, maskOn, type TimedRequest } from '../check';
import { engineOf, type Located } from '../engine';
import { impliedBy, type Judge, readsRows } from '../judge';
import { ObjectJudge } from '../object-judge';
import type { Site } from '../site';
import { NOBODY } from '../user-set';
import type { Verdict } from '../verdict';
import { missingColumns } from '../votes';
import type { ColumnOutcome, ExplainedDecision, PolicyStep, Step, TraversalCheck } from './explanation';
import { nearMisses } from './near-misses';
import { explainSources } from './sources';
import { summarize } from './summary';
import { thingOf, Tracer } from './tracer';

/** Decides one request, as `check` does, and says why from the same votes. */
export function explain(state: State, request: TimedRequest): ExplainedDecision {
  const decision = check(state, request);
  const engine = engineOf(state);
  const located = engine.locate(request.object);
  const person = engine.person(request.user, request.activeRoles);
  if (!person || !located) {
    const summary = person
      ? objectNotFound(state, request.object)
      : notFound('user', request.user, state.users.byName.keys());
    return {
      ...decision,
      explanation: { summary, traversal: [], steps: [], columns: [], sources: [], nearMisses: [] },
    };
  }

  const { action, at } = request;
  const { site, object, column } = located;
  const judge = new ObjectJudge(engine, person, at);
  const tracer = new Tracer(state, person, at, located.path);
  const verdict = judge.verdictOn(site, object, action);
  const reads = readsRows(object.type, action);

  const steps = accessSteps(judge, tracer, located, action, verdict);
  if (reads)
    steps.push(...tracer.policies({ site, matches: site.matches.filters, votes: judge.apart(verdict.filters) }));
  if (decision.reason === 'UNKNOWN_COLUMNS') steps.push(...columnSteps(judge, tracer, site, verdict));

  const shown = reads && verdict.allowed !== NOBODY ? (column ? [column] : object.columns) : [];
  const evidence = {
    traversal: isDataAction(action) ? traversalChecks(judge, tracer, located) : [],
    steps,
    columns: shown.map((each) => columnOutcome(judge, tracer, site, verdict, each)),
    ...(reads && object.reads ? explainSources(judge, person, located) : { sources: [] }),
    // An allow is not what a refused view lacks.
    nearMisses:
      verdict.allowed === NOBODY && decision.reason !== 'RESTRICTED_SOURCE'
        ? nearMisses(state, judge, tracer, located, action)
        : [],
  };
  const missing = verdict.filters.flatMap(({ policy, stands }) =>
    stands ? missingColumns(policy, object.columns) : [],
  );
  const summary = summarize(request, decision, evidence, [...new Set(missing)]);
  return { ...decision, explanation: { summary, ...evidence } };
}

function accessSteps(judge: Judge, tracer: Tracer, { site, path }: Located, action: Action, verdict: Verdict): Step[] {
  const rulesFor = ({ action, votes }: Verdict): Step[] => [
    ...tracer.policies({ site, action, matches: site.matches.access, votes: judge.apart(votes) }),
    ...tracer.grants(site, action),
  ];
  const write = impliedBy(site.type, action);
  const implying = write && judge.access(site, write);
  const ownedDepth = action === 'MANAGE_GRANTS' && isLeafType(site.type) ? path.length - 1 : path.length;
  return [...rulesFor(verdict), ...(implying?.allowed ? rulesFor(implying) : []), ...tracer.ownerships(ownedDepth)];
}

function traversalChecks(judge: Judge, tracer: Tracer, { site, path }: Located): TraversalCheck[] {
  const gates = [
    { privilege: 'USE_CATALOG', place: site.catalog, depth: 1 },
    { privilege: 'USE_SCHEMA', place: site.parent, depth: path.length - 1 },
  ] as const;
  return gates.flatMap(({ privilege, place, depth }) =>
    path.slice(depth - 1, depth).map((object) => ({
      privilege,
      on: thingOf(object),
      passed: judge.passing(place, privilege) !== NOBODY,
      steps: [...tracer.grants(place, privilege), ...tracer.ownerships(depth)],
    })),
  );
}

function columnSteps(judge: Judge, tracer: Tracer, leaf: Site, read: Verdict, column?: Column): PolicyStep[] {
  const site = leaf.column(column?.tags);
  const { denies, masks } = judge.column(leaf.kindOf(column?.tags), read);
  const { action, votes: rivals } = read;
  return [
    ...tracer.policies({ site, column, action, matches: site.matches.access, votes: judge.apart(denies), rivals }),
    ...tracer.policies({ site, column, matches: site.matches.masks, votes: judge.apart(masks) }),
  ];
}

function columnOutcome(judge: Judge, tracer: Tracer, leaf: Site, read: Verdict, column: Column): ColumnOutcome {
  const settled = judge.column(leaf.kindOf(column.tags), read);
  const [reason, mask] = [hiddenBecause(settled), maskOn(settled)];
  return {
    name: column.name,
    dataType: column.dataType,
    outcome: reason ? 'HIDDEN' : mask ? 'MASKED' : 'CLEAR',
    mask,
    reason,
    steps: columnSteps(judge, tracer, leaf, read, column),
  };
}
