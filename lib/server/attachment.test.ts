import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { attachment } from './attachment';

it('makes a file no faster than it is read, and stops when its reader leaves', async () => {
  let made = 0;
  let stop;
  const stopped = new Promise((resolve) => (stop = resolve));
  function* pieces() {
    try {
      for (; made < 1_000; made++) yield 'x'.repeat(100_000);
    } finally {
      stop(made);
    }
  }
  const { headers, body } = attachment('Zoë "1".csv', 'text/csv', pieces());
  expect(headers.get('Content-Disposition')).toBe('attachment; filename="Zo_1_.csv"');
  const reader = body.getReader();
  await reader.read();
  for (let turn = 0; turn < 50; turn++) await setImmediate();
  await reader.cancel();
  expect(await stopped).toBeLessThan(10);
});
