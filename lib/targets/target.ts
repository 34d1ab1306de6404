import type { Login } from '../model/connections';
import type { Survey } from '../model/engine-views';
import type { EngineKind } from '../model/engines';
import { isRefusal, type Refusal } from '../model/faults';
import type { Report, Rollout, TargetMapping, Verified } from '../model/targets';
import type { FoundDrift } from './causes';
import type { Intended } from './intended';

export type { Report, Rollout, RowSecurity } from '../model/targets';

/** What a driver found. The reason for each unchecked decision is a warning in `drift`. */
export interface Verification extends Pick<Verified, 'checked' | 'unchecked'> {
  readonly drift: readonly FoundDrift[];
}

/** What a driver is made from. It is the `Login` to hand to a connector: `url` holds no password. */
export interface Target extends TargetMapping, Login {
  /** With `name`, it tells what this target made in an engine from what any other did. */
  readonly metalake: string;
  readonly name: string;
  readonly kind: EngineKind;
  /** The metalake's key for the `HASH` mask, 32 bytes: the mask is HMAC-SHA-256 of the value's UTF-8. Absent: it gives `NULL`. */
  readonly hashKey?: Buffer;
  /** Fires if another process may have begun a rollout: one under way must then not commit. */
  readonly signal?: AbortSignal;
}

/** A rollout reports what `verify` would, without the severity and the cause. */
export const asReport = ({ severity: _severity, cause: _cause, ...report }: Report & Partial<FoundDrift>): Report =>
  report;

/** Marks the one failure that may not have left the engine as it was: the answer to its commit did not come. */
export const inDoubt = (refusal: Refusal): Refusal => Object.assign(refusal, { isInDoubt: true });
export const isInDoubt = (error: unknown): boolean => isRefusal(error) && 'isInDoubt' in error;

/**
 * One kind of engine. Each call connects and disconnects by itself. What goes wrong in the engine is thrown as a
 * `Refusal` (`unavailable` if it is down or locked) that holds no password and no row's value, and leaves it as it was.
 */
export interface Driver {
  survey(): Promise<Survey>;
  /** A cheap digest that changes when the engine's tables, columns, views, logins or rights do, and not when rows do. */
  fingerprint(): Promise<string>;
  /** What `apply` would do now. Changes nothing. */
  preview(intended: Intended): Promise<Rollout>;
  /**
   * `approve` is given the very steps that are about to run, and throws to run none. A fault in one table, login or role
   * becomes a report. For Trino it is `preview`, as the server does not write the file.
   */
  apply(intended: Intended, approve?: (rollout: Rollout) => void): Promise<Rollout>;
  /** Quick at any size: takes all our access from these logins, and gives its statements. `apply` follows, and reports faults. */
  cutOff?(logins: readonly string[]): Promise<readonly string[]>;
  /** Takes out all that `apply` made. For Trino, gives rules that close access. */
  remove(options: { readonly dryRun: boolean; readonly approve?: (rollout: Rollout) => void }): Promise<Rollout>;
  verify(intended: Intended): Promise<Verification>;
}
