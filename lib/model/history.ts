export interface HistoryEntry {
  readonly revision: number;
  readonly actor: string;
  /** The second person, if it was a proposal. */
  readonly approver?: string;
  readonly route: string;
  /** Milliseconds since the epoch. */
  readonly at: number;
  readonly message?: string;
  readonly reason?: string;
  /** The tests and guardrails that it broke. */
  readonly broken: readonly string[];
}

export interface HistoryQuery {
  /** An entry must meet each: it has one of the keys, or was made or approved by the actor. */
  readonly filters?: readonly { readonly keys: readonly string[]; readonly actor?: string }[];
  readonly revision?: number;
  /** Only the entries made at or before this time. */
  readonly until?: number;
  readonly skip?: number;
  readonly take: number;
}

export interface HistoryPage {
  /** The newest first. */
  readonly entries: readonly HistoryEntry[];
  readonly total: number;
}
