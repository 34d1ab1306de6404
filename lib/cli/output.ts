import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { BundleDef } from '../model/definitions';
import { printable } from '../model/printable';
import { save } from './save';

export { printable };

export const EXIT = { yes: 0, no: 1, badInput: 2 } as const;

/** What a command has to say. Each form is made only if it is asked for, a line at a time. */
export interface Answer {
  /** By default yes. */
  readonly yes?: boolean;
  /** A part of the work could not be done, so the status is that of a failure. */
  readonly isPartial?: boolean;
  json(): Iterable<string>;
  text(): Iterable<string>;
}

export function warn(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

const CHUNK = 65_536;

function* chunks(pieces: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

function* ended(lines: Iterable<string>): Generator<string> {
  for (const line of lines) yield `${printable(line)}\n`;
}

/** Sets the exit status and prints at the reader's pace. A reader that leaves early, as `head` does, is no error. */
export async function respond(answer: Answer, { json }: { readonly json?: boolean }): Promise<void> {
  process.exitCode = answer.yes === false ? EXIT.no : answer.isPartial ? EXIT.badInput : EXIT.yes;
  try {
    await pipeline(Readable.from(chunks(ended(json ? answer.json() : answer.text()))), process.stdout, { end: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

/** To the file `output`, or else to standard output. */
export async function writeBundle(
  bundle: BundleDef,
  { output, json }: { readonly output?: string; readonly json?: boolean },
): Promise<void> {
  // Not at the top, where every command would wait for the YAML library.
  const { bundleYaml } = await import('../model/bundle/write');
  // A file named .json is read as JSON only.
  const text = json || /\.json$/i.test(output ?? '') ? JSON.stringify(bundle, null, 2) : bundleYaml(bundle);
  const lines = text.replace(/\n$/, '').split('\n');
  if (output === undefined) return respond({ json: () => lines, text: () => lines }, {});
  await save(Readable.from(chunks(ended(lines))), output);
}
