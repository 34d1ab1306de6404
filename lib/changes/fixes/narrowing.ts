import { coverageOf, type Finding, inScope, readingOf, type Task } from '../../engine';
import type { Change } from '../../model/change';
import { describeScope } from '../../model/describe';
import { byText, lineageOf } from '../../model/names';
import { type Assignment, nameOf, type State, type SystemPolicy } from '../../model/state';
import { findObject, fullNameOf } from '../../model/tree';
import { amend, few, type Fix } from './fix';

/** Narrows a policy to the scope that keeps most of what it matches and holds no affected object. */
export function* narrow(state: State, { objects }: Finding, policy: SystemPolicy): Task<Fix[]> {
  const hit = new Set(objects.flatMap(lineageOf));
  const matched = yield* coverageOf(state, policy.name);
  const kept = new Map<string, number>();
  for (const name of matched) {
    const widest = lineageOf(name).find((scope) => !hit.has(scope) && inScope(policy.scope, scope));
    if (widest !== undefined) kept.set(widest, (kept.get(widest) ?? 0) + 1);
  }
  const [best] = [...kept].sort((a, b) => b[1] - a[1] || byText(a[0], b[0]));
  if (!best) return [];
  const [scope, count] = best;
  return [
    {
      kind: 'scope',
      loosens: readingOf(policy) !== 'allow',
      title: `Narrow the scope of ${policy.name} to ${scope}`,
      detail: `It keeps ${count} of the ${matched.length} objects that it applies to today, and leaves out the affected ones.`,
      changes: [amend(state, policy, () => ({ scope: describeScope(scope) }))],
    },
  ];
}

/** The assignments on an object's chain, each with the name of the object that carries it. */
function assignmentsOver(state: State, fullName: string): { object: string; assignment: Assignment }[] {
  const found = findObject(state, fullName);
  const carriers = found?.path.map(({ fullName, tags }) => ({ object: fullName, tags })) ?? [];
  if (found?.column) carriers.push({ object: fullNameOf(found), tags: found.column.tags });
  return carriers.flatMap(({ object, tags }) => tags.map((assignment) => ({ object, assignment })));
}

/** Removes the tag, or the one value, through which a policy matches the affected objects. */
export function untag(state: State, { objects }: Finding, policy: SystemPolicy): Fix[] {
  const changes = new Map<string, Change>();
  const labels = new Set<string>();
  const carriers = new Set<string>();
  for (const { object, assignment } of objects.flatMap((name) => assignmentsOver(state, name))) {
    const selector = policy.bindings.find(({ tag }) => tag === assignment.tag)?.selector;
    const value = selector?.type === 'TAG_VALUE' ? selector.value : undefined;
    if (!selector || (value !== undefined && !assignment.values.includes(value))) continue;
    const tag = nameOf(state.tags, assignment.tag);
    const values = value === undefined ? [] : assignment.values.filter((other) => other !== value);
    changes.set(
      `${assignment.tag} ${object}`,
      values.length > 0 ? { op: 'tag.assign', object, tag, values, given: [] } : { op: 'tag.unassign', object, tag },
    );
    labels.add(value === undefined ? tag : `${tag}=${value}`);
    carriers.add(object);
  }
  if (changes.size === 0) return [];
  const title = `Remove ${[...labels].join(' and ')} from ${few([...carriers], 'objects')}`;
  const loosens = readingOf(policy) !== 'allow';
  const detail = `${policy.name} no longer ${loosens ? 'protects the data' : 'gives access'} there, and no other policy on that tag applies either.`;
  return [{ kind: 'untag', loosens, title, detail, changes: [...changes.values()] }];
}
