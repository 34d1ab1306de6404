/** What every server action does first: it checks who is calling. Its refusal then reaches the browser as a `Result`. */
import type { Result } from '../model/faults';
import { Requester } from '../services/requester';
import { type Actor, getStore } from '../store';
import { attempt } from './failure';
import { asText } from './request';
import { requireActor } from './sign-in/current-actor';

/** With `logged`, the security log records a refusal for want of authority under that route's name. */
export const action = <T>(
  work: (actor: Actor) => Promise<T>,
  logged?: { readonly metalake: string; readonly route: string },
): Promise<Result<T>> =>
  attempt(async () => {
    const actor = await requireActor();
    return logged
      ? getStore().securityLog.watch(actor, asText(logged.metalake), logged.route, () => work(actor))
      : work(actor);
  });

/** An `action` for the administrator and the enabled users of a metalake. */
export const actionIn = <T>(
  metalake: string,
  work: (requester: Requester) => Promise<T>,
  route?: string,
): Promise<Result<T>> =>
  action(
    async (actor) => work(await Requester.open(actor, asText(metalake))),
    route === undefined ? undefined : { metalake, route },
  );
