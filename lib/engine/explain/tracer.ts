import type { GrantStep, OwnershipStep, PolicyStep, SubjectRoute, TagOrigin, Thing } from '../../model/answers';
import { pathTo } from '../../model/maps';
import { byText, columnName } from '../../model/names';
import {
  type Column,
  type DataObject,
  type Id,
  nameOf,
  type Owner,
  type State,
  type Subjects,
  SYSTEM_ALL,
  type SystemPolicy,
} from '../../model/state';
import { type Action, OWNER, type Privilege } from '../../model/vocabulary';
import { type Evaluator, lists } from '../evaluator';
import { ownersNamed } from '../ownership';
import type { RoleUse } from '../principals';
import type { Person } from '../person';
import { bindingMatches, tagsOfBinding } from '../selector';
import { readingOf } from '../policy-types';
import type { Match } from '../match';
import type { ContextNode, ResourceContext } from '../resource-context';
import { NOBODY } from '../user-set';
import { isInForce, supersedersAmong, type PolicyResult } from '../policy-result';

export const thingOf = ({ type, fullName }: DataObject): Thing => ({ type, name: fullName });

/** The policy results on a context, and the results that could set them aside. */
export interface PolicyEvidence {
  readonly context: ResourceContext;
  readonly column?: Column;
  readonly action?: Action;
  readonly matches: readonly Match[];
  readonly results: readonly PolicyResult[];
  readonly competing?: readonly PolicyResult[];
}

/** Adds names and paths to what the evaluator found for one person on one object. It decides nothing. */
export class Tracer {
  private readonly chain: readonly DataObject[];

  constructor(
    readonly state: State,
    readonly person: Person,
    /** It evaluates for that person alone. */
    readonly evaluator: Evaluator,
    /** From the catalog down to the object. */
    private readonly path: readonly DataObject[],
  ) {
    this.chain = path.toReversed();
  }

  grants(node: ContextNode, privilege: Privilege): GrantStep[] {
    return node
      .granted(privilege)
      .rules.filter(({ holders, effect }) => this.person.members(holders, effect === 'ALLOW' ? 'active' : 'held'))
      .toSorted((a, b) => byText(a.role.name, b.role.name) || byText(a.fullName ?? '', b.fullName ?? ''))
      .map(({ role, effect, fullName }) => {
        const object = this.path.find((above) => above.fullName === fullName);
        const on = object ? thingOf(object) : this.metalake();
        return { kind: 'grant', effect, privilege, on, route: this.roleRoute(role.id) };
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
        .flatMap((owner) => this.ownerRoute(owner, thing) ?? [])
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
      const [forSubjects, forExcept]: [RoleUse, RoleUse] =
        readingOf(policy) === 'allow' ? ['active', 'held'] : ['held', 'active'];
      const result = resultsOf.get(policy);
      const subject = isInForce(policy, this.evaluator.at) ? this.route(policy.subjects, forSubjects) : undefined;
      const route = result ? subject : subject && this.route(policy.except, forExcept);
      if (!route) return [];
      const superseding = (result && superseders.get(policy.id)) ?? [];
      return {
        ...countedStep(policy, action, route, this.origins(policy, evidence)),
        status: !result ? 'EXCEPTED' : result.effectiveUsers === NOBODY ? 'SET_ASIDE' : 'COUNTED',
        setAsideBy: superseding.map((competitor) => competitor.policy.name).sort(byText),
      };
    });
    return steps.sort((a, b) => byText(a.policy, b.policy));
  }

  /** The step of a restriction that is known to be effective. */
  effectiveStep(policy: SystemPolicy, context: ResourceContext, action: Action, column?: Column): PolicyStep {
    const route = this.route(policy.subjects, 'held') ?? { groups: [] };
    return countedStep(policy, action, route, this.origins(policy, { context, column }));
  }

  /** The first way in which these subjects take the person in, the most particular first. */
  route(subjects: Subjects, use: RoleUse): SubjectRoute | undefined {
    const { person } = this;
    if (subjects.users.includes(person.user.id)) return { groups: [] };
    const role = subjects.roles.find((id) => (use === 'held' ? person.held : person.active).has(id));
    if (role !== undefined) return this.roleRoute(role);
    const group = subjects.groups.find((id) => person.groups.has(id));
    if (group !== undefined) return { groups: this.groupsTo(group) };
    for (const entry of subjects.owners) {
      for (const { owner, owned } of ownersNamed(entry, this.chain, this.state.collections)) {
        const route = this.ownerRoute(
          owner,
          'fullName' in owned ? thingOf(owned) : { type: owned.type, name: owned.name },
        );
        if (route) return route;
      }
    }
    return subjects.everyone ? { groups: [], everyone: true } : undefined;
  }

  /** Every assignment of a tag on the chain, nearest first. */
  assignmentsOf(tag: Id, column?: Column): TagOrigin[] {
    if (tag === SYSTEM_ALL.id) return [{ tag: SYSTEM_ALL.name, values: [] }];
    const carriers = this.chain.map((object) => ({ from: thingOf(object), tags: object.tags }));
    const name = column && columnName(this.chain[0]?.fullName ?? '', column.name);
    if (column && name) carriers.unshift({ from: { type: 'COLUMN', name }, tags: column.tags });
    return carriers.flatMap(({ from, tags }) =>
      tags.filter((own) => own.tag === tag).map(({ values }) => ({ tag: nameOf(this.state.tags, tag), values, from })),
    );
  }

  /** The assignments through which a policy matches: for an allow the nearest, for a restriction any. */
  private origins(policy: SystemPolicy, { context, column }: Pick<PolicyEvidence, 'context' | 'column'>): TagOrigin[] {
    const reading = readingOf(policy);
    const origins = policy.bindings
      .filter((binding) => bindingMatches(binding, context, reading))
      .flatMap((binding) =>
        tagsOfBinding(binding).flatMap((tag) => {
          const { selector } = binding;
          const all = this.assignmentsOf(tag, column);
          if (selector.type === 'EXPRESSION' && reading === 'restriction') return all;
          return all
            .filter(({ values }) => selector.type !== 'TAG_VALUE' || values.includes(selector.value))
            .slice(0, 1);
        }),
      );
    return [...new Map(origins.map((origin) => [JSON.stringify(origin), origin])).values()];
  }

  private roleRoute(role: Id): SubjectRoute {
    return { groups: this.groupsTo(this.person.held.get(role)), role: nameOf(this.state.roles, role) };
  }

  private ownerRoute({ kind, id, type }: Owner, of: Thing): SubjectRoute | undefined {
    if (kind === 'user' ? id !== this.person.user.id : !this.person.groups.has(id)) return undefined;
    return { groups: kind === 'group' ? this.groupsTo(id) : [], owner: { type, of } };
  }

  private groupsTo(group: Id | undefined): string[] {
    return pathTo(this.person.groups, group).map((id) => nameOf(this.state.groups, id));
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

function effectOf(policy: SystemPolicy, action?: Action): Pick<PolicyStep, 'effect' | 'action' | 'filter' | 'mask'> {
  switch (policy.type) {
    case 'system_access_control':
      return { effect: policy.effect, action };
    case 'system_row_filter':
      return { effect: 'FILTER', filter: policy.filter };
    case 'system_column_mask':
      return { effect: 'MASK', mask: policy.mask };
  }
}
