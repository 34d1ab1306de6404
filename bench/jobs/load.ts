/** From a bundle file to the first decision in a new process, and the heap that the state then holds. */
import { loadFile } from '@/lib/cli/files';
import { check } from '@/lib/engine';
import type { State } from '@/lib/model/state';
import { fileOf, report, settle, timeOf } from '../job';
import { FIRST_REQUEST } from '../world';

const empty = settle();
const kept: State[] = [];
const time = await timeOf(async () => {
  const state = await loadFile(fileOf('world.json'));
  check(state, FIRST_REQUEST);
  kept.push(state);
});
await report('time', time);
await report('heap', settle() - empty);
// Only now may the state be collected.
kept.pop();
