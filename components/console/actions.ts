import { toast } from 'sonner';
import type * as account from '@/app/m/[metalake]/account/actions';
import type * as writing from '@/app/m/[metalake]/actions';
import type * as drafting from '@/app/m/[metalake]/changes/actions';
import type * as proposing from '@/app/m/[metalake]/changes/proposal-actions';
import type * as importing from '@/app/m/[metalake]/import/actions';
import type * as rollout from '@/app/m/[metalake]/rollout/actions';
import type * as suggesting from '@/app/m/[metalake]/tags/suggestions/actions';
import type { Result } from '@/lib/model/faults';
import { messageOf, reaching } from './read';

/** The server actions, which the layout hands down. */
export type Actions = typeof account &
  typeof writing &
  typeof drafting &
  typeof proposing &
  typeof importing &
  typeof rollout &
  typeof suggesting;

type Action = (...args: never[]) => Promise<Result<unknown>>;

/** The same actions, each of which answers with a failure when the server cannot be reached. */
export function withoutThrowing(actions: Actions): Actions {
  const wrap =
    (action: Action): Action =>
    (...args) =>
      reaching(action(...args));
  return Object.fromEntries(Object.entries(actions).map(([name, action]) => [name, wrap(action)])) as Actions;
}

/** For a button that has no form to show a failure in. Answers whether the action succeeded. */
export async function toastFailure(action: Promise<Result<unknown>>): Promise<boolean> {
  const { failure } = await action;
  if (failure?.faults.length) toast.error(messageOf(failure));
  return !failure;
}
