import { append, remember } from '../../model/maps';
import type { DataObject, State, SystemPolicy } from '../../model/state';
import {
  type Action,
  actionsOf,
  ADMIN_PRIVILEGES,
  isDataAction,
  isOneOf,
  readActionOf,
  UNEVALUATED_PRIVILEGES,
} from '../../model/vocabulary';
import { kindsIn } from '../cohort';
import { differenceOf, type Side, sideOf } from '../difference';
import { engineOf, type Target } from '../engine';
import { lists, readsRows } from '../judge';
import { viewsIn, viewsOver } from '../lineage/graph';
import { shownPolicies } from '../lineage/restrictions';
import { sourcesOf } from '../lineage/sources';
import { type Match, type Matches, partsOf } from '../match';
import { ObjectJudge } from '../object-judge';
import type { Rule } from '../rulebook';
import type { Place, Site } from '../site';
import type { Task } from '../task';
import { both, inAtLeast, minus, NOBODY, type UserSet } from '../user-set';
import type { Finding } from './finding';
import { Ledger } from './ledger';
import { isPlainRewrite, neededRewrites } from './rewrites';

/** The rules that have a say in one action on one object. */
function rulesOn(site: Site, object: DataObject, action: Action): Set<Rule> {
  const rules = new Set<Rule>(site.granted(action).rules);
  const add = (bloc: Match): void => partsOf(bloc).forEach(({ policy }) => rules.add(policy));
  for (const bloc of site.blocs.access) if (lists(bloc.policy, action)) add(bloc);
  if (readsRows(site.type, action)) {
    site.blocs.filters.forEach(add);
    for (const { blocs } of kindsIn(site, [object])) blocs.all.forEach(add);
  }
  return rules;
}

/** Whether a rule has a say in what becomes of a column once its leaf may be read. */
function swaysColumns(rule: Rule): boolean {
  if ('privilege' in rule || rule.type === 'system_row_filter') return false;
  return rule.type === 'system_column_mask' || rule.effect === 'DENY' || rule.supersedes.length > 0;
}

/** Acquits the suspects that matter only to a view, by what they do to its sources at any depth. */
function* acquitThroughViews(judge: ObjectJudge, suspects: Map<Rule, ObjectJudge>): Task<void> {
  const { engine } = judge;
  const nearestViews = new Map<SystemPolicy, string[]>();
  for (const view of viewsIn(engine.state.catalogs)) {
    const matching = new Set<Matches>();
    for (const { site, columns } of sourcesOf(engine, view)) {
      matching.add(site.blocs);
      for (const { tags } of columns) matching.add(site.kindOf(tags).blocs);
    }
    // A filter on the view itself can clear one on a source, or set aside the one that would.
    const own = engine.locate(view.fullName)?.site.blocs.filters ?? [];
    for (const { policy } of [...own, ...[...matching].flatMap(({ all }) => all)].flatMap(partsOf))
      if (suspects.has(policy)) append(nearestViews, policy, view.fullName);
    yield;
  }
  const shown = shownPolicies(judge);
  const shownOnce = new Map<DataObject, UserSet>();
  /** A policy that supersedes none can keep from a view only those to whom the view would show no other restriction. */
  const mayRefuse = (policy: SystemPolicy, view: Target, action: Action): boolean => {
    const policies = shown.of(view);
    const users = policies.get(policy);
    const once = (): UserSet => minus(judge.access(view.site, action).allowed, inAtLeast(2, policies.values()));
    return !!users && both(users, remember(shownOnce, view.object, once)) !== NOBODY;
  };
  for (const [rule, nearest] of nearestViews) {
    for (const name of new Set([...nearest, ...viewsOver([engine.state], nearest)])) {
      const [without, view] = [suspects.get(rule), engine.locate(name)];
      const action = view && readActionOf(view.object.type);
      if (!without || !action) break;
      const readers = (by: ObjectJudge): UserSet => by.verdictOn(view.site, view.object, action).allowed;
      const mayMatter = rule.supersedes.length > 0 || mayRefuse(rule, view, action);
      if (mayMatter && readers(without) !== readers(judge)) suspects.delete(rule);
      yield;
    }
  }
}

/**
 * The policies and grants whose removal, one at a time, would leave the plan empty. Custom policies, and administrative
 * and unevaluated privileges, are never in a plan, yet are not idle, so they are left out.
 */
export function* redundancies(state: State, at: number): Task<Finding[]> {
  const engine = engineOf(state);
  const judge = new ObjectJudge(engine, engine.people, at);
  const rules: Rule[] = [
    ...[...state.policies.byId.values()].filter((policy) => policy.type !== 'custom'),
    ...[...engine.root.rulebook.grantsOn.values()]
      .flat()
      .filter(({ privilege }) => !isOneOf(ADMIN_PRIVILEGES, privilege) && !isOneOf(UNEVALUATED_PRIVILEGES, privilege)),
  ];
  /** Each rule that has not mattered yet, with a judge who does without it. */
  const suspects = new Map(rules.map((rule) => [rule, new ObjectJudge(engine, engine.people, at, rule)]));
  /** For each schema, the traversal grants without which someone would gain or lose the way into it. */
  const gates = new Map<Place, Rule[]>();
  const gatesOf = (leaf: Site): Rule[] =>
    remember(gates, leaf.parent, () =>
      [...leaf.catalog.granted('USE_CATALOG').rules, ...leaf.parent.granted('USE_SCHEMA').rules].filter(
        (rule) => (suspects.get(rule) ?? judge).entrance(leaf).allowed !== judge.entrance(leaf).allowed,
      ),
    );

  for (const { site, objects } of engine.cohorts()) {
    for (const object of objects) {
      for (const action of actionsOf(object.type)) {
        let actual: Side | undefined;
        let isNeeded: ReturnType<typeof neededRewrites> | undefined;
        for (const rule of [...rulesOn(site, object, action), ...(isDataAction(action) ? gatesOf(site) : [])]) {
          const without = suspects.get(rule);
          if (!without) continue;
          actual ??= sideOf(judge, site, object, action);
          const known = isPlainRewrite(rule) ? (isNeeded ??= neededRewrites(actual))(rule) : undefined;
          if (known) suspects.delete(rule);
          if (known !== undefined) continue;
          const other = sideOf(without, site, object, action);
          const columns = swaysColumns(rule) ? object.columns : [];
          const { GAINED, LOST, CHANGED } = differenceOf({ ...actual, columns }, { ...other, columns });
          if ((GAINED | LOST | CHANGED) !== NOBODY) suspects.delete(rule);
        }
      }
      yield;
    }
  }

  yield* acquitThroughViews(judge, suspects);

  const ledger = new Ledger(state);
  for (const rule of suspects.keys()) ledger.add('REDUNDANT', [rule], {});
  return yield* ledger.findings();
}
