import type { DryRun } from '../../services/plans/dry-run';
import { isRefusal, Refusal, type Fault } from '../../model/faults';
import { quote } from '../../model/values';
import type { Command } from '../command';
import { readBundleFile } from '../files';
import { Client } from '../remote/client';
import { planThenWrite, type WriteOptions } from '../remote/writing';

interface Options extends WriteOptions {
  readonly force?: boolean;
}

async function targetOf(client: Client, file: string, own: string): Promise<string> {
  const only = (await client.onlyMetalake()) ?? own;
  if (only === own) return own;
  throw new Refusal(
    'invalid',
    `${file} describes the metalake ${quote(own)}, but the server's is ${quote(only)}. Say with --metalake which to replace or create.`,
  );
}

async function applyFile(file: string, options: Options): Promise<void> {
  const client = new Client(options.metalake);
  const { text, state } = await readBundleFile(file);
  client.chosen ??= await targetOf(client, file, state.name);
  return planThenWrite<DryRun>(client, options, {
    send: (expected, query) => client.call('PUT', '/bundle', expected, { force: options.force, ...query }, text),
    hasChanges: ({ edits }) => Object.values(edits).some((parts) => parts.length > 0),
    unchanged: ({ revision }, metalake) =>
      `Nothing to apply: at revision ${revision}, ${quote(metalake)} is as the file says.`,
    whereOmitted: '"tagwarden plan" lists them, from an export and this file.',
    ifLost: 'The answer was lost, so the file may have been applied. Applying it again is safe.',
  });
}

const MEND_STALE =
  'Export again and redo your edits there, or copy those changes into the file. --force overwrites them.';

/** What the server says, with the file's name and the options that help. */
function inOwnTerms({ faults }: Refusal, file: string): Fault[] {
  const placed = faults.map((fault) => (fault.line === undefined ? fault : { ...fault, file }));
  const isStale = faults.some(({ path, line }) => path[0] === 'fingerprint' && line === undefined);
  return isStale ? [...placed, { message: MEND_STALE, path: [] }] : placed;
}

export function registerApply(program: Command): void {
  program
    .command('apply')
    .withWriteOptions()
    .summary("make a server's metalake as a bundle says")
    .description("Show the plan, ask, and replace a server's metalake by the bundle, as one revision.")
    .argument('<file>', 'a bundle, in YAML or JSON')
    .option('--force', 'overwrite what was changed on the server since the file was exported')
    .examples('apply prod.yaml --dry-run', 'apply prod.yaml --yes --message "Open up finance"')
    .action((file: string, options: Options) =>
      applyFile(file, options).catch((error: unknown) => {
        throw isRefusal(error) ? new Refusal(error.kind, inOwnTerms(error, file)) : error;
      }),
    );
}
