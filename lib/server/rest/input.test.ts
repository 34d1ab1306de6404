import { expect, test } from 'vitest';
import { z } from 'zod';
import { name } from '../../model/definitions/fields';
import { errorOf } from './errors';
import { jsonBody, parseWire } from './input';

function messageFor(shape, input) {
  try {
    parseWire(z.strictObject(shape), input);
  } catch (refusal) {
    return errorOf(refusal).body.message;
  }
}

test('a message says which field is wrong, once', () => {
  const shape = { columns: z.array(z.strictObject({ name })) };
  expect(messageFor(shape, { columns: [{ name: 'id' }, { name: '' }] })).toBe(
    'In "columns.1.name": A name or value cannot be empty.',
  );
  expect(messageFor(shape, { columns: 1 })).toBe('Expected a list in "columns", but found 1.');
});

test.each(['{ "password": hunter22 }', '{ "password": 20270122 }'])(
  'the refusal of %s holds no password',
  async (body) => {
    const request = new Request('http://localhost', { method: 'PUT', body });
    const { kind, message } = await jsonBody(request)
      .then((json) => parseWire(z.object({ password: z.string() }), json))
      .catch((refusal) => refusal);
    expect([kind, /22/.test(message)]).toEqual(['invalid', false]);
  },
);

test('a route that takes no parameter says so', () => {
  expect(messageFor({}, { details: 'true' })).toBe('Unknown key "details". None is taken here.');
});
