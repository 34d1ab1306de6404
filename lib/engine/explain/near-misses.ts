import { byText } from '../../model/names';
import { type AccessPolicy, nameOf, type State } from '../../model/state';
import { formatTime } from '../../model/time';
import type { Action } from '../../model/vocabulary';
import type { Located } from '../engine';
import { impliedBy, type Judge, lists } from '../judge';
import { inScope } from '../request';
import { anyBindingMatches, tagsOfBinding } from '../selector';
import { NOBODY } from '../user-set';
import { isInForce, reachOf } from '../votes';
import type { NearMiss } from './explanation';
import type { Tracer } from './tracer';

/** The allows for this action that fail on exactly one of scope, tag, subject, date and being enabled. */
export function nearMisses(state: State, judge: Judge, tracer: Tracer, located: Located, action: Action): NearMiss[] {
  const { site, object } = located;
  const write = impliedBy(object.type, action);
  const misses: NearMiss[] = [];
  for (const policy of state.policies.byId.values()) {
    if (policy.type !== 'system_access_control' || policy.effect !== 'ALLOW') continue;
    if (!lists(policy, action) && !(write && lists(policy, write))) continue;
    const tests: [NearMiss['failedOn'], boolean, () => string][] = [
      ['enabled', policy.enabled, () => 'It is disabled.'],
      ['scope', inScope(policy.scope, object.fullName), () => `Its scope is ${policy.scope}.`],
      ['date', isInForce(policy, judge.at), () => dateDetail(policy, judge.at)],
      ['tag', anyBindingMatches(policy, site), () => tagDetail(state, tracer, policy)],
      ['subject', reachOf(site.resolve(policy), judge.crowd) !== NOBODY, () => subjectDetail(state, tracer, policy)],
    ];
    const [failed, ...others] = tests.filter(([, passed]) => !passed);
    if (failed && others.length === 0) misses.push({ policy: policy.name, failedOn: failed[0], detail: failed[2]() });
  }
  return misses.sort((a, b) => byText(a.policy, b.policy));
}

function dateDetail({ validFrom = -Infinity, validUntil = Infinity }: AccessPolicy, at: number): string {
  return at < validFrom ? `It starts at ${formatTime(validFrom)}.` : `It ended at ${formatTime(validUntil)}.`;
}

function tagDetail(state: State, tracer: Tracer, { bindings }: AccessPolicy): string {
  if (bindings.length === 0) return 'It is bound to no tag.';
  const sentences = bindings.map((binding) => {
    const { selector } = binding;
    const found = tagsOfBinding(binding).map((tag) => {
      const [nearest] = tracer.assignmentsOf(tag);
      const name = nameOf(state.tags, tag);
      if (!nearest) return `is not tagged ${name}`;
      const values = nearest.values.length > 0 ? `=${nearest.values.join(', ')}` : '';
      return `is tagged ${name}${values}${nearest.from ? ` (on ${nearest.from.name})` : ''}`;
    });
    const name = nameOf(state.tags, binding.tag);
    const wanted = {
      ALL_VALUES: `the tag ${name}`,
      TAG_VALUE: `${name}=${'value' in selector ? selector.value : ''}`,
      OBJECT_TYPE: `a ${'value' in selector ? selector.value : ''} tagged ${name}`,
      EXPRESSION: `its conditions on ${name} to hold`,
    }[selector.type];
    return `It needs ${wanted}; the object ${found.join(' and ')}.`;
  });
  return sentences.join(' ');
}

function subjectDetail(state: State, tracer: Tracer, { subjects }: AccessPolicy): string {
  if (tracer.route(subjects, 'active')) return 'The user is among its exceptions.';
  const inactive = tracer.route(subjects, 'held')?.role;
  if (inactive !== undefined) return `It needs role ${inactive}, which is held but not active.`;
  const names = [
    ...subjects.roles.map((id) => `role ${nameOf(state.roles, id)}`),
    ...subjects.groups.map((id) => `group ${nameOf(state.groups, id)}`),
    ...subjects.users.map((id) => `user ${nameOf(state.users, id)}`),
    ...subjects.owners.map(
      ({ of }) => `owners of the ${of === 'SELF' ? 'object' : of.toLowerCase().replace('_', ' ')}`,
    ),
  ];
  return `It is for ${names.join(', ') || 'nobody'}.`;
}
