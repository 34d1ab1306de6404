import '@/test/cheap-hashes.js';
import { expect, test } from 'vitest';
import { serverWith, sessionOf, travelTo, write } from '@/test/accounts';
import { DAY_MS, formatTime } from '../model/time';
import { ADMINISTRATOR as admin } from '../store';
import { setPassword } from './passwords';
import { actorOfProof } from './sessions';
import { checkPassword } from './sign-in';
import { actorOfToken, createToken } from './tokens';

const END = Date.now() + DAY_MS / 24;
const PASSWORD = 'the password of ann';
const server = serverWith({
  version: 1,
  metalake: 'prod',
  users: [{ name: 'ann', validUntil: formatTime(END) }],
});
const ending = (at) => ({ op: 'user.update', name: 'ann', value: { validUntil: at && formatTime(at) } });

async function credentials() {
  await setPassword(admin, 'prod', 'ann', PASSWORD);
  const proof = await checkPassword('ann', PASSWORD);
  const { token } = await createToken(admin, 'prod', 'ann', { name: 'ci' });
  return async () => [(await actorOfProof(proof))?.name, (await actorOfToken(token))?.name];
}

test('sessions, tokens and the password stop at the end date, and removing it revives only the password', async () => {
  const [working, actor] = [await credentials(), await sessionOf('ann')];
  travelTo(END - 1);
  expect(await working()).toEqual(['ann', 'ann']);
  travelTo(END);
  expect(await working()).toEqual([undefined, undefined]);
  expect(await checkPassword('ann', PASSWORD)).toBeUndefined();
  await expect(server.store.open(actor, 'prod')).rejects.toMatchObject({ kind: 'forbidden' });
  await expect(createToken(admin, 'prod', 'ann', { name: 'late' })).rejects.toThrow('Change their end date first');
  await write(ending(null));
  expect(await working()).toEqual([undefined, undefined]);
  expect(await checkPassword('ann', PASSWORD)).toBeDefined();
});

test('a date that is postponed before it comes ends nothing', async () => {
  const working = await credentials();
  await write(ending(END + DAY_MS));
  travelTo(END);
  expect(await working()).toEqual(['ann', 'ann']);
});

test('a write must leave an owner who has no end date', async () => {
  const owners = (...names) => ({ op: 'metalake.update', value: { owners: names.map((user) => ({ user })) } });
  await expect(write(owners('ann'))).rejects.toThrow('An OWNER with an end date does not count');
  await write(owners('ann', 'admin'));
  await expect(write({ ...ending(END), name: 'admin' })).rejects.toThrow('no enabled OWNER');
});
