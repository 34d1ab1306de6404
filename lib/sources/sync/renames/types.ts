import type { Task } from '../../../engine';
import { describeObject, fingerprint } from '../../../model/describe';
import type { State } from '../../../model/state';
import { quote } from '../../../model/values';
import type { Tree } from '../tree';
import { grantsAnew } from './grants';
import type { Restructuring } from './restructuring';
import { predecessorOf } from './succession';

/**
 * Only a view has `reads`, so a table that a source knows as a view over something is made anew as one. A view is never
 * made a table: two sources that disagree would turn it back and forth, and nothing leaks through a view that is a table.
 */
export function* retypeViews(state: State, { nodes }: Tree, step: Restructuring): Task<void> {
  for (const { fullName, existing, views } of nodes.values()) {
    if (existing?.type !== 'TABLE' || !views?.some(({ reads }) => reads.length > 0)) continue;
    const def = describeObject(state, existing);
    step.changes.push(
      // In a draft, this refuses the import once someone else has edited the table.
      { op: 'object.update', name: fullName, value: {}, seen: fingerprint(def) },
      { op: 'object.delete', name: fullName },
      { op: 'object.create', value: { ...def, type: 'VIEW' } },
      ...grantsAnew(state, fullName, { type: 'VIEW', fullName }, (privilege) =>
        privilege === 'SELECT_TABLE' ? 'SELECT_VIEW' : privilege,
      ),
    );
    step.successions.push({ successor: fullName, of: predecessorOf(state, existing), isSure: true });
    const reason = `${quote(fullName)} was a TABLE and becomes a VIEW, as the source has it. It keeps its tags, owners and grants, and reading it takes SELECT_VIEW.`;
    step.notes.push({ kind: 'warning', place: fullName, reason });
    yield;
  }
}
