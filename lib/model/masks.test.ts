import { expect, test } from 'vitest';
import { fitsMask } from './masks';

test.each([
  ['HASH', 'VARCHAR(80)', true],
  ['REDACT', 'character varying', true],
  ['LAST_4', 'string', true],
  ['HASH', 'bigint', false],
  ['HASH', 'text[]', false],
  ['YEAR', 'timestamp(6) with time zone', true],
  ['YEAR', 'varchar', false],
  ['NULLIFY', 'bigint', true],
])('%s on %s fits: %s', (mask, dataType, fits) => {
  expect(fitsMask(mask, dataType)).toBe(fits);
});
