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
import { columnClassesIn } from '../resource-class';
import { differenceOf, type ObjectVerdict, objectVerdict } from '../difference';
import { engineOf, type Resource } from '../engine';
import { lists, readsRows } from '../evaluator';
import { viewsIn, viewsOver } from '../lineage/graph';
import { shownPolicies } from '../lineage/restrictions';
import { sourcesOf } from '../lineage/sources';
import { type Match, type Matches, partsOf } from '../match';
import { ObjectEvaluator } from '../object-evaluator';
import type { Rule } from '../policy-index';
import type { ContextNode, ResourceContext } from '../resource-context';
import { restrictsColumns } from '../policy-types';
import type { Task } from '../task';
import { both, inAtLeast, minus, NOBODY, type UserSet } from '../user-set';
import type { Finding } from './finding';
import { FindingCollector } from './collector';
import { isPlainRewrite, neededRewrites } from './rewrites';

/** The rules that can affect one action on one object. */
function rulesOn(context: ResourceContext, object: DataObject, action: Action): Set<Rule> {
  const rules = new Set<Rule>(context.granted(action).rules);
  const add = (policyGroup: Match): void => partsOf(policyGroup).forEach(({ policy }) => rules.add(policy));
  for (const policyGroup of context.policyGroups.access) if (lists(policyGroup.policy, action)) add(policyGroup);
  if (readsRows(context.type, action)) {
    context.policyGroups.filters.forEach(add);
    for (const { policyGroups } of columnClassesIn(context, [object])) policyGroups.all.forEach(add);
  }
  return rules;
}

/** Whether a rule can hide or mask a column of a leaf that may be read, or set aside a rule that does. */
function affectsColumns(rule: Rule): boolean {
  if ('privilege' in rule) return false;
  return restrictsColumns(rule) || (rule.type === 'system_access_control' && rule.supersedes.length > 0);
}

/** Removes from the candidates the rules that matter only to a view, through its sources at any depth. */
function* keepThoseViewsNeed(evaluator: ObjectEvaluator, candidates: Map<Rule, ObjectEvaluator>): Task<void> {
  const { engine } = evaluator;
  const nearestViews = new Map<SystemPolicy, string[]>();
  for (const view of viewsIn(engine.state.catalogs)) {
    const matching = new Set<Matches>();
    for (const { context, columns } of sourcesOf(engine, view)) {
      matching.add(context.policyGroups);
      for (const { tags } of columns) matching.add(context.columnClass(tags).policyGroups);
    }
    // A filter on the view itself can clear one on a source, or set aside the one that would.
    const own = engine.locate(view.fullName)?.context.policyGroups.filters ?? [];
    for (const { policy } of [...own, ...[...matching].flatMap(({ all }) => all)].flatMap(partsOf))
      if (candidates.has(policy)) append(nearestViews, policy, view.fullName);
    yield;
  }
  const shown = shownPolicies(evaluator);
  const shownOnce = new Map<DataObject, UserSet>();
  /** A policy that supersedes none can keep from a view only those to whom the view would show no other restriction. */
  const mayRefuse = (policy: SystemPolicy, view: Resource, action: Action): boolean => {
    const policies = shown.of(view);
    const users = policies.get(policy);
    const once = (): UserSet => minus(evaluator.access(view.context, action).allowed, inAtLeast(2, policies.values()));
    return !!users && both(users, remember(shownOnce, view.object, once)) !== NOBODY;
  };
  for (const [rule, nearest] of nearestViews) {
    for (const name of new Set([...nearest, ...viewsOver([engine.state], nearest)])) {
      const [without, view] = [candidates.get(rule), engine.locate(name)];
      const action = view && readActionOf(view.object.type);
      if (!without || !action) break;
      const readers = (by: ObjectEvaluator): UserSet => by.verdictOn(view.context, view.object, action).allowed;
      const mayMatter = rule.supersedes.length > 0 || mayRefuse(rule, view, action);
      if (mayMatter && readers(without) !== readers(evaluator)) candidates.delete(rule);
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
  const evaluator = new ObjectEvaluator(engine, engine.people, at);
  const rules: Rule[] = [
    ...[...state.policies.byId.values()].filter((policy) => policy.type !== 'custom'),
    ...[...engine.root.policyIndex.grantsOn.values()]
      .flat()
      .filter(({ privilege }) => !isOneOf(ADMIN_PRIVILEGES, privilege) && !isOneOf(UNEVALUATED_PRIVILEGES, privilege)),
  ];
  /** Each rule that has not mattered yet, with an evaluator that omits it. */
  const candidates = new Map(rules.map((rule) => [rule, new ObjectEvaluator(engine, engine.people, at, rule)]));
  /** For each schema, the traversal grants whose removal would change who can traverse it. */
  const gates = new Map<ContextNode, Rule[]>();
  const gatesOf = (leaf: ResourceContext): Rule[] =>
    remember(gates, leaf.parent, () =>
      [...leaf.catalog.granted('USE_CATALOG').rules, ...leaf.parent.granted('USE_SCHEMA').rules].filter(
        (rule) => (candidates.get(rule) ?? evaluator).traversal(leaf).allowed !== evaluator.traversal(leaf).allowed,
      ),
    );

  for (const { context, objects } of engine.classes()) {
    for (const object of objects) {
      for (const action of actionsOf(object.type)) {
        let actual: ObjectVerdict | undefined;
        let isNeeded: ReturnType<typeof neededRewrites> | undefined;
        for (const rule of [...rulesOn(context, object, action), ...(isDataAction(action) ? gatesOf(context) : [])]) {
          const without = candidates.get(rule);
          if (!without) continue;
          actual ??= objectVerdict(evaluator, context, object, action);
          const known = isPlainRewrite(rule) ? (isNeeded ??= neededRewrites(actual))(rule) : undefined;
          if (known) candidates.delete(rule);
          if (known !== undefined) continue;
          const other = objectVerdict(without, context, object, action);
          const columns = affectsColumns(rule) ? object.columns : [];
          const { GAINED, LOST, CHANGED } = differenceOf({ ...actual, columns }, { ...other, columns });
          if ((GAINED | LOST | CHANGED) !== NOBODY) candidates.delete(rule);
        }
      }
      yield;
    }
  }

  yield* keepThoseViewsNeed(evaluator, candidates);

  const collector = new FindingCollector(state);
  for (const rule of candidates.keys()) collector.add('REDUNDANT', [rule], {});
  return yield* collector.findings();
}
