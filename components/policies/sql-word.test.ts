import { expect, test } from 'vitest';
import { wordAt } from './sql-word';

test.each([
  ['a = 1 AND reg|', 'word', 'reg', 'reg'],
  ['re|gion = 1', 'word', 're', 'region'],
  ["a = 'it''s' OR stø|", 'word', 'stø', 'stø'],
  ['"Sales r|', 'column', 'Sales r', '"Sales r'],
  ['"Sal|es" = 1', 'column', 'Sal', '"Sales"'],
  ['HAS_ATTRIBUTE( |', 'attribute', '', ''],
  ["has_attribute('re|', x)", 'attribute', 're', "'re'"],
  ["has_attribute('re|, x) AND a = 'b'", 'attribute', 're', "'re"],
  ["has_attribute('region', column_tagged('o''|", 'tag', "o'", "'o''"],
  ["has_attribute('region', r|", 'word', 'r', 'r'],
])('at the bar in %s a %s is completed', (marked, of, q, replaced) => {
  const text = marked.replace('|', '');
  const word = wordAt(text, marked.indexOf('|'));
  expect([word.of, word.q, text.slice(word.from, word.to)]).toEqual([of, q, replaced]);
});

test.each(["a = 'reg", 'a > 12', "has_attribute('region'", '"a"'])('nothing is completed after %s', (text) => {
  expect(wordAt(text, text.length)).toBeUndefined();
});
