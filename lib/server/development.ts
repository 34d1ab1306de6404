/** Under `next dev` there is one process. instrumentation.ts calls this in it, to open what `serve` would. */
import { setUpSignIn } from '../auth/setup';
import { shareOperations } from '../operations';
import { Observer } from '../operations/observer';
import { Scheduler } from '../services/rollout';
import { getStore } from '../store';
import { shareDatabase } from '../store/database';
import { locationOf } from '../store/location';
import { openDatabase } from '../store/open';

export async function openForDevelopment(): Promise<void> {
  const { env } = process;
  const database = await openDatabase(locationOf(env, env.TAGWARDEN_DATA || './data'));
  shareDatabase(database);
  shareOperations(new Observer(env, database));
  const password = await setUpSignIn(env);
  if (password) console.log(`Sign in as admin with the password ${password}. It is shown only this once.`);
  void new Scheduler(getStore()).start();
}
