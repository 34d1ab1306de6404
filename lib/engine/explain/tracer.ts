import type { GrantStep, OwnershipStep, PolicyStep, SubjectRoute, TagOrigin, Thing } from '../../model/answers';
import { byText } from '../../model/names';
import { columnsTagged, missingColumns } from '../../model/sql/expression';
import type { DataObject, Owner, State, SystemPolicy } from '../../model/state';
import { sqlOf } from '../../model/subjects';
import { compact, unlessEmpty } from '../../model/values';
import { type Action, OWNER, type Privilege } from '../../model/vocabulary';
import { type Evaluator, lists } from '../evaluator';
import type { Person } from '../person';
import { bindingMatches, tagsOfBinding } from '../selector';
import { readingOf } from '../policy-types';
import type { Match } from '../match';
import type { ContextNode } from '../resource-context';
import { NOBODY } from '../user-set';
import { isInForce, supersedersAmong, type PolicyResult } from '../policy-result';
import { type Place, Routes, thingOf } from './routes';

/** The policy results on a context, and the results that could set them aside. */
export interface PolicyEvidence extends Place {
  readonly action?: Action;
  readonly matches: readonly Match[];
  readonly results: readonly PolicyResult[];
  readonly competing?: readonly PolicyResult[];
}

/** Adds names and paths to what the evaluator found for one person on one object. It decides nothing. */
export class Tracer {
  readonly routes: Routes;

  constructor(
    readonly state: State,
    readonly person: Person,
    /** It evaluates for that person alone. */
    readonly evaluator: Evaluator,
    /** From the catalog down to the object. */
    private readonly path: readonly DataObject[],
  ) {
    this.routes = new Routes(state, person, path.toReversed());
  }

  grants(node: ContextNode, privilege: Privilege): GrantStep[] {
    return node
      .granted(privilege)
      .rules.filter(({ holders, effect }) => this.person.members(holders, effect === 'ALLOW' ? 'active' : 'held'))
      .toSorted((a, b) => byText(a.role.name, b.role.name) || byText(a.fullName ?? '', b.fullName ?? ''))
      .map(({ role, effect, fullName }) => {
        const object = this.path.find((above) => above.fullName === fullName);
        const on = object ? thingOf(object) : this.metalake();
        return { kind: 'grant', effect, privilege, on, route: this.routes.roleRoute(role.id) };
      });
  }

  /** The steps for being `OWNER` of the metalake, or of one of the first `depth` objects of the path. */
  ownerships(depth: number): OwnershipStep[] {
    const owned: [Thing, readonly Owner[]][] = [
      [this.metalake(), this.state.owners],
      ...this.path.slice(0, depth).map((object): [Thing, readonly Owner[]] => [thingOf(object), object.owners]),
    ];
    return owned.flatMap(([thing, owners]) =>
      owners
        .filter(({ type }) => type === OWNER)
        .flatMap((owner) => this.routes.ownerRoute(owner, thing) ?? [])
        .map((route) => ({ kind: 'ownership', route })),
    );
  }

  policies(evidence: PolicyEvidence): PolicyStep[] {
    const results = this.evaluator.perPolicy(evidence.results);
    const { matches, competing = results, action } = evidence;
    const resultsOf = new Map(results.map((result) => [result.policy, result]));
    const superseders = supersedersAmong(competing);
    const steps = matches.flatMap(({ policy }): PolicyStep | [] => {
      if (policy.type === 'system_access_control' && !(action && lists(policy, action))) return [];
      const result = resultsOf.get(policy);
      const subject = isInForce(policy, this.evaluator.at) ? this.routes.into(policy, 'subjects', evidence) : undefined;
      const route = result ? subject : subject && this.routes.into(policy, 'except', evidence);
      if (!route) return [];
      const superseding = (result && superseders.get(policy.id)) ?? [];
      return {
        ...countedStep(policy, action, route, this.origins(policy, evidence)),
        ...(result?.effectiveUsers ? this.inputsOf(policy) : {}),
        status: !result ? 'EXCEPTED' : result.effectiveUsers === NOBODY ? 'SET_ASIDE' : 'COUNTED',
        setAsideBy: superseding.map((competitor) => competitor.policy.name).sort(byText),
      };
    });
    return steps.sort((a, b) => byText(a.policy, b.policy));
  }

  /** The step of a restriction that is known to be effective. */
  effectiveStep(policy: SystemPolicy, place: Place, action: Action): PolicyStep {
    const route = this.routes.into(policy, 'subjects', place) ?? { groups: [] };
    return { ...countedStep(policy, action, route, this.origins(policy, place)), ...this.inputsOf(policy) };
  }

  /** What a filter or mask takes from the person and from the leaf, and what it does not find there. */
  private inputsOf(policy: SystemPolicy): Pick<PolicyStep, 'attributes' | 'taggedColumns' | 'missingColumns'> {
    const sql = sqlOf(policy);
    if (!sql) return {};
    const columns = this.path.at(-1)?.columns ?? [];
    return compact({
      attributes: unlessEmpty(sql.attributes.map((attribute) => this.routes.valuesOf(attribute))),
      taggedColumns: unlessEmpty(
        sql.tags.map(({ name: tag, id }) => ({ tag, columns: columnsTagged(columns, id).map(({ name }) => name) })),
      ),
      missingColumns: unlessEmpty(missingColumns(sql, columns)),
    });
  }

  /** The assignments through which a policy matches: for an allow the nearest, for a restriction any. */
  private origins(policy: SystemPolicy, { context, column }: Place): TagOrigin[] {
    const reading = readingOf(policy);
    const origins = policy.bindings
      .filter((binding) => bindingMatches(binding, context, reading))
      .flatMap((binding) =>
        tagsOfBinding(binding).flatMap((tag) => {
          const { selector } = binding;
          const all = this.routes.assignmentsOf(tag, column);
          if (selector.type === 'EXPRESSION' && reading === 'restriction') return all;
          return all
            .filter(({ values }) => selector.type !== 'TAG_VALUE' || values.includes(selector.value))
            .slice(0, 1);
        }),
      );
    return [...new Map(origins.map((origin) => [JSON.stringify(origin), origin])).values()];
  }

  private metalake(): Thing {
    return { type: 'METALAKE', name: this.state.name };
  }
}

export function countedStep(
  policy: SystemPolicy,
  action: Action | undefined,
  route: SubjectRoute,
  tags: TagOrigin[],
): PolicyStep {
  const effect = effectOf(policy, action);
  const limit = policy.scope === undefined ? {} : { scope: policy.scope };
  return { kind: 'policy', policy: policy.name, ...effect, status: 'COUNTED', setAsideBy: [], route, tags, ...limit };
}

function effectOf(
  policy: SystemPolicy,
  action?: Action,
): Pick<PolicyStep, 'effect' | 'action' | 'filter' | 'dimension' | 'mask'> {
  switch (policy.type) {
    case 'system_access_control':
      return { effect: policy.effect, action };
    case 'system_row_filter':
      return compact({ effect: 'FILTER', filter: policy.filter, dimension: policy.dimension });
    case 'system_column_mask':
      return { effect: 'MASK', mask: policy.mask };
  }
}
