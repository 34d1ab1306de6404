import { cpus, totalmem } from 'node:os';
import type { Row } from './rows';
import type { Options } from './runner';

export interface Result extends Row {
  /** Absent if the row could not be measured. `detail` then says why. */
  readonly ratio?: number;
  readonly detail: string;
  readonly holds: boolean;
}

export const rounded = (value: number): string => value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export function duration(ms: number): string {
  if (ms < 0.1) return `${rounded(ms * 1000)} µs`;
  return ms < 1000 ? `${rounded(ms)} ms` : `${rounded(ms / 1000)} s`;
}

export const megabytes = (bytes: number): string => `${rounded(bytes / 1e6)} MB`;

/** What a reader needs to know to compare two runs. */
export function setting({ size, cpu }: Options, parseTime: number): string {
  const machine = `${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`;
  return `P = ${duration(parseTime)} at \`${size}\`, by ${cpu ? 'processor time' : 'the clock'}. ${machine}.`;
}

const measured = ({ ratio, target }: Result) => (ratio === undefined ? 'no figure' : `${rounded(ratio)}${target.unit}`);
const verdict = ({ holds }: Result) => (holds ? 'holds' : 'MISSED');

export const printed = (row: Result): string =>
  [
    verdict(row).padEnd(6),
    row.name.padEnd(28),
    measured(row).padStart(10),
    row.target.text.padEnd(15),
    row.detail,
  ].join('  ');

export function markdown(heading: string, rows: readonly Result[]): string {
  const line = (cells: string[]) =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replace(/\s+/g, ' ')).join(' | ')} |`;
  const titles = ['row', 'what', 'target', 'measured', 'verdict', 'from'];
  const body = rows.map((row) => [
    `\`${row.name}\``,
    row.what,
    row.target.text,
    measured(row),
    verdict(row),
    row.detail,
  ]);
  return `${heading}\n\n${[titles, titles.map(() => '---'), ...body].map(line).join('\n')}\n`;
}
