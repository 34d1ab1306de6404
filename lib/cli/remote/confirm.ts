import { createInterface } from 'node:readline';
import { Refusal } from '../../model/faults';
import { printable } from '../../model/printable';

/** Asks on standard error, and reads one line of standard input, be it a terminal or not. Only "y" or "yes" agrees. */
export async function confirm(question: string): Promise<boolean> {
  process.stderr.write(`${printable(question)} [y/N] `);
  const lines = createInterface({ input: process.stdin });
  const { value: answer } = await lines[Symbol.asyncIterator]().next();
  // A pipe that stays open would keep the process alive.
  process.stdin.destroy();
  if (!process.stdin.isTTY || answer === undefined) process.stderr.write('\n');
  if (answer !== undefined) return /^y(es)?$/i.test(answer.trim());
  throw new Refusal('invalid', 'There was no answer, so nothing was changed. To go ahead unasked, add --yes.');
}
