import { expect, it } from 'vitest';
import { matcher } from './names';

it.each([
  ['zoe', 'Zoë Martin'],
  ['zoë', 'zoe.martin'],
  ['ZOE\u0308', 'zoë'],
  ['martin zoe', 'zoë.martin'],
  ['ｚｏｅ', 'zoë'],
  ['istanbul', 'İstanbul'],
  ['顧客', '日本.顧客'],
])('a search for %s finds %s', (q, text) => expect(matcher(q)(text)).toBe(true));

it('a search needs all its words', () => expect(matcher('zoe smith')('Zoë Martin')).toBe(false));
