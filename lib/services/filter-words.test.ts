import { beforeAll, expect, test } from 'vitest';
import { textOfPhrase } from '../model/sentence';
import { loadSqlParser } from '../model/sql';
import { filterWords } from './filter-words';

beforeAll(loadSqlParser);

test.each([
  [`CAST("region" AS text) IN ('APAC', 'EMEA')`, 'region is APAC or EMEA'],
  ["has_attribute('site', column_tagged('place'))", 'the column tagged place is one of the person’s values of site'],
  ["(a = 'x' OR b) AND (c >= 3 AND d IS NULL)", '(a is x, or b is true), and c is at least 3, and d has no value'],
  ["a = 'x' AND lower(b) = 'y'", undefined],
  ["NOT (a = 'x' OR b)", undefined],
])('%s is said in words only if all of it can be', (filter, words) => {
  const { phrase } = filterWords(filter);
  expect(phrase && textOfPhrase(phrase)).toBe(words);
});

test.each([
  [`Region = 'EU' AND CAST("region" AS text) IN ('APAC', 'EMEA')`, true],
  ["(region = 'EU' OR region = 'US') AND open AND region = 'APAC'", true],
  ["region = 'EU' AND region IN ('EU', 'US')", false],
  ["region = 'EU' OR region = 'US'", false],
  ["region = 'EU' AND (region = 'US' OR open)", false],
  ["region = 'EU' AND country = 'US'", false],
  ["region = 'EU' AND region <> 'US'", false],
  ["store = '7' AND store = '07'", false],
])('%s contradicts itself: %s', (filter, isContradiction) => {
  expect(filterWords(filter).contradiction).toBe(
    isContradiction ? 'no value of region meets every condition' : undefined,
  );
});
