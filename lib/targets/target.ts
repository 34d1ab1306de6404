import type { EngineKind, Login } from '../model/connections';
import { isRefusal, type Refusal } from '../model/faults';
import type { Mapping, Rollout, Verification } from '../model/targets';
import type { Intended } from './intended';

export type { Drift, Report, Rollout, RowSecurity, Verification } from '../model/targets';

/** What a driver is made from. It is the `Login` to hand to a connector: `url` holds no password. */
export interface Target extends Mapping, Login {
  /** With `name`, it tells what this target made in an engine from what any other did. */
  readonly metalake: string;
  readonly name: string;
  readonly kind: EngineKind;
  /** Trino's name for the catalog. Absent: ours. */
  readonly engineCatalog?: string;
  /** Fires if another process may have begun a rollout: one under way must then not commit. */
  readonly signal?: AbortSignal;
}

/** Marks the one failure that may not have left the engine as it was: the answer to its commit did not come. */
export const inDoubt = (refusal: Refusal): Refusal => Object.assign(refusal, { isInDoubt: true });
export const isInDoubt = (error: unknown): boolean => isRefusal(error) && 'isInDoubt' in error;

/**
 * One kind of engine. Each call connects and disconnects by itself. What goes wrong in the engine is thrown as a
 * `Refusal` (`unavailable` if it is down or locked) that holds no password and no row's value, and leaves it as it was.
 */
export interface Driver {
  /** The names that can sign in. `undefined` where any name can, as in Trino. */
  logins(): Promise<ReadonlySet<string> | undefined>;
  /** What `apply` would do now. Changes nothing. */
  preview(intended: Intended): Promise<Rollout>;
  /** All or nothing. For Trino it is `preview`, as the server does not write the file. */
  apply(intended: Intended): Promise<Rollout>;
  /** Takes out all that `apply` made. For Trino, gives rules that close access. */
  remove(options: { readonly dryRun: boolean }): Promise<Rollout>;
  verify(intended: Intended): Promise<Verification>;
}
