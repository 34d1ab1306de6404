/** The figures of past revisions. Each is worked out when a chart first needs it, and then stays in its log entry. */
import { z } from 'zod';
import { runInSlices } from '../../changes/slices';
import { either, epochOf, NOBODY, sizeOf, type Task } from '../../engine';
import { LIMITS } from '../../model/limits';
import type { State } from '../../model/state';
import type { Figures } from '../../store/figures';
import { type Context, view } from '../view';
import { exposuresOf, visitExposures } from './exposures';
import { coverageByCatalog, sharedCoverage, sumOf } from './totals';

/** One request works on past revisions for about this long. The browser asks again for as long as it shows the charts. */
const TURN_MS = 500;

/** Every `step`-th revision, with the first and the latest. The step doubles, so a longer history needs no new old figures. */
export function revisionsDrawn(latest: number): { step: number; revisions: number[] } {
  let step = 1;
  while (Math.ceil(latest / step) + Number(step > 1) > LIMITS.chartRevisions) step *= 2;
  const multiples = Array.from({ length: Math.floor(latest / step) }, (_, at) => (at + 1) * step);
  return { step, revisions: [...new Set([1, ...multiples, latest])] };
}

function* figuresOf(state: State, at: number): Task<Figures> {
  let [anyone, columns] = [NOBODY, 0];
  yield* visitExposures(state, at, (_leaf, _column, readers) => {
    anyone = either(anyone, readers);
    columns++;
  });
  return { ...sumOf(yield* coverageByCatalog(state)), people: sizeOf(anyone), columns };
}

/** These come from the same caches as the rest of the Overview. */
async function liveFigures({ rights, live, now }: Context): Promise<Figures> {
  const { people, columns } = await exposuresOf(rights, live, now);
  return { ...sumOf(await sharedCoverage(live, now)), people, columns: columns.length };
}

export interface Point extends Figures {
  readonly revision: number;
  /** When the revision was made. */
  readonly at: number;
}

export interface Trends {
  /** The oldest first. A past revision is evaluated at the moment when it was made, and the latest one now. */
  readonly points: readonly Point[];
  readonly step: number;
  /** How many revisions have no figures yet. */
  readonly missing: number;
  /** Why: they are being worked out; that takes a `rebuild` of a large metalake; or the log lacks an entry. */
  readonly because?: 'working' | 'large' | 'broken';
}

export const trends = view(
  'overseers',
  z.object({ rebuild: z.boolean().default(false) }),
  async (context, { rebuild }): Promise<Trends> => {
    const { store, live } = context.requester;
    const { step, revisions } = revisionsDrawn(live.revision);
    const current = await liveFigures(context);

    return store.figures.inTurn(live, async () => {
      const entries = await store.figures.of(live, revisions);
      const latest = entries.pop();
      const until = performance.now() + TURN_MS;
      let because: Trends['because'];
      for (const entry of entries) {
        while (!entry.figures && !because) {
          const from = store.figures.startFor(live, entry.revision);
          if (from.revision === 0 && current.leaves > LIMITS.chartUnaskedObjects && !rebuild) because = 'large';
          else if (performance.now() > until) because = 'working';
          else {
            const reached = await store.figures.advance(from, entry.revision);
            if (!reached) because = 'broken';
            else if (reached.revision === entry.revision) {
              entry.figures = await runInSlices(figuresOf(reached.state, entry.at));
              await store.figures.save(live, entry.revision, entry.figures);
            }
          }
        }
      }
      if (!because) store.figures.restAt(live);

      // The latest revision will be drawn as a past one too. Its figures are those of now, unless a date has passed.
      const staysDrawn = live.revision === 1 || live.revision % step === 0;
      if (
        latest &&
        !latest.figures &&
        staysDrawn &&
        epochOf(live.state, latest.at) === epochOf(live.state, context.now)
      )
        await store.figures.save(live, live.revision, current);

      const points = [...entries, ...(latest ? [{ ...latest, figures: current }] : [])].flatMap(
        ({ revision, at, figures }) => (figures ? [{ revision, at, ...figures }] : []),
      );
      return { points, step, missing: revisions.length - points.length, because };
    });
  },
);
