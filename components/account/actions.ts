import { toast } from 'sonner';
import { useConsole } from '@/components/console/context';
import { reaching } from '@/components/console/read';
import type { Invitation } from '@/lib/model/accounts';
import type { Result } from '@/lib/model/faults';

type OnUser<Args extends unknown[], T = void> = (metalake: string, user: string, ...args: Args) => Promise<Result<T>>;

/** The server actions on credentials, which `app` hands down. */
export interface AccountActions {
  readonly changePassword: (current: string, password: string) => Promise<Result<string>>;
  readonly startLinking: (current: string) => Promise<Result<void>>;
  readonly setPassword: OnUser<[password: string]>;
  readonly invite: OnUser<[], Invitation>;
  readonly makeUnlockLink: OnUser<[], Invitation>;
  readonly createToken: OnUser<[{ name: string; expiresAt: string }], { token: string; expiresAt: number }>;
  readonly revokeToken: OnUser<[id: number], boolean>;
  readonly linkIdentity: OnUser<[subject: string]>;
  readonly unlinkIdentity: OnUser<[]>;
}

/** Awaits an action and reads the screen again: credentials make no revision that would bring that about. */
export function useSettle(): <T>(action: Promise<Result<T>>, done?: string) => Promise<Result<T>> {
  const { refresh } = useConsole();
  return async (action, done) => {
    const result = await reaching(action);
    if (!result.failure && done) toast.success(done);
    await refresh();
    return result;
  };
}
