import { type Combination, combinationsIn, type Finding, inScope, type Task, type Rewrite } from '../../engine';
import type { Change } from '../../model/change';
import type { PolicyDef } from '../../model/definitions';
import { describeScope, describeSelector } from '../../model/describe';
import { LIMITS } from '../../model/limits';
import { freeName } from '../../model/names';
import { type Binding, type Condition, nameOf, type State, type SystemPolicy } from '../../model/state';
import { formatTime } from '../../model/time';
import { distinct, inWords, isEqual } from '../../model/values';
import { few, type Fix } from './fix';

/** A binding as a condition. An object's type cannot be written as one. */
function conditionOf({ tag, selector }: Binding): Condition[] {
  if (selector.type === 'TAG_VALUE') return [{ operator: 'CONTAINS', tag, value: selector.value }];
  const exists: Condition = { operator: 'EXISTS', tag };
  if (selector.type === 'EXPRESSION') return [{ operator: 'ALL_OF', conditions: [exists, selector.expression] }];
  return selector.type === 'ALL_VALUES' ? [exists] : [];
}

/** Whether a policy matches wherever this binding does. It may give a false negative. */
const follows = ({ bindings }: SystemPolicy, { tag, selector }: Binding): boolean =>
  bindings.some((own) => own.tag === tag && (own.selector.type === 'ALL_VALUES' || isEqual(own.selector, selector)));

/** Bindings that match only where all the policies do. */
function commonBindings(policies: readonly SystemPolicy[]): Binding[] {
  // Starting from a policy with a selector often avoids an expression.
  const first = policies.find(({ bindings: [only, more] }) => !more && only?.selector.type !== 'ALL_VALUES');
  return ((first ?? policies[0])?.bindings ?? []).flatMap((binding): Binding[] => {
    const others = policies
      .filter((policy) => !follows(policy, binding))
      .map(({ bindings }) => bindings.flatMap(conditionOf));
    if (others.length === 0) return [binding];
    const own = conditionOf(binding);
    if ([own, ...others].some(({ length }) => length === 0)) return [];
    const expression: Condition = {
      operator: 'ALL_OF',
      conditions: [...own, ...others.map((conditions): Condition => ({ operator: 'ANY_OF', conditions }))],
    };
    return [{ tag: binding.tag, selector: { type: 'EXPRESSION', expression } }];
  });
}

const joinedFilter = ({ policies }: Combination): string =>
  distinct(policies.flatMap((policy) => ('filter' in policy ? `(${policy.filter})` : []))).join(' OR ');

/** Subjects cannot say "in all of these", so the people are listed by name: nobody comes under the wider filter unseen. */
function replacement(state: State, name: string, combination: Combination, smaller: readonly string[]): Change {
  const { policies, users } = combination;
  const names = policies.map((policy) => policy.name);
  const scope = policies.reduce<string | undefined>(
    (inner, policy) => (inner !== undefined && inScope(policy.scope, inner) ? inner : policy.scope),
    undefined,
  );
  const from = policies.reduce((latest, { validFrom = -Infinity }) => Math.max(latest, validFrom), -Infinity);
  const until = policies.reduce((earliest, { validUntil = Infinity }) => Math.min(earliest, validUntil), Infinity);
  const content = {
    subjects: { users: users.names() },
    supersedes: [...names, ...smaller],
    ...(scope !== undefined && { scope: describeScope(scope) }),
    ...(Number.isFinite(from) && { validFrom: formatTime(from) }),
    ...(Number.isFinite(until) && { validUntil: formatTime(until) }),
  };
  const bindings = commonBindings(policies).map(({ tag, selector }) => ({
    tag: nameOf(state.tags, tag),
    selector: describeSelector(state, selector),
  }));
  const comment = `For those who come under ${names.length === 2 ? 'both' : 'all of'} ${inWords(names)}`;
  const creation = (value: PolicyDef): Change => ({ op: 'policy.create', value: { ...value, comment, bindings } });
  switch ((policies[0] as Rewrite).type) {
    case 'system_row_filter':
      return creation({
        name,
        policyType: 'system_row_filter',
        content: { filter: joinedFilter(combination), ...content },
      });
    case 'system_column_mask':
      return creation({ name, policyType: 'system_column_mask', content: { mask: 'NULLIFY', ...content } });
  }
}

/**
 * A new policy for each combination that somebody is under, so that nobody gets the rows of a filter that is not theirs.
 * It supersedes the combination, with the `OR` of its filters or with `NULL` for its masks.
 */
export function* join(state: State, finding: Finding, at: number): Task<Fix[]> {
  const combinations = yield* combinationsIn(state, finding, at, LIMITS.joinedCombinations);
  const made = new Map<string, Combination>();
  const changes = combinations.map((combination) => {
    const [first, ...rest] = combination.policies.map(({ name }) => name);
    const wanted = `${first}_or_${rest.length > 2 ? `${rest.length}_more` : rest.join('_or_')}`;
    const name = freeName(wanted, (taken) => state.policies.byName.has(taken) || made.has(taken));
    // Someone can be under part of the combination on other objects, and that part's policy then matches here too.
    const own = new Set(combination.policies);
    const smaller = [...made]
      .filter(([, { policies, users }]) => users.set & combination.users.set && policies.every((p) => own.has(p)))
      .map(([other]) => other);
    made.set(name, combination);
    return replacement(state, name, combination, smaller);
  });

  const [first, second] = made;
  if (!first) return [];
  const [name, combination] = first;
  const { length } = finding.policies;
  const people = few(finding.users.names(), 'people');
  const isMask = finding.kind === 'AMBIGUOUS_MASK';
  const isShort = !second && combination.policies.length <= 3;
  const given = isMask ? 'NULL' : isShort ? joinedFilter(combination) : 'the rows of each of their own filters';
  const lists = second
    ? `${made.size} new policies, one for each combination, give them ${given}. They list`
    : `A new policy, ${name}, gives them ${given}. It lists`;
  const title = isMask
    ? `Replace the ${length} masks with NULL for ${people}`
    : `Join ${length === 2 ? 'both' : `the ${length}`} filters with OR for ${people}`;
  return [{ kind: 'join', title, detail: `${lists} them by name, so revisit that when their roles change.`, changes }];
}
