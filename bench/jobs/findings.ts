/** The errors and warnings on a cold engine, then the redundant rules. */
import { finish, problems, redundancies } from '@/lib/engine';
import { report, timeOf } from '../job';
import { at, loadWorld } from '../world';

const state = await loadWorld();
await report('problems', await timeOf(() => finish(problems(state, at))));
await report('redundant', await timeOf(() => finish(redundancies(state, at))));
