import type { DataObject, State } from '../../model/state';
import {
  type Action,
  actionsOf,
  ADMIN_PRIVILEGES,
  isDataAction,
  isOneOf,
  UNEVALUATED_PRIVILEGES,
} from '../../model/vocabulary';
import { kindsIn } from '../cohort';
import { differenceOf, type Side, sideOf } from '../difference';
import { engineOf } from '../engine';
import { Judge, lists, readsRows } from '../judge';
import { type Match, partsOf } from '../match';
import type { Rule } from '../rulebook';
import type { Place, Site } from '../site';
import { remember, type Task } from '../support';
import { NOBODY } from '../user-set';
import type { Finding } from './finding';
import { Ledger } from './ledger';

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

/**
 * The policies and grants whose removal, one at a time, would leave the plan empty. Custom policies, and administrative
 * and unevaluated privileges, are never in a plan, yet are not idle, so they are left out.
 */
export function* redundancies(state: State, at: number): Task<Finding[]> {
  const engine = engineOf(state);
  const judge = new Judge(engine.people, at);
  const rules: Rule[] = [
    ...[...state.policies.byId.values()].filter((policy) => policy.type !== 'custom'),
    ...[...engine.root.rulebook.grantsOn.values()]
      .flat()
      .filter(({ privilege }) => !isOneOf(ADMIN_PRIVILEGES, privilege) && !isOneOf(UNEVALUATED_PRIVILEGES, privilege)),
  ];
  /** Each rule that has not mattered yet, with a judge who does without it. */
  const suspects = new Map(rules.map((rule) => [rule, new Judge(engine.people, at, rule)]));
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
        for (const rule of [...rulesOn(site, object, action), ...(isDataAction(action) ? gatesOf(site) : [])]) {
          const without = suspects.get(rule);
          if (!without) continue;
          actual ??= sideOf(judge, site, object.columns, action);
          const other = sideOf(without, site, object.columns, action);
          const columns = swaysColumns(rule) ? object.columns : [];
          const { GAINED, LOST, CHANGED } = differenceOf({ ...actual, columns }, { ...other, columns });
          if ((GAINED | LOST | CHANGED) !== NOBODY) suspects.delete(rule);
        }
      }
      yield;
    }
  }

  const ledger = new Ledger(state);
  for (const rule of suspects.keys()) ledger.add('REDUNDANT', [rule], {});
  return yield* ledger.findings();
}
