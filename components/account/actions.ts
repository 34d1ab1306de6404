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
