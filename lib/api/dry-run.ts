import { runInSlices } from '../changes/slices';
import { review } from '../engine';
import { exportedParts } from '../model/export';
import type { State } from '../model/state';
import { isEqual } from '../model/values';
import { reviewJson, type ReviewJson } from '../reports';
import type { Preview } from '../store';

/** The definitions that differ. A plan alone would not show a new comment, or a policy that matches nothing yet. */
export type Edits = Readonly<Record<'added' | 'changed' | 'removed', string[]>>;

function editsOf(before: State, after: State): Edits {
  const edits: Edits = { added: [], changed: [], removed: [] };
  if (before === after) return edits;
  const [old, now] = [exportedParts(before), exportedParts(after)];
  for (const [part, def] of now) {
    if (!old.has(part)) edits.added.push(part);
    else if (!isEqual(old.get(part), def)) edits.changed.push(part);
  }
  for (const part of old.keys()) if (!now.has(part)) edits.removed.push(part);
  return edits;
}

/** What `plan --json` prints, with the edits and the revision that they start from. */
export interface DryRun extends ReviewJson {
  readonly revision: number;
  readonly edits: Edits;
}

export async function dryRunOf({ before, after, revision }: Preview, signal: AbortSignal): Promise<DryRun> {
  const at = Date.now();
  const reviewed = await runInSlices(review({ state: before, at }, { state: after, at }), signal);
  return { revision, edits: editsOf(before, after), ...reviewJson(reviewed) };
}
