import { appendFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Refusal } from '../model/faults';
import { formatTime } from '../model/time';
import { quote } from '../model/values';
import type { Decisions } from '.';

/** Appends a line of JSON for each decision. The file is opened each time, so it can be rotated by renaming it. */
export function openDecisionLog(file: string): (decisions: Decisions, requestId?: string) => void {
  // Now, as the server may change its working folder.
  const path = resolve(file);
  const append = (lines: string): void => appendFileSync(path, lines, { mode: 0o600 });
  try {
    append('');
  } catch (error) {
    const why = (error as NodeJS.ErrnoException).code;
    throw new Refusal('invalid', `TAGWARDEN_DECISION_LOG names ${quote(file)}, which cannot be written: ${why}.`);
  }
  return ({ decided, ...source }, requestId) => {
    const head = { time: new Date().toISOString(), requestId, ...source };
    const lines = decided.map(({ request: { user, action, object, activeRoles, at }, decision }) => {
      const { allowed, reason, filter, masks, hidden } = decision;
      const asked = { user, action, object, activeRoles, at: formatTime(at) };
      return `${JSON.stringify({ ...head, ...asked, allowed, reason, filter, masks, hidden })}\n`;
    });
    try {
      append(lines.join(''));
    } catch (error) {
      console.error('The decision log cannot be written.', error);
      throw new Refusal('unavailable', 'The decision log cannot be written, so no decision is given.');
    }
  };
}
