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
  title: z.string().describe('Its message or, without one, what it did in words.'),
  reason: z.string().optional().describe('Why the tests and guardrails in "broken" were broken.'),
  broken: z.array(z.string()),
});
export type HistoryEntry = Frozen<z.output<typeof HistoryEntry>>;

/** The routes whose changes are a whole bundle. */
export const BUNDLE_ROUTES = ['PUT /bundle', 'serve --bundle'];

const CHANNELS = new Map([
  ['console', 'Console'],
  ['draft', 'Applied draft'],
  ['proposal', 'Proposal'],
  ['access request', 'Request'],
  ['single sign-on', 'Single sign-on'],
  ['POST /imports', 'Import'],
  ...BUNDLE_ROUTES.map((route) => [route, 'Bundle file'] as const),
]);

/** How a revision was made, in plain words. The command uses the API too, so the two cannot be told apart. */
export const channelOf = (route: string): string => CHANNELS.get(route) ?? 'API';

export const BROKE_A_CHECK = 'Broke a test or guardrail';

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
