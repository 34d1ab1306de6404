import * as z from 'zod';
import { quote } from './values';

const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(?:(Z)|([+-]\d\d)(?::?(\d\d))?)?)?$/i;

/** Milliseconds since the epoch, or a sentence that says why the text is not a time. A bare date is midnight UTC. */
export function parseTime(text: string): number | string {
  const [, date, clock, utc, hours, minutes = '00'] = TIME.exec(text) ?? [];
  if (!date)
    return `${quote(text)} is not a time. Write a date (2027-01-31) or a time with its zone (2027-01-31T09:00:00Z).`;
  if (clock && !utc && !hours) return `The time ${quote(text)} has no zone. End it with Z or an offset such as +01:00.`;
  const time = Date.parse(`${date}T${clock ?? '00:00'}${hours ? `${hours}:${minutes}` : 'Z'}`);
  const year = new Date(time).getUTCFullYear();
  // Date.parse alone would turn 30 February into 2 March.
  return z.regexes.date.test(date) && year >= 1 && year <= 9999 ? time : `There is no such time as ${quote(text)}.`;
}

export const formatTime = (time: number): string => new Date(time).toISOString().replace('.000Z', 'Z');

const DAY_FORMAT = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  year: 'numeric',
  timeZone: 'UTC',
});

/** For people, and in UTC, as policies are. Midnight is left unsaid. */
export function spokenTime(time: number | string): string {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return String(time);
  const [day, clock] = [DAY_FORMAT.format(date), date.toISOString().slice(11, 16)];
  return clock === '00:00' ? day : `${day}, ${clock} UTC`;
}

/** A time in a reply: milliseconds since the epoch in our types, and text once it is encoded. */
export const instant = (text: z.ZodType<string, string> = z.iso.datetime()): z.ZodType<number, string> =>
  z.codec(text, z.number(), { decode: Date.parse, encode: formatTime });

export const DAY_MS = 24 * 60 * 60 * 1000;
