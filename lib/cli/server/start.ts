import { inspect } from 'node:util';
import { setUpSignIn } from '../../auth/setup';
import { formatFault, isRefusal } from '../../model/faults';
import { shareOperations } from '../../operations';
import { captureConsole } from '../../operations/log';
import { Observer } from '../../operations/observer';
import { secretsHider } from '../../operations/secrets';
import { frontListener } from '../../server/front';
import { listen } from '../../server/listen';
import { limitHeapGrowth } from '../../server/memory';
import { Supervisor } from '../../server/worker/supervisor';
import { ADMINISTRATOR_NAME } from '../../store';
import { AutomaticBackups } from '../../store/backup/automatic';
import { shareDatabase } from '../../store/database';
import type { KeyStatus } from '../../store/keys';
import { type Location, locationOf } from '../../store/location';
import { openDatabase } from '../../store/open';
import { Remote } from '../../store/remote';
import { SharedEmbedded } from '../../store/shared-embedded';
import { EXIT, printable, warn } from '../output';
import { keyLines, keyWarnings } from '../text/keys';

export interface ServeOptions {
  readonly port: number;
  readonly host: string;
  readonly data: string;
  readonly bundle?: string;
}

/** The front process only looks up tokens and revisions, and loads them. */
const FRONT_CONNECTIONS = 4;

function storageLines(location: Location, keys: KeyStatus, backups?: AutomaticBackups): string[] {
  return [
    `Data is kept in ${'url' in location ? 'the PostgreSQL server that DATABASE_URL names' : location.folder}.`,
    ...(backups?.minutes ? [`While it changes, a backup goes to ${backups.folder} every ${backups.minutes} min.`] : []),
    ...keyLines(keys, location),
    ...keyWarnings(keys, location),
  ].map(printable);
}

function announce(url: string, storage: readonly string[], password: string | undefined): void {
  const rule = '='.repeat(72);
  const lines = [...storage, '', rule, `  Tagwarden is ready at ${url}`];
  if (password) {
    lines.push('', `  Sign in as: ${ADMINISTRATOR_NAME}`, `  Password:   ${password}`, '');
    lines.push('  Save this password now. It is shown only this once.');
  }
  console.log([...lines, rule].join('\n'));
}

/** Runs until a signal ends it. Exit status 2 if it cannot start, as for any bad input. */
export async function serve({ port, host, data, bundle }: ServeOptions): Promise<void> {
  limitHeapGrowth();
  const closers: (() => Promise<void>)[] = [];
  let stopping: Promise<never> | undefined;
  const stop = (status: number): Promise<never> =>
    (stopping ??= (async () => {
      for (const close of closers.toReversed()) await close().catch(console.error);
      // Exiting drops what a pipe has not taken yet, such as the end of a long list of faults.
      await new Promise((resolve) => process.stderr.write('', resolve));
      process.exit(status);
    })());
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stop(EXIT.yes));

  try {
    // What can fail comes before what takes long.
    const listener = await listen(host, port);
    const env = { ...process.env };
    const worker = new Supervisor();
    closers.push(() => worker.stop());
    const location = locationOf(env, data);
    const embedded = 'folder' in location ? new SharedEmbedded() : undefined;
    const database = await openDatabase(location, env, () =>
      'url' in location ? new Remote(location.url, FRONT_CONNECTIONS) : embedded!.connect(location.folder),
    );
    closers.unshift(() => database.close());
    shareDatabase(database);
    const backups = 'folder' in location ? new AutomaticBackups(database, location.folder, env) : undefined;
    closers.push(async () => backups?.stop());
    const observer = new Observer(env, database);
    shareOperations(observer);
    const handle = frontListener(worker, observer, env);

    const loaded = await worker.start({ location, database, embedded, observer }, bundle);
    if (loaded) console.log(loaded);
    // Last, so that a start that fails does not use up the one showing of the password.
    const password = await setUpSignIn(env);
    captureConsole(observer.log);
    listener.answerWith(handle);
    closers.push(listener.close, async () => worker.endStreams());
    backups?.start();
    announce(listener.url, storageLines(location, database.keys.status, backups), password);
  } catch (error) {
    if (isRefusal(error)) error.faults.map(formatFault).forEach(warn);
    else console.error(secretsHider(process.env)(inspect(error)));
    await stop(EXIT.badInput);
  }
}
