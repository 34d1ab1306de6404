/** A schema cannot be renamed in one change. So it is made anew with all that it had, and its leaves move there. */
import { renameChanges, type RenamePair } from '../../../changes/renaming';
import type { Task } from '../../../engine';
import type { Change } from '../../../model/change';
import { describeObject, describePolicy, describeScope } from '../../../model/describe';
import { isWithin } from '../../../model/names';
import type { DataObject, State } from '../../../model/state';
import { isLeafType } from '../../../model/vocabulary';
import type { Tree } from '../tree';
import { grantsAnew } from './grants';
import { movedIn } from './ids';
import type { Restructuring } from './restructuring';

/** The scopes that name the schema or something in it, and the tests of the schema itself. To come before the renames, which would move some of them. */
function* rescopings(state: State, schema: DataObject, moved: (name: string) => string): Generator<Change> {
  const isMoved = (scope?: string): scope is string => scope !== undefined && isWithin(scope, schema.fullName);
  for (const policy of state.policies.byId.values()) {
    if (policy.type === 'custom' || !isMoved(policy.scope)) continue;
    const content = { ...(describePolicy(state, policy).content as object), scope: describeScope(moved(policy.scope)) };
    yield { op: 'policy.update', name: policy.name, value: { content } };
  }
  for (const { name, scope } of state.guardrails)
    if (isMoved(scope)) yield { op: 'guardrail.update', name, value: { scope: describeScope(moved(scope)) } };
  for (const { name, object } of state.tests)
    if (object === schema.fullName) yield { op: 'test.update', name, value: { object: moved(object) } };
}

/** Does nothing to a schema that has inner ones. */
export function renameSchema(state: State, schema: DataObject, fullName: string, step: Restructuring): void {
  const leaves = [...schema.children.values()];
  if (!leaves.every(({ type }) => isLeafType(type))) return;
  const moved = (name: string): string => fullName + name.slice(schema.fullName.length);
  const pairs = leaves.map((leaf): RenamePair => [leaf.fullName, moved(leaf.fullName)]);
  const changes: Change[] = [
    { op: 'object.create', value: { ...describeObject(state, schema), fullName } },
    ...grantsAnew(state, schema.fullName, { type: 'SCHEMA', fullName }),
    ...rescopings(state, schema, moved),
    ...renameChanges(state, pairs),
    { op: 'object.delete', name: schema.fullName },
  ];
  for (const change of changes) step.changes.push(change);
  step.noteRename(fullName, schema.fullName, 'tags, owners, grants, scopes and all that is in it');
}

export function* followSchemas(state: State, tree: Tree, step: Restructuring): Task<void> {
  for (const [schema, { fullName, existing }] of yield* movedIn(state, tree, ({ type }) => type === 'SCHEMA'))
    // Where either name is in use, each schema keeps its name and its rules, and the leaves are followed one by one.
    if (!existing && !tree.nodes.has(schema.fullName)) renameSchema(state, schema, fullName, step);
}
