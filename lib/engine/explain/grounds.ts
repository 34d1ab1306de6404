import { byText } from '../../model/names';
import type { Decision, State } from '../../model/state';
import { LEAVES, type LeafType } from '../../model/vocabulary';
import { check, ruledColumns } from '../check';
import { engineOf } from '../engine';
import { impliedBy, Judge, readsRows } from '../judge';
import { requireObject, requirePerson } from '../request';
import type { Verdict } from '../verdict';
import type { Vote } from '../votes';
import type { Route, Step } from './explanation';
import { summarize } from './summary';
import { Tracer } from './tracer';

/** An allowed read, with as much of its explanation as a list of millions needs. */
export interface Grounds extends Decision {
  readonly summary: string;
  /** How each rule that gives the read takes the person in. */
  readonly routes: readonly Route[];
  /** The policies behind the filter, the masks and the hidden columns. */
  readonly limitedBy: readonly string[];
}

/** As `explain`, from the same votes, but only of what counted: it traces no tags, exceptions or traversal. */
export function groundsOf(state: State, at: number, user: string, fullName: string): Grounds {
  const engine = engineOf(state);
  const [person, { site, object, column, path }] = [requirePerson(engine, user), requireObject(engine, fullName)];
  const { read: action } = LEAVES[object.type as LeafType];
  const request = { user, action, object: fullName, at };
  const decision = check(state, request);
  const [judge, tracer] = [new Judge(person, at), new Tracer(state, person, at, path)];

  const standing = (votes: readonly Vote[]): Vote['policy'][] =>
    judge
      .apart(votes.filter(({ stands }) => stands))
      .map(({ policy }) => policy)
      .sort((a, b) => byText(a.name, b.name));

  const steps: Step[] = [];
  const verdict = judge.verdict(site, object.columns, action);
  const write = impliedBy(site.type, action);
  // No deny stands in an allowed verdict.
  for (const { action, votes } of [verdict, write && judge.access(site, write)].filter(
    (each): each is Verdict => !!each?.allowed,
  )) {
    for (const { name: policy, subjects } of standing(votes)) {
      const route = tracer.route(subjects, 'active');
      if (route)
        steps.push({
          kind: 'policy',
          policy,
          effect: 'ALLOW',
          action,
          status: 'COUNTED',
          setAsideBy: [],
          route,
          tags: [],
        });
    }
    steps.push(...tracer.grants(site, action));
  }
  steps.push(...tracer.ownerships(path.length));

  const limits = standing(verdict.filters);
  if (readsRows(site.type, action) && decision.hidden.length + Object.keys(decision.masks).length > 0) {
    for (const kind of new Set(ruledColumns(site, column ? [column] : object.columns).map(({ kind }) => kind))) {
      const { denies, masks } = judge.column(kind, verdict);
      limits.push(...standing(denies), ...standing(masks));
    }
  }
  return {
    ...decision,
    summary: summarize(request, decision, { traversal: [], steps, columns: [], sources: [], nearMisses: [] }, []),
    routes: steps.map(({ route }) => route),
    limitedBy: [...new Set(limits.map(({ name }) => name))],
  };
}
