import { epochOf } from '../../engine';
import type { Context } from '../view';
import { answer, type AnswerOf } from '.';

/** The views that say when a tab is out of date. They are followed apart, as the inbox is slow after a write. */
export const STAMPED = ['pulse', 'inbox'] as const;
export type Stamped = (typeof STAMPED)[number];

/**
 * Yields a view's stamp, and then each new one until `signal` aborts. Whenever anything may have changed, `open` checks
 * the caller anew, and its refusal ends the series. A change that the caller may not see yields nothing.
 */
export async function* stampsOf(
  view: Stamped,
  open: () => Promise<Context>,
  signal: AbortSignal,
): AsyncIterable<string> {
  let sent: string | undefined;
  let seen: string | undefined;
  while (!signal.aborted) {
    const context = await open();
    const { live, now, requester } = context;
    const { stamp } = (await answer(context, view, {})) as AnswerOf<Stamped>;
    if (stamp !== sent) yield (sent = stamp);

    const [before, epoch] = [seen, epochOf(live, now)];
    do seen = (await requester.store.activity.next()).get(live.name);
    while (!signal.aborted && seen !== undefined && seen === before && epochOf(live, Date.now()) === epoch);
  }
}
