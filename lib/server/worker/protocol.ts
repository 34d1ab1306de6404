import type { Decision } from '../../model/state';
import type { Operations, RequestNote } from '../../operations';
import type { Location } from '../../store/location';
import type { Exchange } from '../../store/pipe';
import type { Replica } from '../../store/replica';

/** Holds a secret, so that no other program on the machine can use the worker's port. */
export const KEY_HEADER = 'x-tagwarden-worker';

/** By a target's id: how many workers in a row have run out of memory while their scheduler worked on it. */
export type Losses = ReadonlyMap<number, number>;

/** What the front process does for the worker. */
export interface Front extends Pick<Replica, 'prepare' | 'settle' | 'follow'> {
  /** Reaches the embedded database. */
  readonly exchange: Exchange;
  /** Adds to what is logged of a request. */
  note(note: Partial<RequestNote>): void;
  /** Gives the ids of the targets that the scheduler is working on. */
  schedule(targets: readonly number[]): void;
  count(reasons: readonly Decision['reason'][]): void;
  readonly metrics: Operations['metrics'];
}

/** What the worker does for the front process, which starts it by the first three. */
export interface Served {
  /** Opens the database, which the front process has migrated. Answers with what came of loading `bundle`. */
  open(location: Location, losses: Losses, bundle?: string): Promise<string | undefined>;
  build(): Promise<void>;
  /** Answers with its port on loopback, where it takes only requests that carry `key`. */
  listen(key: string): Promise<number>;
  isUp(): Promise<boolean>;
}
