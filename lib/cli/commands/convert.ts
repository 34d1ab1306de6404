import { apply } from '../../changes';
import type { BundleDef } from '../../model/definitions';
import { exportBundle } from '../../model/export';
import { emptyState, type State } from '../../model/state';
import { compact } from '../../model/values';
import type { SyncOptions } from '../../sources';
import { whileReading } from '../child';
import type { Command } from '../command';
import { readBundleFile, readMapping, readSourceFiles } from '../files';
import { warn, writeBundle } from '../output';
import { reportLines } from '../text/import';

interface Options extends Omit<SyncOptions, 'dropped'> {
  readonly into?: string;
  readonly catalog?: string;
  readonly mapping?: string;
  readonly metalake?: string;
  readonly output?: string;
  readonly json?: boolean;
}

/** With its fingerprint, so that a server can still tell whether the result would wipe out later edits. */
async function startOf(into: string | undefined): Promise<{ state: State; fingerprint?: string }> {
  if (into === undefined) return { state: emptyState('imported') };
  const { state, changes } = await readBundleFile(into);
  return { state, fingerprint: changes.find((change) => change.op === 'bundle.load')?.bundle.fingerprint };
}

async function run(names: string[], options: Options): Promise<void> {
  const { source, catalog, dropMissing, liftRestrictions } = options;
  const { state, fingerprint } = await startOf(options.into);
  const mapping = options.mapping === undefined ? undefined : await readMapping(options.mapping);
  // Not at the top, where every command would wait for the readers.
  const { readFiles, sync } = await import('../../sources');
  const inventories = await readFiles(await readSourceFiles(names), { catalog, mapping, into: state, whileReading });
  const { changes, ...report } = sync(state, inventories, { source, dropMissing, liftRestrictions });
  const name = options.metalake ?? state.name;
  const { version, metalake, ...content } = exportBundle(
    apply(state, [...changes, { op: 'metalake.update', value: { name } }]),
  );

  await writeBundle(compact<BundleDef>({ version, metalake, fingerprint, ...content }), options);
  for (const line of reportLines(report, { dropMissing })) warn(line);
  if (changes.length === 0) warn('Nothing changes.');
}

export function registerConvert(program: Command): void {
  program
    .command('convert')
    .summary('turn sheets, dbt artifacts or DataHub files into a bundle')
    .description('Print the bundle that an import of these files gives. What was skipped goes to standard error.')
    .argument('<files...>', "CSV, TSV or XLSX; dbt's manifest.json and catalog.json; DataHub's metadata files")
    .option('--into <bundle>', 'import into this bundle, taking back what the source no longer gives')
    .option(
      '--source <name>',
      "the source's name; by default the format, with the dbt project or the sheet's file name",
    )
    .option('--catalog <name>', 'put the objects in this catalog')
    .option('--mapping <file>', "what a sheet's headers mean, as a JSON list")
    .option('--drop-missing', 'drop the objects and columns that have gone from the source')
    .option('--lift-restrictions', 'also remove what is otherwise kept because that lifts a restriction')
    .option('--metalake <name>', 'the name of the metalake; by default that in --into, or "imported"')
    .option('--output <file>', 'write to this file, which may be that of --into; as JSON if its name ends in .json')
    .examples(
      'convert target/manifest.json target/catalog.json > prod.yaml',
      'convert tags.xlsx --into prod.yaml --output prod.yaml',
    )
    .withFileOptions()
    .action(run);
}
