import { describe, expect, it } from 'vitest';
import { formatTime, parseTime } from './time';

describe('a time', () => {
  it.each([
    ['2028-02-29', '2028-02-29T00:00:00Z'],
    ['2027-01-31T09:00Z', '2027-01-31T09:00:00Z'],
    ['2027-01-31 09:00:00.25+02:00', '2027-01-31T07:00:00.250Z'],
    ['2027-01-31T09:00:00-0530', '2027-01-31T14:30:00Z'],
  ])('written %s is %s', (text, utc) => expect(formatTime(parseTime(text))).toBe(utc));

  it.each([
    ['2027-01-31T09:00:00', 'no zone'],
    ['2027-02-29', 'no such time'],
    ['2027-01-31T25:00:00Z', 'no such time'],
    ['0000-01-01', 'no such time'],
    ['01/02/2027', 'not a time'],
    ['2027', 'not a time'],
  ])('written %s is refused', (text, why) => expect(parseTime(text)).toContain(why));
});
