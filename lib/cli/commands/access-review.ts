import { basename } from 'node:path';
import { Option } from 'commander';
import { inBatches } from '../../changes/slices';
import { readersOf, type Focus } from '../../engine';
import { Refusal } from '../../model/faults';
import { formatTime } from '../../model/time';
import { counted } from '../../model/values';
import type { ReviewFormat } from '../../reports/access/files';
import type { Command } from '../command';
import { loadFile } from '../files';
import { parseAt, skipWasmOptimizer, wholeNumber } from '../options';
import { warn } from '../output';
import { Client } from '../remote/client';
import { save, type Pieces } from '../save';

interface Options extends Focus {
  readonly format?: ReviewFormat;
  readonly output?: string;
  readonly at?: number;
  readonly revision?: number;
  readonly metalake?: string;
}

const badInput = (message: string): Refusal => new Refusal('invalid', message);

async function fromFile(file: string, format: ReviewFormat, options: Options): Promise<Pieces> {
  const { at = Date.now(), revision, metalake, ...focus } = options;
  if (revision !== undefined || metalake !== undefined)
    throw badInput('--revision and --metalake are for a server. Leave out the file, or leave them out.');
  skipWasmOptimizer();
  const state = await loadFile(file);
  const leaves = readersOf(state, at, focus);
  // Not at the top, where every command would wait for the libraries.
  const [{ reviewFile }, { reviewRows }] = await Promise.all([
    import('../../reports/access/files'),
    import('../../reports/access/rows'),
  ]);
  const head = { metalake: state.name, file: basename(file), at, focus, partial: false, madeAt: Date.now() };
  return reviewFile(head, format, inBatches(reviewRows(state, at, leaves)));
}

async function fromServer(format: ReviewFormat, { metalake: named, at, ...rest }: Options): Promise<Pieces> {
  const client = new Client(named);
  const query = { ...rest, format, at: at === undefined ? undefined : formatTime(at) };
  const { headers, body } = await client.download('/access/review', query);
  warn(`Revision ${headers.get('Tagwarden-Revision')} of ${client.chosen}, as of ${headers.get('Tagwarden-As-Of')}.`);
  if (headers.get('Tagwarden-Partial') === 'true')
    warn('warning: Partial: it holds only the access that you may see. All of it takes VIEW_ACCESS.');
  const differences = Number(headers.get('Tagwarden-Discrepancies'));
  if (differences > 0)
    warn(
      `warning: The engines have ${counted(differences, 'known difference')} from the policies. Those rows come first.`,
    );
  return body;
}

async function run(file: string | undefined, { output, format: chosen, ...options }: Options): Promise<void> {
  const format = chosen ?? (/\.xlsx$/i.test(output ?? '') ? 'xlsx' : 'csv');
  if (format === 'xlsx' && output === undefined && process.stdout.isTTY)
    throw badInput('A workbook cannot be shown in a terminal. Name a file with --output.');
  await save(await (file === undefined ? fromServer(format, options) : fromFile(file, format, options)), output);
}

const parseRevision = wholeNumber(0, 999_999_999, 'A revision is a whole number.');

export function registerAccessReview(program: Command): void {
  program
    .command('access-review')
    .summary('write who can read what, and why, as CSV or XLSX')
    .description(
      'Write a row for each person and each object that they can read, with the reason, filter, masks and hidden columns.',
    )
    .argument('[file]', "a bundle, in YAML or JSON; without one, the server's metalake")
    .option('--scope <fullName>', 'only this catalog, schema, table or column')
    .option('--tag <tag[=value]>', 'only leaves that have this tag, or a column that has it')
    .option('--group <name>', 'only its members, at any depth')
    .option('--user <name>', 'only this person')
    .option(
      '--at <time>',
      'decide as of a date or a time with its zone (default: now, or when --revision was made)',
      parseAt,
    )
    .option('--revision <number>', 'on a server: a past revision', parseRevision)
    .addOption(new Option('--format <format>', 'by default csv, or as --output ends').choices(['csv', 'xlsx']))
    .option('--output <file>', 'write to this file, and only if the review is whole')
    .withMetalakeOption()
    .examples(
      'access-review prod.yaml --tag pii --output pii.xlsx',
      'access-review --group finance --revision 120 > finance.csv',
    )
    .action(run);
}
