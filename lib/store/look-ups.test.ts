import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LATE, within } from './deadline';
import { LookUps } from './look-ups';

test('those who ask together share a look-up, and one who asks once it has begun gets another', async () => {
  const lookUps = new LookUps();
  const begun = [];
  const ask = (key) => lookUps.share(key, () => new Promise((resolve) => begun.push(resolve)));
  const early = [ask('a'), ask('a'), ask('b')];
  await setImmediate();
  expect(begun).toHaveLength(2);
  const late = ask('a');
  await setImmediate();
  begun.forEach((answer, index) => answer(index));
  expect(await Promise.all([...early, late])).toEqual([0, 0, 1, 2]);
});

test('a look-up that failed is not remembered', async () => {
  const lookUps = new LookUps();
  await expect(lookUps.share('a', () => Promise.reject(new Error('down')))).rejects.toThrow('down');
  expect(await lookUps.share('a', async () => 1)).toBe(1);
});

test('silence is late, but time in which this process was busy does not count', async () => {
  expect(await within(0.1, new Promise(() => {}))).toBe(LATE);
  let reply;
  const result = within(0.3, new Promise((resolve) => (reply = resolve)));
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 400);
  setTimeout(() => reply('heard'), 1);
  expect(await result).toBe('heard');
});
