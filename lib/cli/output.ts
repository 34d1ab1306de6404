import { Readable } from 'node:stream';
import type { BundleDef } from '../model/definitions';
import { printable } from '../model/printable';
import { save, toStdout } from './save';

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

function* chunks(lines: Iterable<string>): Generator<string> {
  let chunk = '';
  for (const line of lines) {
    chunk += `${printable(line)}\n`;
    if (chunk.length < CHUNK) continue;
    yield chunk;
    chunk = '';
  }
  yield chunk;
}

/** Prints at the reader's pace. */
export const say = (lines: Iterable<string>): Promise<void> => toStdout(Readable.from(chunks(lines)));

/** Sets the exit status, and prints the form that was asked for. */
export async function respond(answer: Answer, { json }: { readonly json?: boolean }): Promise<void> {
  process.exitCode = answer.yes === false ? EXIT.no : answer.isPartial ? EXIT.badInput : EXIT.yes;
  await say(json ? answer.json() : answer.text());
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
  if (output === undefined) return say(lines);
  await save(Readable.from(chunks(lines)), output);
}
