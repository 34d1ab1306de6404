import { type Finding, inScope } from '../../engine';
import { describeScope, describeSelector } from '../../model/describe';
import {
  type Binding,
  type Condition,
  type FilterPolicy,
  nameOf,
  type State,
  type SystemPolicy,
} from '../../model/state';
import { freeName } from '../../model/names';
import { formatTime } from '../../model/time';
import { isEqual } from '../../model/values';
import { amend, few, type Fix } from './fix';

export function supersede(state: State, winner: SystemPolicy, loser: SystemPolicy): Fix {
  const isAccess = winner.type === 'system_access_control';
  const outcome = !isAccess
    ? `only ${winner.name} counts`
    : winner.effect === 'ALLOW'
      ? 'access is given'
      : 'access stays refused, on purpose';
  return {
    kind: 'supersede',
    title: `Let ${winner.name} supersede ${loser.name}`,
    detail: `Wherever both apply, now or later, ${outcome}.`,
    changes: [amend(state, winner, ({ supersedes = [] }) => ({ supersedes: [...supersedes, loser.name] }))],
  };
}

/** A binding as a condition. An object's type cannot be written as one. */
function conditionOf({ tag, selector }: Binding): Condition[] {
  if (selector.type === 'TAG_VALUE') return [{ operator: 'CONTAINS', tag, value: selector.value }];
  const exists: Condition = { operator: 'EXISTS', tag };
  if (selector.type === 'EXPRESSION') return [{ operator: 'ALL_OF', conditions: [exists, selector.expression] }];
  return selector.type === 'ALL_VALUES' ? [exists] : [];
}

/** Bindings that match only where both policies do. */
function bothBindings(one: FilterPolicy, other: FilterPolicy): Binding[] {
  return one.bindings.flatMap((binding): Binding[] => {
    const onSameTag = other.bindings.find(({ tag }) => tag === binding.tag);
    if (isEqual(onSameTag?.selector, binding.selector) || onSameTag?.selector.type === 'ALL_VALUES') return [binding];
    if (onSameTag && binding.selector.type === 'ALL_VALUES' && other.bindings.length === 1) return [onSameTag];
    const [own, others] = [conditionOf(binding), other.bindings.flatMap(conditionOf)];
    if (own.length === 0 || others.length === 0) return [];
    const expression: Condition = {
      operator: 'ALL_OF',
      conditions: [...own, { operator: 'ANY_OF', conditions: others }],
    };
    return [{ tag: binding.tag, selector: { type: 'EXPRESSION', expression } }];
  });
}

/** Subjects cannot say "in both", so the people are listed by name: nobody comes under the wider filter unseen. */
export function join(state: State, { users }: Finding, one: FilterPolicy, other: FilterPolicy): Fix {
  const name = freeName(`${one.name}_or_${other.name}`, (taken) => state.policies.byName.has(taken));
  const filter = `(${one.filter}) OR (${other.filter})`;
  const scope = one.scope !== undefined && inScope(other.scope, one.scope) ? one.scope : other.scope;
  const from = Math.max(one.validFrom ?? -Infinity, other.validFrom ?? -Infinity);
  const until = Math.min(one.validUntil ?? Infinity, other.validUntil ?? Infinity);
  const content = {
    filter,
    subjects: { users: users.names() },
    supersedes: [one.name, other.name],
    ...(scope !== undefined && { scope: describeScope(scope) }),
    ...(Number.isFinite(from) && { validFrom: formatTime(from) }),
    ...(Number.isFinite(until) && { validUntil: formatTime(until) }),
  };
  const bindings = bothBindings(one, other).map(({ tag, selector }) => ({
    tag: nameOf(state.tags, tag),
    selector: describeSelector(state, selector),
  }));
  const comment = `For those who come under both ${one.name} and ${other.name}`;
  return {
    kind: 'join',
    title: `Join both filters with OR for ${few(users.names(), 'people')}`,
    detail: `A new policy, ${name}, gives them ${filter}. It lists them by name, so revisit it when their roles change.`,
    changes: [{ op: 'policy.create', value: { name, comment, policyType: 'system_row_filter', content, bindings } }],
  };
}
