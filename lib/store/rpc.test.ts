import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';
import { isRefusal, Refusal } from '../model/faults';
import { rpc } from './rpc';

/** Two sides, between which messages are copied as they are between threads. */
function connect(theirs, ours = {}) {
  const [near, far] = [new EventEmitter(), new EventEmitter()];
  const sendTo = (port) => (message) => setImmediate((copy) => port.emit('message', copy), structuredClone(message));
  return { near, client: rpc(near, sendTo(far), ours), farClient: rpc(far, sendTo(near), theirs) };
}

test('a refusal arrives as a refusal, with its fields', async () => {
  const refusal = new Refusal('stale', 'Too late.');
  const { client } = connect({ add: (a, b) => a + b, refuse: () => Promise.reject(refusal) });
  expect(await client.add(1, 2)).toBe(3);
  const error = await client.refuse().catch((error) => error);
  expect(isRefusal(error)).toBe(true);
  expect(error).toMatchObject({ kind: 'stale', message: 'Too late.', faults: refusal.faults });
});

test('calls fail once the other side has exited, those under way too', async () => {
  const { near, client } = connect({ hang: () => new Promise(() => {}) });
  const underWay = client.hang();
  near.emit('exit');
  await expect(underWay).rejects.toThrow('has exited');
  await expect(client.hang()).rejects.toThrow('closed');
});

test('a call that arrives after the exit is not served, as nobody would end the transaction that it begins', async () => {
  const begin = vi.fn();
  const { near, farClient } = connect({}, { begin });
  void farClient.begin();
  near.emit('exit');
  await new Promise(setImmediate);
  expect(begin).not.toHaveBeenCalled();
});
