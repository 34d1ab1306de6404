import { expect, test } from 'vitest';
import { addressOf, proxiesIn } from './address';

test.each([
  ['10.0.0.1', '1.1.1.1', 0, '10.0.0.1'],
  ['::ffff:10.0.0.1', '', 0, '10.0.0.1'],
  ['10.0.0.1', '6.6.6.6, 1.1.1.1', 1, '1.1.1.1'],
  ['10.0.0.1', '6.6.6.6, 1.1.1.1:443, 10.0.0.2', 2, '1.1.1.1'],
  ['10.0.0.1', '1.1.1.1', 2, '10.0.0.1'],
  ['10.0.0.1', 'unknown', 1, '10.0.0.1'],
  ['10.0.0.1', '[2001:DB8::5]:443', 1, '2001:db8:0:0::/64'],
  ['2001:0db8:0:0:1:2:3:4', '', 0, '2001:db8:0:0::/64'],
  ['::1', '', 0, '0:0:0:0::/64'],
])('from %s, forwarded for %j through %i proxies, a request counts as from %s', (peer, header, proxies, address) =>
  expect(addressOf(peer, header, proxies)).toBe(address),
);

test('no proxy is trusted unless the settings count it', () => {
  expect([{}, { TAGWARDEN_PROXIES: '' }, { TAGWARDEN_PROXIES: '2' }].map(proxiesIn)).toEqual([0, 0, 2]);
  expect(() => proxiesIn({ TAGWARDEN_PROXIES: 'yes' })).toThrow('TAGWARDEN_PROXIES must be a number');
});
