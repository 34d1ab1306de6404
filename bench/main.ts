// Measures the rows that were asked for, one job at a time, and prints each as soon as it is known.
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Option, program } from 'commander';
import { markdown, printed, type Result, setting } from './report';
import { type Row, ROWS } from './rows';
import { type Options, Runner, SIZES } from './runner';

const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? '.', path);

program
  .name('npm run bench --')
  .description('Measure Tagwarden against its targets. Exits with 1 if one is missed.')
  .argument('[name...]', 'only these rows; "plan" takes in "plan-tag-table"')
  .option('--list', 'name the rows, and measure nothing')
  .option('--markdown <file>', 'also write the table to this file', fromUser)
  .addOption(new Option('--size <size>', 'the workload to measure').choices(SIZES).default('large'))
  .option('--cpu', "on a busy machine: count processor time where the work is done in the job's own process")
  .option('--profile <folder>', 'write a .cpuprofile of each job into this folder', fromUser)
  .showHelpAfterError()
  .parse();
const [names, options] = [program.args, program.opts<Options & { list?: boolean; markdown?: string }>()];

const takesIn = (name: string, row: Row) => `${row.name}-`.startsWith(`${name}-`);
const unknown = names.find((name) => !ROWS.some((row) => takesIn(name, row)));
if (unknown !== undefined)
  program.error(`There is no row ${JSON.stringify(unknown)}. --list names them.`, { exitCode: 2 });
const chosen = ROWS.filter((row) => names.length === 0 || names.some((name) => takesIn(name, row)));

if (options.list) {
  for (const { name, what } of chosen) console.log(name.padEnd(28), what);
  process.exit();
}

// Exiting is what removes the workloads and stops the servers.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

const runner = new Runner(options);
const heading = setting(options, await runner.figure('parse', 'time'));
console.log(`${heading}\n`);

const results: Result[] = [];
for (const row of chosen) {
  const result: Result = await row.measure(runner.figure).then(
    (measured) => ({ ...row, ...measured, holds: row.target.holds(measured.ratio) }),
    (error: Error) => ({ ...row, detail: error.message, holds: false }),
  );
  results.push(result);
  console.log(printed(result));
}

const held = results.filter(({ holds }) => holds).length;
console.log(`\n${held} of ${results.length} hold. The run took ${Math.round(process.uptime())} s.`);
if (options.markdown) writeFileSync(options.markdown, markdown(heading, results));
process.exit(held === results.length ? 0 : 1);
