import type { SystemPolicy } from '../model/state';
import { type Action, ACTIONS } from '../model/vocabulary';
import type { Party } from './party';
import { type Reading, readingOf } from './selector';

const BITS = new Map(ACTIONS.map((action, at) => [action, 1 << at]));

export const bitOf = (action: Action): number => BITS.get(action) ?? 0;

/** The bits of all actions. */
export const ANY_ACTION = -1;

/**
 * A policy that matches a site, whatever the date and whoever asks. It repeats the fields that every decision reads,
 * since policies come in too many shapes for that to be quick.
 */
export class Match<P extends SystemPolicy = SystemPolicy> {
  readonly type: P['type'];
  readonly reading: Reading;
  /** A bit for each action that it lists. A filter or mask has them all. */
  readonly actions: number;
  readonly validFrom: number;
  readonly validUntil: number;
  readonly supersedesAny: boolean;

  constructor(
    readonly policy: P,
    /** With `owners` entries resolved for the site. */
    readonly subjects: Party,
    readonly except: Party,
    /** For a filter or mask that supersedes another: whether it also matches when read as an allow is. */
    readonly matchesAsAllow: boolean,
    /** Whether this one match serves every site. */
    readonly isShared = false,
  ) {
    this.type = policy.type;
    this.reading = readingOf(policy);
    this.actions =
      policy.type === 'system_access_control'
        ? policy.actions.reduce((bits, action) => bits | bitOf(action), 0)
        : ANY_ACTION;
    this.validFrom = policy.validFrom ?? -Infinity;
    this.validUntil = policy.validUntil ?? Infinity;
    this.supersedesAny = policy.supersedes.length > 0;
  }
}
