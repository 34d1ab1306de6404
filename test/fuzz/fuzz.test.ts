/** A quick run with a fixed seed. `FUZZ_SECONDS=30 npx vitest run fuzz` gives each parser that long, with a new seed. */
import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { isRefusal } from '../../lib/model/faults';
import { loadSqlParser } from '../../lib/model/sql';
import { parsers } from './parsers';

const SECONDS = Number(process.env.FUZZ_SECONDS ?? 0);
const SEED = Number(process.env.FUZZ_SEED ?? (SECONDS ? Date.now() : 1));
/** Only a long run looks at the clock. No input has a megabyte, so this is a hang in the making. */
const SLOW_MS = 6000;

/** What a slip in a template leaves in a message, and a message that nobody would read. */
const UNCLEAR = /^\s*$|\bundefined\b|\bNaN\b|\[object |^[^]{3000}/;

const brief = (input) => JSON.stringify(input).replace(/(.{1,24}?)\1{30,}/g, '«$1»…');

beforeAll(loadSqlParser);

it.each(Object.entries(parsers(SECONDS ? 90_000 : 3000)))(
  '%s give a result or a clear refusal',
  async (_, { inputs, read, runs }) => {
    const seen = { results: 0, refusals: 0 };
    const property = fc.asyncProperty(inputs, async (input) => {
      const start = process.cpuUsage();
      try {
        await read(input);
        seen.results++;
      } catch (error) {
        if (!isRefusal(error)) throw error;
        expect(error.faults).not.toEqual([]);
        expect(error.faults.find(({ message }) => UNCLEAR.test(message))?.message.slice(0, 300)).toBeUndefined();
        seen.refusals++;
      }
      if (SECONDS) expect(process.cpuUsage(start).user / 1000).toBeLessThan(SLOW_MS);
    });
    const length = SECONDS ? { numRuns: Infinity, interruptAfterTimeLimit: SECONDS * 1000 } : { numRuns: runs };
    const { counterexample, errorInstance } = await fc.check(property, { seed: SEED, endOnFailure: true, ...length });
    if (counterexample)
      throw new Error(`FUZZ_SEED=${SEED} gives ${brief(counterexample[0])}`, { cause: errorInstance });
    if (SECONDS) console.log(seen);
    // Inputs that were all refused, or all sound, would have tried little.
    expect(Math.min(seen.results, seen.refusals)).toBeGreaterThan(SECONDS ? 0 : runs / 30);
  },
  (SECONDS + 120) * 1000,
);
