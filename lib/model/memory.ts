/**
 * Node ends a process whose heap is full, and nothing can catch that. So what an input will take is estimated before it
 * is parsed, and one that would not fit is refused. The costs are in bytes, from measurements on Node 20.
 */
import { faultIn } from './faults';
import { countIn } from './values';

const MEBIBYTE = 2 ** 20;
/** Next sets this in the server's code. */
const IS_SERVER = globalThis.process !== undefined && process.env.NEXT_RUNTIME !== undefined;
/** The young generation, and the program itself. */
const RESERVED = (IS_SERVER ? 176 : 80) * MEBIBYTE;

let heapBytes: number | undefined;

/** Not imported, as this folder runs in a browser too. */
const heapLimit = (): number =>
  (heapBytes ??= globalThis.process?.getBuiltinModule?.('node:v8').getHeapStatistics().heap_size_limit ?? Infinity);

/** The memory of one input, which may be several files. */
export class MemoryBudget {
  private left = heapLimit() - RESERVED;

  take(bytes: number, file?: string): void {
    this.check(bytes, file);
    this.left -= bytes;
  }

  /** Refuses if that much is not left. */
  check(bytes: number, file?: string): void {
    if (bytes <= this.left) return;
    const more = 2 ** Math.round(Math.log2((4 * heapLimit()) / MEBIBYTE));
    const message = `This is too large for the memory that Tagwarden has. Make it smaller, or start Tagwarden with more, as with NODE_OPTIONS=--max-old-space-size=${more}.`;
    throw faultIn(file, message);
  }
}

/** Of that many characters, or bytes of UTF-8. */
export const textCost = (length: number): number => 2 * length;

/** `costs` has the bytes for each time that a mark stands in the text. */
const costOf = (text: string, costs: Readonly<Record<string, number>>): number =>
  Object.entries(costs).reduce((bytes, [mark, cost]) => bytes + cost * countIn(text, mark), textCost(text.length));

/** A server also turns it into rows and an entry of the log. */
export const jsonCost = (text: string): number => (IS_SERVER ? 1.5 : 1) * costOf(text, { '{': 100, '[': 100, ',': 30 });

export function yamlCost(text: string): number {
  let bytes = costOf(text, { ':': 1400, '{': 800, '[': 900, ',': 800, '- ': 700, '? ': 700, '\n': 250 });
  // The library puts such a text together from a piece for each character.
  for (const [quoted] of text.matchAll(/"[^"]*"/g)) bytes += 32 * quoted.length;
  return bytes;
}

/** Beyond its text: a user, an object or the like in a bundle, a value under an alias, or a number read as typed. */
export const THING_COST = 500;

/** Rows that hold something, all their cells, and those of the cells that are filled. */
export const sheetCost = ({
  characters = 0,
  rows = 0,
  cells = 0,
  filled = 0,
}: Readonly<Record<string, number>>): number => textCost(characters) + 1000 * rows + 16 * cells + 100 * filled;
