import { expect, test } from 'vitest';
import * as z from 'zod';
import { parseOrRefuse } from './shape';

test('a list or a mapping whose parts are all sound is still refused for a rule about the whole', () => {
  const schema = z.strictObject({
    list: z.array(z.string()).max(1, 'Too many.'),
    range: z.strictObject({ from: z.int(), to: z.int() }).refine(({ from, to }) => from < to, 'Backwards.'),
  });
  expect(() => parseOrRefuse(schema, { list: ['a', 'b'], range: { from: 2, to: 1 } })).toThrow(
    /^Too many.\nBackwards.$/,
  );
});
