import type { Result } from '@/lib/model/faults';

type OnTarget<Args extends unknown[], T = void> = (metalake: string, name: string, ...args: Args) => Promise<Result<T>>;

/** The server actions on targets, which `app` hands down. */
export interface RolloutActions {
  readonly linkTarget: OnTarget<[def: unknown, isNew: boolean]>;
  readonly unlinkTarget: OnTarget<[force: boolean]>;
  readonly setAutomatic: OnTarget<[isOn: boolean]>;
  readonly rollOut: OnTarget<[digest: string, remove: boolean], number>;
  readonly verifyTarget: OnTarget<[]>;
}
