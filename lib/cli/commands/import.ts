import { basename } from 'node:path';
import type { DryRun } from '../../services/plans/dry-run';
import type { Imported } from '../../services/imports/apply';
import { Refusal } from '../../model/faults';
import { quote } from '../../model/values';
import type { SyncOptions } from '../../sources';
import type { Command } from '../command';
import { readMapping, readSourceFiles } from '../files';
import { Client } from '../remote/client';
import { planThenWrite, type WriteOptions } from '../remote/writing';
import { reportLines } from '../text/import';

interface Options extends WriteOptions, Omit<SyncOptions, 'dropped'> {
  readonly connection?: string;
  readonly catalog?: string;
  readonly mapping?: string;
}

type Plan = DryRun & { readonly import: Imported };

/** The files are read once, so that what is applied is what was planned even if they are edited meanwhile. */
async function bodyOf(files: readonly string[], { connection, mapping }: Options): Promise<string | FormData> {
  // Not quoted, as a URL may hold a password.
  if ([...files, connection].some((given) => given?.includes('://'))) {
    const how = 'Set it up with "tagwarden connection set NAME URL", and import with --connection NAME.';
    throw new Refusal('invalid', `A URL cannot be imported as it is. ${how}`);
  }
  if (files.length > 0 === (connection !== undefined))
    throw new Refusal('invalid', 'Give either files or --connection.');
  const mapped = mapping === undefined ? undefined : await readMapping(mapping);
  if (connection !== undefined) return JSON.stringify({ connection, mapping: mapped });
  const form = new FormData();
  // Without their folders, as from a browser, so that a mapping from the console fits.
  for (const { name, bytes } of await readSourceFiles(files))
    form.append('file', new Blob([bytes as BlobPart]), basename(name));
  if (mapped) form.append('mapping', JSON.stringify(mapped));
  return form;
}

async function importInto(files: readonly string[], options: Options): Promise<void> {
  const { source, catalog, dropMissing, liftRestrictions } = options;
  const client = new Client(options.metalake);
  const body = await bodyOf(files, options);
  return planThenWrite<Plan>(client, options, {
    send: (expected, query) =>
      client.call('POST', '/imports', expected, { source, catalog, dropMissing, liftRestrictions, ...query }, body),
    hasChanges: (plan) => plan.import.hasChanges,
    unchanged: ({ revision, import: { notes } }, metalake) => {
      const but = notes.some(({ kind }) => kind === 'kept') ? ', but for what is kept' : '';
      return `Nothing to import: at revision ${revision}, ${quote(metalake)} is in step with this${but}.`;
    },
    preface: (plan) => [...reportLines(plan.import, { dropMissing }), ''],
    pin: (plan) => ({ digest: plan.import.digest }),
    whereOmitted: "The console's Import screen lists them.",
    ifLost: 'The answer was lost, so the import may have been applied. Importing again is safe.',
  });
}

export function registerImport(program: Command): void {
  program
    .command('import')
    .summary('bring sheets, dbt, DataHub or a database into a server')
    .description('Show the plan and what is skipped, ask, and import as one revision. Importing again is a sync.')
    .argument('[files...]', 'CSV, TSV or XLSX sheets, dbt or DataHub files, recognised by their content')
    .option('--connection <name>', 'read this connection of the server, and no files')
    .option('--source <name>', 'the name under which it is remembered')
    .option('--catalog <name>', 'in place of the catalog that the source names or implies')
    .option('--mapping <file>', "what the sheets' headers mean")
    .option('--drop-missing', 'drop the objects and columns that have gone from the source')
    .option('--lift-restrictions', 'also remove what is otherwise kept because that lifts a restriction')
    .withWriteOptions()
    .examples(
      'import tags.csv --dry-run',
      'import target/manifest.json target/catalog.json --yes',
      'import --connection warehouse --drop-missing',
    )
    .action(importInto);
}
