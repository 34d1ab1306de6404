import type { z } from 'zod';
import type { Draft, DraftHead } from '../changes/draft';
import type { ProposalsSeen } from '../changes/proposals';
import type { Task } from '../engine';
import type { Change } from '../model/change';
import { Refusal } from '../model/faults';
import type { HistoryPage, HistoryQuery } from '../model/history';
import type { Id, State } from '../model/state';

export interface Viewer {
  readonly name: string;
  readonly isAdministrator: boolean;
  readonly canWrite: boolean;
  /** May see other people, their decisions, findings and plans. */
  readonly seesEveryone: boolean;
}

/** What a view reads from. The state stays on the server: a view answers with one page. */
export interface Context {
  /** Live, or else the draft or the past revision that was asked for. */
  readonly state: State;
  readonly live: State;
  /** That of `live`. */
  readonly revision: number;
  /** For a past revision, the moment at which it was made. */
  readonly now: number;
  readonly viewer: Viewer;
  /** Runs long work in slices, and gives up when nobody waits for the answer any more. */
  run<T>(task: Task<T>): Promise<T>;
  /** The write path, stopped before it commits. */
  preview(changes: readonly Change[]): Promise<{ before: State; after: State }>;
  history(query: HistoryQuery): Promise<HistoryPage>;
  stateAt(revision: number): Promise<State>;
  drafts(): Promise<(DraftHead & { steps: number })[]>;
  draft(id: number): Promise<Draft>;
  readonly proposals: ProposalsSeen;
  hasPassword(user: Id): Promise<boolean>;
}

/** `members`: any enabled user of the metalake. `overseers`: those who see everyone. */
export type Audience = 'members' | 'overseers';

export interface View<Params extends z.ZodType = z.ZodType, Result = unknown> {
  readonly audience: Audience;
  readonly params: Params;
  answer(context: Context, params: z.output<Params>): Result | Promise<Result>;
}

export const view = <Params extends z.ZodType, Result>(
  audience: Audience,
  params: Params,
  answer: (context: Context, params: z.output<Params>) => Result | Promise<Result>,
): View<Params, Result> => ({ audience, params, answer });

export function requireOverseer({ seesEveryone }: Viewer): void {
  if (seesEveryone) return;
  throw new Refusal('forbidden', "Seeing other people's access needs VIEW_ACCESS, or being an OWNER of the metalake.");
}

/** Anyone may ask about themselves. */
export function requireSelfOrOverseer(viewer: Viewer, user: string): void {
  if (user !== viewer.name) requireOverseer(viewer);
}
