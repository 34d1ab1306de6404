import type { Task } from '../../../engine';
import { holdDrops } from './drops';
import { holdLabels } from './labels';
import { holdMemberships } from './people';
import { holdReads } from './reads';
import type { TrialImport } from './trial';

/** Adds to `holds` each removal from `before` to `after` that lifts a restriction. */
export function* findHolds(trial: TrialImport): Task<void> {
  yield* holdLabels(trial);
  yield* holdMemberships(trial);
  yield* holdReads(trial);
  yield* holdDrops(trial);
}
