import { runInSlices } from '../../changes/slices';
import { requireOversight, seesDecision } from '../../changes/visibility';
import { check, explain, type Task } from '../../engine';
import { RequestDef, timed } from '../../model/definitions';
import { isRefusal, Refusal } from '../../model/faults';
import { LIMITS } from '../../model/limits';
import type { Decision } from '../../model/state';
import { type Decisions, operations } from '../../operations';
import { parseWire } from '../../server/rest/input';
import type { Asker } from './asker';

type Decided = Decisions['decided'][number];
type Outcome = Decided | { readonly error: string };

function decide(asker: Asker, input: unknown, isExplained: boolean): Decided {
  const { rights, live, now } = asker;
  // Most requests need none of the tolerance, which costs more than deciding.
  const asked = timed(RequestDef.safeParse(input).data ?? parseWire(RequestDef, input), now);
  if (!seesDecision(rights, asked)) requireOversight(rights, asked.object);
  const request = asker.narrowed(asked, live.state);
  return { request, decision: (isExplained ? explain : check)(live.state, request) };
}

function record({ actor, live }: Asker, decided: readonly Decided[]): void {
  operations().record({ metalake: live.state.name, revision: live.revision, caller: actor.name, decided });
}

export function checkOne(asker: Asker, input: unknown, isExplained: boolean): Decision {
  const decided = decide(asker, input, isExplained);
  record(asker, [decided]);
  return decided.decision;
}

function* decideAll(asker: Asker, inputs: readonly unknown[], isExplained: boolean): Task<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const input of inputs) {
    try {
      outcomes.push(decide(asker, input, isExplained));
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
  asker: Asker,
  inputs: readonly unknown[],
  isExplained: boolean,
  signal: AbortSignal,
): Promise<(Decision | { readonly error: string })[]> {
  const most = isExplained ? LIMITS.explainedRequests : LIMITS.batchRequests;
  if (inputs.length > most) {
    const message = `A batch ${isExplained ? 'with explanations ' : ''}holds at most ${most} requests, not ${inputs.length}.`;
    throw new Refusal('invalid', [{ message, path: ['requests'] }]);
  }
  const outcomes = await runInSlices(decideAll(asker, inputs, isExplained), signal);
  record(
    asker,
    outcomes.filter((outcome) => 'decision' in outcome),
  );
  return outcomes.map((outcome) => ('decision' in outcome ? outcome.decision : outcome));
}
