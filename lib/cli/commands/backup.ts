import type { Command } from 'commander';
import { quote } from '../../model/values';
import type { Backup } from '../../store/backup';
import { locationOf, placeOf } from '../../store/location';
import { examples } from '../options';
import { EXIT, respond } from '../output';
import { dataOption } from '../serve';

interface Options {
  readonly data: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

const DAMAGED_HELP = `
If a data folder no longer opens, move its \`database\` aside, and restore the newest
file of its \`backups\` into it.`;

function report(headline: string, backup: Backup, options: Options): Promise<void> {
  const { metalakes, rows, bytes } = backup;
  const text = (): string[] => [
    `${headline}: ${rows.toLocaleString('en')} rows, ${Math.ceil(bytes / 1000).toLocaleString('en')} kB.`,
    ...metalakes.map(({ name, revision }) => `  ${quote(name)} at revision ${revision}`),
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
  await report(`Backed up ${placeOf(location)} to ${file}`, backup, options);
}

async function restore(file: string, options: Options): Promise<void> {
  const location = locationOf(process.env, options.data);
  const backup = await (await load()).restore(location, file);
  await report(`Restored the backup of ${backup.at} into ${placeOf(location)}`, backup, options);
}

export function registerBackup(program: Command): void {
  program
    .command('backup')
    .description('write all that a store holds to one file, secrets included; a server may be running')
    .argument('<file>', 'the file to write')
    .addOption(dataOption())
    .option('--force', 'replace the file if it exists')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('backup store.backup', 'backup store.backup --data ./data --force'))
    .action(backUp);
  program
    .command('restore')
    .description('make a store from a backup, in a new folder or an empty PostgreSQL database')
    .argument('<file>', 'a file that `backup` wrote, from either kind of database')
    .addOption(dataOption())
    .option('--json', 'print JSON')
    .addHelpText('after', DAMAGED_HELP)
    .addHelpText('after', examples('restore store.backup --data ./restored'))
    .action(restore);
}
