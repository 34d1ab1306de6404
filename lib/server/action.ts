/** What every server action does first: it checks who is calling. Its refusal then reaches the browser as a `Result`. */
import type { Result } from '../model/faults';
import { Requester } from '../services/requester';
import { type Actor, getStore } from '../store';
import { attempt } from './failure';
import { asText } from './request';
import { requireActor } from './sign-in/current-actor';

export const action = <T>(work: (actor: Actor) => Promise<T>): Promise<Result<T>> =>
  attempt(async () => work(await requireActor()));

/**
 * An `action` for the administrator and the enabled users of a metalake. With `route`, the security log records a
 * refusal for want of authority under that name, a stranger's too.
 */
export const actionIn = <T>(
  metalake: string,
  work: (requester: Requester) => Promise<T>,
  route?: string,
): Promise<Result<T>> =>
  action((actor) => {
    const name = asText(metalake);
    const run = async (): Promise<T> => work(await Requester.open(actor, name));
    return route === undefined ? run() : getStore().securityLog.watch(actor, name, route, run);
  });
