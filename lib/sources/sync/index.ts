import { apply } from '../../changes/apply';
import { finish, type Task } from '../../engine';
import type { Change } from '../../model/change';
import { parseOrRefuse } from '../../model/definitions';
import { name as validName } from '../../model/definitions/fields';
import type { State } from '../../model/state';
import { distinct } from '../../model/values';
import type { Inventory } from '../inventory';
import { findHolds } from './kept';
import { Holds } from './kept/holds';
import { readSources } from './pass';
import { restructure } from './renames';
import { guessedSuccessions } from './renames/guesses';
import { Restructuring } from './renames/restructuring';
import { takeOver } from './renames/take-over';
import { canRestrict } from './restrictions';
import type { SyncOptions, SyncResult } from './result';

/**
 * As `sync`, with pauses, for a server. It follows renames, compares by name, compares again for as long as that turns
 * up more that must be kept, and then has what is new take over the restrictions of what it replaces.
 */
export function* syncing(start: State, inventories: readonly Inventory[], options: SyncOptions = {}): Task<SyncResult> {
  const { dropMissing = false, liftRestrictions = false, dropped, at = Date.now() } = options;
  // A source that lists what exists spells the names, and a sheet is matched to it. One that makes nobody comes last.
  const parts = inventories
    .toSorted(
      (a, b) => Number(a.makesNobody) - Number(b.makesNobody) || Number(b.listsObjects) - Number(a.listsObjects),
    )
    .map((inventory) => ({ inventory, source: parseOrRefuse(validName, options.source ?? inventory.source).trim() }));
  const holds = new Holds();
  const isSure = inventories.every(({ listsObjects }) => listsObjects);
  const settings = { at, holds, dropMissing, liftRestrictions, isSure };

  const structure = new Restructuring();
  const pass = yield* restructure(start, structure, (state) => readSources(state, parts, settings));
  const before = pass.run.state;
  const isRestricted = canRestrict(before, at);
  let made = yield* pass.compare();
  let after: State | undefined;
  while (!liftRestrictions && made.report.removesAny && isRestricted) {
    const known = holds.size;
    after = apply(before, made.changes);
    const isDroppingSafe = isSure && dropped !== undefined;
    yield* findHolds({ before, after, at, holds, isDroppingSafe, exactViews: pass.tree.exactViews() });
    if (holds.size === known) break;
    [made, after] = [yield* pass.compare(), undefined];
  }

  const { report } = made;
  const run = { ...pass.run, report };
  const successions = isRestricted
    ? [...structure.successions, ...(yield* guessedSuccessions(run, pass.tree, dropped))]
    : [];
  const taken: Change[] =
    successions.length > 0 ? yield* takeOver(run, pass.tree, after ?? apply(before, made.changes), successions) : [];
  return {
    sources: distinct(parts.map(({ source }) => source)),
    changes: [...structure.changes, ...made.changes, ...taken],
    notes: [...structure.notes, ...report.notes, ...holds.notes()],
    gone: report.gone,
    counts: report.counts,
  };
}

/** The changes that make `state` say what these sources say, and no longer what they said before. */
export const sync = (state: State, inventories: readonly Inventory[], options?: SyncOptions): SyncResult =>
  finish(syncing(state, inventories, options));
