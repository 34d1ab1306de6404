import * as z from 'zod';
import { instant } from './time';
import type { Frozen } from './values';

export const HistoryEntry = z.object({
  revision: z.int(),
  actor: z.string(),
  /** The second person, if it was a proposal. */
  approver: z.string().optional(),
  route: z.string(),
  at: instant(z.string()),
  message: z.string().optional(),
  reason: z.string().optional().describe('Why the tests and guardrails in "broken" were broken.'),
  broken: z.array(z.string()),
});
export type HistoryEntry = Frozen<z.output<typeof HistoryEntry>>;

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
