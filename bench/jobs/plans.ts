/** Each edit three times. The state after it is new each time; the one before keeps what it has worked out. */
import { repeat, reportRounds, settle, timeOf } from '../job';
import { firstPageOf } from '../planning';
import { editsOf, loadWorld, movesOf } from '../world';

const state = await loadWorld();
for (const [name, changes] of Object.entries({ ...movesOf(state), ...editsOf(state) })) {
  const times = await repeat(3, () => {
    settle();
    return timeOf(() => firstPageOf(state, changes));
  });
  await reportRounds(name, times);
}
