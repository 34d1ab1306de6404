import { appendFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Refusal } from '../model/faults';
import type { Decision } from '../model/state';
import { formatTime } from '../model/time';
import { type Environment, quote } from '../model/values';
import type { Operations } from '.';

/** Appends a line of JSON for each decision. The file is opened each time, so it can be rotated by renaming it. */
function openDecisionLog(file: string): Operations['record'] {
  // Now, as the server may change its working folder.
  const path = resolve(file);
  const append = (lines: string): void => appendFileSync(path, lines, { mode: 0o600 });
  try {
    append('');
  } catch (error) {
    const why = (error as NodeJS.ErrnoException).code;
    throw new Refusal('invalid', `TAGWARDEN_DECISION_LOG names ${quote(file)}, which cannot be written: ${why}.`);
  }
  return ({ decided, requestId, ...source }) => {
    const head = { time: new Date().toISOString(), requestId, ...source };
    const lines = decided.map(({ request: { user, action, object, activeRoles, at }, decision }) => {
      const { allowed, reason, filter, masks, hidden } = decision;
      const asked = { user, action, object, activeRoles, at: formatTime(at) };
      return `${JSON.stringify({ ...head, ...asked, allowed, reason, filter, masks, hidden })}\n`;
    });
    try {
      append(lines.join(''));
    } catch (error) {
      console.error('The decision log cannot be written.', error, { requestId });
      throw new Refusal('unavailable', 'The decision log cannot be written, so no decision is given.');
    }
  };
}

/** Logs decisions, if a setting asks for that, and then counts them. Throws a Refusal for a setting that is wrong. */
export function recorder(env: Environment, count: (reasons: Decision['reason'][]) => void): Operations['record'] {
  const log = env.TAGWARDEN_DECISION_LOG ? openDecisionLog(env.TAGWARDEN_DECISION_LOG) : undefined;
  return (decisions) => {
    log?.(decisions);
    count(decisions.decided.map(({ decision }) => decision.reason));
  };
}
