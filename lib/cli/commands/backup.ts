import { quote } from '../../model/values';
import type { Backup } from '../../store/backup';
import { locationOf, placeOf } from '../../store/location';
import type { Command } from '../command';
import { EXIT, respond } from '../output';
import { keyLines, keyWarnings } from '../text/keys';

interface Options {
  readonly data: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

const RESTORE_HELP = `
No backup holds the encryption key. Set TAGWARDEN_ENCRYPTION_SECRET as it was, or copy
secret.key from the old data folder, or the passwords of engines must be entered again.

If a data folder no longer opens, move its \`database\` aside, and restore into it.`;

function report(headline: string, backup: Backup, notes: readonly string[], options: Options): Promise<void> {
  const { metalakes, rows, bytes } = backup;
  const text = (): string[] => [
    `${headline}: ${rows.toLocaleString('en')} rows, ${Math.ceil(bytes / 1000).toLocaleString('en')} kB.`,
    ...metalakes.map(({ name, revision }) => `  ${quote(name)} at revision ${revision}`),
    ...notes,
  ];
  return respond({ json: () => [JSON.stringify(backup)], text }, options);
}

/** Imported late, so that commands on files do not load the database. */
function load(): Promise<typeof import('../../store/backup')> {
  // Through `exit`, which clears away what is unfinished.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => process.exit(EXIT.badInput));
  return import('../../store/backup');
}

async function backUp(file: string, options: Options): Promise<void> {
  const location = locationOf(process.env, options.data);
  const backup = await (await load()).backUp(location, file, options);
  const note = 'It does not hold the encryption key: keep secret.key or TAGWARDEN_ENCRYPTION_SECRET apart from it.';
  const warning = 'It holds the keys that this store generated. Make another after the upgraded server has started.';
  await report(`Backed up ${placeOf(location)} to ${file}`, backup, [backup.holdsKeys ? warning : note], options);
}

async function restore(file: string, options: Options): Promise<void> {
  const location = locationOf(process.env, options.data);
  const backup = await (await load()).restore(location, file);
  const notes = [...keyLines(backup.keys, location), ...keyWarnings(backup.keys, location)];
  await report(`Restored the backup of ${backup.at} into ${placeOf(location)}`, backup, notes, options);
}

export function registerBackup(program: Command): void {
  program
    .command('backup')
    .description('write all that a store holds to one file, but for its encryption key; a server may be running')
    .argument('<file>', 'the file to write')
    .withDataOption()
    .option('--force', 'replace the file if it exists')
    .option('--json', 'print JSON')
    .examples('backup store.backup', 'backup store.backup --data ./data --force')
    .action(backUp);
  program
    .command('restore')
    .description('make a store from a backup, in a new folder or an empty PostgreSQL database')
    .argument('<file>', 'a file that `backup` wrote, from either kind of database')
    .withDataOption()
    .option('--json', 'print JSON')
    .addHelpText('after', RESTORE_HELP)
    .examples('restore store.backup --data ./restored')
    .action(restore);
}
