import { expect, test } from 'vitest';
import { isSameSubject } from './subject';

const keyOf = (params, view = 'objectAccess', lens = {}) => ['view', 'prod', lens, view, params];
const ORDERS = { object: 'c.s.orders', q: '', page: 1 };

test('an answer stands in for another search, page or filter of the same thing', () => {
  expect(isSameSubject(keyOf(ORDERS), keyOf({ ...ORDERS, q: 'ann', page: 2, statuses: ['denied'] }))).toBe(true);
});

test.each([
  ['another thing', keyOf({ ...ORDERS, object: 'c.s.people' })],
  ['another action', keyOf({ ...ORDERS, action: 'MODIFY_TABLE' })],
  ['another date', keyOf({ ...ORDERS, at: 1 })],
  ['nothing', keyOf(undefined)],
  ['another view', keyOf(ORDERS, 'columns')],
  ['a draft', keyOf(ORDERS, 'objectAccess', { draft: 1 })],
])('and never for %s', (_, other) => expect(isSameSubject(keyOf(ORDERS), other)).toBe(false));
