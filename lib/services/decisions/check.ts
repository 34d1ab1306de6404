import type { z } from 'zod';
import { runInSlices } from '../../changes/slices';
import { requireOversight, seesDecision } from '../../changes/visibility';
import { check, explain, type Task } from '../../engine';
import { type RequestDef, timed } from '../../model/definitions';
import { isRefusal, refusalAt } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { Decision } from '../../model/state';
import { type Decisions, operations } from '../../operations';
import type { Requester } from '../requester';

type Decided = Decisions['decided'][number];
type Outcome = Decided | { readonly error: string };

export interface Checking {
  readonly isExplained: boolean;
  /** For the decision log. */
  readonly requestId?: string;
  /** Reads one request, or refuses it. */
  parse(input: unknown): z.output<typeof RequestDef>;
}

function decide(requester: Requester, input: unknown, { isExplained, parse }: Checking): Decided {
  const { rights, live, now } = requester;
  const asked = timed(parse(input), now);
  if (!seesDecision(rights, asked)) requireOversight(rights, asked.object);
  const request = requester.narrowed(asked, live.state);
  return { request, decision: (isExplained ? explain : check)(live.state, request) };
}

function record({ actor, live }: Requester, { requestId }: Checking, decided: readonly Decided[]): void {
  operations().record({ requestId, metalake: live.state.name, revision: live.revision, caller: actor.name, decided });
}

export function checkOne(requester: Requester, input: unknown, checking: Checking): Decision {
  const decided = decide(requester, input, checking);
  record(requester, checking, [decided]);
  return decided.decision;
}

function* decideAll(requester: Requester, inputs: readonly unknown[], checking: Checking): Task<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const input of inputs) {
    try {
      outcomes.push(decide(requester, input, checking));
    } catch (error) {
      if (!isRefusal(error)) throw error;
      outcomes.push({ error: error.faults.map(({ message }) => message).join(' ') });
    }
    yield;
  }
  return outcomes;
}

/** All on one revision and at one moment. A request that is wrong or forbidden gets an error in its place. */
export async function checkAll(
  requester: Requester,
  inputs: readonly unknown[],
  checking: Checking,
  signal: AbortSignal,
): Promise<(Decision | { readonly error: string })[]> {
  const { isExplained } = checking;
  const most = isExplained ? LIMITS.explainedRequests : LIMITS.batchRequests;
  if (inputs.length > most) {
    const message = `A batch ${isExplained ? 'with explanations ' : ''}holds at most ${most} requests, not ${inputs.length}.`;
    throw refusalAt('requests', message);
  }
  const outcomes = await runInSlices(decideAll(requester, inputs, checking), signal);
  const decided = outcomes.filter((outcome) => 'decision' in outcome);
  record(requester, checking, decided);
  return outcomes.map((outcome) => ('decision' in outcome ? outcome.decision : outcome));
}
