import { expect, test } from 'vitest';
import { granting, verdict } from '../../../../test/delegated-world';
import { apply } from '../../apply';

const setting = (value) => ({ op: 'user.update', name: 'temp', value });
const keeperWith = (user) =>
  apply(granting(['MANAGE_USERS']), [{ op: 'user.create', value: { name: 'temp', roles: ['analyst'], ...user } }]);
const enabling = verdict(keeperWith({ enabled: false }), [setting({ enabled: true })]);
const disabling = verdict(keeperWith({}), [setting({ enabled: false })]);

test('a keeper of users may disable someone who has access, and may not enable them', () => {
  expect([disabling.authorized, enabling.authorized]).toEqual([true, false]);
});

test.each([
  ['removing a date that has passed', '2020-01-01', null, enabling],
  ['removing a coming date', '2090-01-01', null, enabling],
  ['postponing it', '2090-01-01', '2091-01-01', enabling],
  ['setting one', undefined, '2090-01-01', disabling],
  ['bringing it forward', '2090-01-01', '2089-01-01', disabling],
  ['moving it within the past', '2020-01-01', '2021-01-01', disabling],
])('%s is judged as enabling or disabling is', (_, was, validUntil, expected) => {
  expect(verdict(keeperWith({ validUntil: was }), [setting({ validUntil })])).toEqual(expected);
});
