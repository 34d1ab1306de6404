import type { NearMiss } from '../../model/answers';
import { OWNED_WORDS } from '../../model/labels';
import { byText } from '../../model/names';
import {
  type AccessPolicy,
  type AttributeCondition,
  type Condition,
  type Id,
  type MatchingEntry,
  nameOf,
} from '../../model/state';
import { tagText } from '../../model/tagging';
import { formatTime } from '../../model/time';
import { allInWords, distinct, inWords, listed } from '../../model/values';
import type { Action } from '../../model/vocabulary';
import type { Located } from '../engine';
import { impliedBy, lists } from '../evaluator';
import { inScope } from '../request';
import { anyBindingMatches, holds } from '../selector';
import type { ResourceContext } from '../resource-context';
import { NOBODY } from '../user-set';
import { isInForce, reachOf } from '../policy-result';
import { type ResolvedEntry, TAG_READINGS } from '../subjects';
import { type Place, resolvedIn } from './routes';
import type { Tracer } from './tracer';

/** The allows for this action that fail on exactly one of scope, tag, subject, date and being enabled. */
export function nearMisses(tracer: Tracer, { context, object }: Located, action: Action): NearMiss[] {
  const { state, evaluator } = tracer;
  const write = impliedBy(object.type, action);
  const misses: NearMiss[] = [];
  for (const policy of state.policies.byId.values()) {
    if (policy.type !== 'system_access_control' || policy.effect !== 'ALLOW') continue;
    if (!lists(policy, action) && !(write && lists(policy, write))) continue;
    // Most policies fail on both scope and tag, and then the slower tests are left out.
    const [isInScope, isTagged] = [inScope(policy.scope, object.fullName), anyBindingMatches(policy, context)];
    if (!isInScope && !isTagged) continue;
    const isSubject = reachOf(context.resolve(policy), evaluator.principals) !== NOBODY;
    const tests: [NearMiss['failedOn'], boolean, () => string][] = [
      ['enabled', policy.enabled, () => 'It is disabled.'],
      ['scope', isInScope, () => `It applies only in ${policy.scope}.`],
      ['date', isInForce(policy, evaluator.at), () => dateDetail(policy, evaluator.at)],
      ['tag', isTagged, () => tagDetail(tracer, context, policy)],
      ['subject', isSubject, () => subjectDetail(tracer, { context }, policy)],
    ];
    const [failed, ...others] = tests.filter(([, passed]) => !passed);
    if (failed && others.length === 0) misses.push({ policy: policy.name, failedOn: failed[0], detail: failed[2]() });
  }
  return misses.sort((a, b) => byText(a.policy, b.policy));
}

function dateDetail({ validFrom = -Infinity, validUntil = Infinity }: AccessPolicy, at: number): string {
  return at < validFrom ? `It starts at ${formatTime(validFrom)}.` : `It ended at ${formatTime(validUntil)}.`;
}

/** The conditions that keep an expression from holding. */
function unmet(condition: Condition, context: ResourceContext): Exclude<Condition, { conditions: unknown }>[] {
  if (holds(condition, context, 'allow')) return [];
  return 'conditions' in condition ? condition.conditions.flatMap((inner) => unmet(inner, context)) : [condition];
}

function tagDetail(tracer: Tracer, context: ResourceContext, { bindings }: AccessPolicy): string {
  if (bindings.length === 0) return 'It is bound to no tag.';
  const needs = (tag: Id, value: string | undefined, wanted: boolean): string => {
    const name = nameOf(tracer.state.tags, tag);
    const all = tracer.routes.assignmentsOf(tag);
    const found = wanted || value === undefined ? all[0] : all.find(({ values }) => values.includes(value));
    const actual = found
      ? `${found.from?.name ?? 'every object'} is tagged ${tagText({ tag: name, values: found.values })}`
      : 'this has no such tag';
    return `It ${wanted ? 'needs' : 'rules out'} ${value === undefined ? name : `${name}=${value}`}, but ${actual}.`;
  };
  const sentences = bindings.flatMap(({ tag, selector }) => {
    const value = selector.type === 'TAG_VALUE' ? selector.value : undefined;
    return [
      ...(value !== undefined || tracer.routes.assignmentsOf(tag).length === 0 ? [needs(tag, value, true)] : []),
      ...(selector.type === 'OBJECT_TYPE' && selector.value !== context.type
        ? [`It is for a ${selector.value.toLowerCase()}, and this is a ${context.type.toLowerCase()}.`]
        : []),
      ...(selector.type === 'EXPRESSION' ? unmet(selector.expression, context) : []).map((condition) =>
        needs(condition.tag, 'value' in condition ? condition.value : undefined, !condition.operator.startsWith('NOT')),
      ),
    ];
  });
  return distinct(sentences).join(' ');
}

const anyOf = (items: readonly string[]): string =>
  items.length > 5 ? `one of ${listed(items, 4)}` : allInWords(items, 'or');

function conditionDetail({ state, person, routes }: Tracer, condition: AttributeCondition): string {
  const [user, { name }, own] = [person.user.name, condition, person.valuesOf(condition.name)];
  const has = own.length === 0 ? `${user} has no ${name}` : `${user}'s ${name} is ${inWords(own)}`;
  if ('values' in condition) return `${has}; it needs ${anyOf(condition.values)}.`;
  const [tag, [nearest]] = [nameOf(state.tags, condition.tag), routes.assignmentsOf(condition.tag)];
  if (!nearest?.from) return `${has}; it is compared with the tag ${tag}, which this does not have.`;
  const source = `the tag ${tag} on the ${nearest.from.type.toLowerCase()} ${nearest.from.name}`;
  return nearest.values.length === 0
    ? `${has}; it is compared with ${source}, which has no value.`
    : `${has}; it needs ${anyOf(nearest.values)}, from ${source}.`;
}

/** A sentence for each part of a `matching` entry that the person does not meet. */
function unmetParts(tracer: Tracer, place: Place, { roles, groups, attributes }: MatchingEntry): string[] {
  const { state, person } = tracer;
  const lacks = (part: Partial<ResolvedEntry>): boolean =>
    !person.meets({ roles: [], groups: [], attributes: [], ...part }, 'active');
  return [
    ...(lacks({ roles }) ? [`It needs role ${anyOf(roles.map((id) => nameOf(state.roles, id)))}.`] : []),
    ...(lacks({ groups }) ? [`It needs group ${anyOf(groups.map((id) => nameOf(state.groups, id)))}.`] : []),
    ...attributes
      .filter((condition) => lacks({ attributes: [resolvedIn(place, condition, TAG_READINGS.allow.subjects)] }))
      .map((condition) => conditionDetail(tracer, condition)),
  ];
}

function subjectDetail(tracer: Tracer, place: Place, policy: AccessPolicy): string {
  const { state, routes } = tracer;
  if (routes.into(policy, 'subjects', place)) return 'The user is among its exceptions.';
  const inactive = routes.into(policy, 'subjects', place, 'held')?.role;
  if (inactive !== undefined) return `It needs role ${inactive}, which is held but not active.`;
  const { roles, groups, users, owners, matching = [] } = policy.subjects;
  const names = [
    ...roles.map((id) => `role ${nameOf(state.roles, id)}`),
    ...groups.map((id) => `group ${nameOf(state.groups, id)}`),
    ...users.map((id) => `user ${nameOf(state.users, id)}`),
    ...owners.map(({ of }) => `owners of ${OWNED_WORDS[of]}`),
  ].join(', ');
  const [nearest] = matching.map((entry) => unmetParts(tracer, place, entry)).sort((a, b) => a.length - b.length);
  if (!nearest) return `It is for ${names || 'nobody'}.`;
  return nearest.join(' ') + (names && ` It is also for ${names}.`);
}
