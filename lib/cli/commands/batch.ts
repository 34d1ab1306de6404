import * as z from 'zod';
import { check } from '../../engine';
import { readJson } from '../../model/bundle/json';
import { parseOrRefuse, RequestDef, toRequest } from '../../model/definitions';
import { isRefusal, Refusal } from '../../model/faults';
import type { AccessRequest, Decision, State } from '../../model/state';
import { counted, quote } from '../../model/values';
import { warnIfNoRole } from '../options';
import { warn, type Answer } from '../output';
import { decisionLine } from '../text/decision';

const Request = z.compile(RequestDef);

function parseRequest(line: string): AccessRequest {
  const source = readJson(line);
  if (!source) throw new Refusal('invalid', `${quote(line.trim())} is not JSON. Each line holds one whole request.`);
  if (source.faults.length > 0) throw new Refusal('invalid', source.faults);
  return toRequest(parseOrRefuse(Request, source.value));
}

/** A line for each line of `text` that is not blank. A request that cannot be decided gets an error in its place. */
export function answerBatch(state: State, text: string, at: number): Answer {
  if (text.trim() === '') warn('warning: The batch holds no requests.');
  const namedRoles = new Set<string>();
  function* lines(
    decided: (request: AccessRequest, decision: Decision) => string,
    failed: (error: string) => string,
  ): Generator<string> {
    let errors = 0;
    for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
      if (line.trim() === '') continue;
      try {
        const request = parseRequest(line);
        for (const role of request.activeRoles ?? []) {
          if (!namedRoles.has(role)) warnIfNoRole(state.roles, role);
          namedRoles.add(role);
        }
        yield decided(request, check(state, { at, ...request }));
      } catch (error) {
        if (!isRefusal(error)) throw error;
        errors++;
        yield failed(`Line ${index + 1}: ${error.faults.map(({ message }) => message).join(' ')}`);
      }
    }
    // The exit status is 0 all the same, so a reader of the output alone might not notice.
    if (errors > 0) warn(`warning: ${counted(errors, 'line')} of the batch could not be decided.`);
  }
  return {
    json: () =>
      lines(
        (_, decision) => JSON.stringify(decision),
        (error) => JSON.stringify({ error }),
      ),
    text: () => lines(decisionLine, (error) => `ERROR    ${error}`),
  };
}
