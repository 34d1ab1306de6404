/** One decision, and the floor. The first half of the requests meets a cold engine; the second half is what is judged. */
import assert from 'node:assert/strict';
import { check, type TimedRequest } from '@/lib/engine';
import { walk } from '@/lib/model/tree';
import { median, repeat, report, settle, timeOf } from '../job';
import { loadWorld, parseRequests, requestLines } from '../world';

const state = await loadWorld();
const lines = [...new Set(requestLines())];

/** The mean time of a request in each half. They are parsed anew, so that no name has been hashed before. */
async function halves(isAllowed: (request: TimedRequest) => boolean): Promise<{ cold: number; warm: number }> {
  const all = parseRequests(lines);
  const mean = async (requests: TimedRequest[]): Promise<number> => {
    settle();
    let allowed = 0;
    const time = await timeOf(() => requests.forEach((request) => (allowed += Number(isAllowed(request)))));
    assert(allowed > 0 && allowed < requests.length, 'Some requests must be allowed, and some not.');
    return time / requests.length;
  };
  return { cold: await mean(all.slice(0, all.length / 2)), warm: await mean(all.slice(all.length / 2)) };
}

const { cold, warm } = await halves((request) => check(state, request).allowed);
await report('cold', cold);
await report('warm', warm);

// Two name look-ups and a bit test. A hundred tables share each set of readers, whose bits are arbitrary.
const users = new Map([...state.users.byName.keys()].map((name, index) => [name, index]));
let bits = new Uint32Array();
const readers = new Map(
  [...walk(state.catalogs)].map(({ fullName }, index) => {
    if (index % 100 === 0) bits = new Uint32Array(Math.ceil(users.size / 32)).fill(0x11111111);
    return [fullName, bits];
  }),
);
function floor({ user, object }: TimedRequest): boolean {
  const index = users.get(user) ?? 0;
  return (((readers.get(object)?.[index >>> 5] ?? 0) >>> (index & 31)) & 1) === 1;
}
await report('floor', median(await repeat(5, async () => (await halves(floor)).warm)));
