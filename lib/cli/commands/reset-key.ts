import { quote } from '../../model/values';
import { locationOf, placeOf } from '../../store/location';
import type { Command } from '../command';
import { EXIT, say, warn } from '../output';
import { confirm } from '../remote/confirm';
import { lockedLine } from '../text/keys';

interface Options {
  readonly data: string;
  readonly yes?: boolean;
}

const HELP = `
Run it with the server's own settings and data folder. Each metalake whose key for the
HASH mask cannot be decrypted gets a new one, so its hashes change at the next rollout.`;

async function reset(options: Options): Promise<void> {
  // Imported late, so that commands on files do not load the database.
  const { openStored, resetKey } = await import('../../store/keys/reset');
  const location = locationOf(process.env, options.data);
  const database = await openStored(location);
  try {
    const { locked, isForeign } = database.keys.status;
    const hashKeys = locked.filter(({ kind }) => kind === 'hashKey');
    const passwords = locked.filter(({ kind }) => kind !== 'hashKey');
    let lines = ['There is no key to reset.'];
    if (isForeign || hashKeys.length > 0) {
      if (hashKeys.length > 0)
        ['These will be replaced, and every hash with them:', ...hashKeys.map(lockedLine)].forEach(warn);
      if (!options.yes && !(await confirm(`Give up the earlier key of ${placeOf(location)} for good?`))) {
        process.exitCode = EXIT.no;
        return warn('Nothing was changed.');
      }
      const renewed = (await resetKey(database)).map((name) => `Roll out the targets of ${quote(name)} again.`);
      lines = ["The key here is now the store's key.", ...renewed];
    }
    if (passwords.length > 0) lines.push('Enter these again:', ...passwords.map(lockedLine));
    await say(lines);
  } finally {
    await database.close();
  }
}

export function registerResetKey(program: Command): void {
  program
    .command('reset-key')
    .description('give up an encryption key that is lost, and go on with the current one')
    .withDataOption()
    .option('--yes', 'do not ask first')
    .addHelpText('after', HELP)
    .examples('reset-key --data ./data')
    .action(reset);
}
