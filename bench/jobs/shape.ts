/** The same steps on one shape at a tenth of its size and at all of it. The workload's name is the shape's. */
import { apply, loadBundle } from '@/lib/changes';
import { touchedBetween } from '@/lib/changes/touched';
import { check, finish, problems, redundancies, whatCan, whoCan } from '@/lib/engine';
import { diffStates } from '@/lib/store/diff';
import { given, median, repeat, report, settle, timeOf } from '../job';
import { firstPageOf } from '../planning';
import { SHAPES } from '../shapes';
import { at, editsOf, FIRST_REQUEST } from '../world';

const shape = SHAPES[given.workload];
if (!shape) throw new Error(`There is no shape ${given.workload}.`);

async function stepsOn(text: string): Promise<Map<string, number>> {
  const load = async () => (await loadBundle(text, 'shape.json')).state;
  const state = await load();
  const edits = editsOf(state);
  const tableOf = (i: number): string => `catalog0.schema0.table${i % 20}`;
  const planOf = (edit: string) => () => firstPageOf(state, edits[edit] ?? []);
  const steps = {
    load,
    decisions: () =>
      Array.from({ length: 1000 }, (_, i) => check(state, { ...FIRST_REQUEST, user: `user${i}`, object: tableOf(i) })),
    who: () => whoCan(state, { object: tableOf(1), at }).names(),
    what: () => whatCan(state, { user: 'user1', at }),
    write: () => {
      const after = apply(state, edits['tag-table'] ?? []);
      return [diffStates(state, after), touchedBetween(state, after)];
    },
    'tag-table': planOf('tag-table'),
    'join-group': planOf('join-group'),
    'tag-catalog': planOf('tag-catalog'),
    'deny-everywhere': planOf('deny-everywhere'),
    findings: () => finish(problems(state, at)),
    redundant: () => finish(redundancies(state, at)),
  };
  const times = new Map<string, number>();
  settle();
  for (const [name, step] of Object.entries(steps)) times.set(name, await timeOf(step));
  return times;
}

const textAt = (size: number): string => JSON.stringify(shape.make(size));

// The small one is repeated, as its first round also compiles the code.
const small = await repeat(3, () => stepsOn(textAt(shape.size / 10)));
const full = await stepsOn(textAt(shape.size));
await report(
  'steps',
  Array.from(full, ([step, time]) => ({ step, time, small: median(small.map((round) => round.get(step) ?? NaN)) })),
);
