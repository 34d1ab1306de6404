import { expect, test } from 'vitest';
import { LIMITS } from '../../model/limits';
import { Cursors } from './cursor';

const position = { revision: 7, started: 1000, offset: 20 };
const cursor = new Cursors('secret', ['users']).write(position);

test('a cursor is read by any server that has the secret, until it is too old', () => {
  const last = position.started + LIMITS.cursorSeconds * 1000;
  expect(new Cursors('secret', ['users']).read(cursor, last)).toEqual(position);
  expect(() => new Cursors('secret', ['users']).read(cursor, last + 1)).toThrow('more than 60 minutes ago');
});

test('a cursor fits no other listing, and cannot be edited', () => {
  const edited = cursor.replace(
    /^[^.]+/,
    Buffer.from(JSON.stringify({ ...position, revision: 1 })).toString('base64url'),
  );
  for (const [secret, listing, text] of [
    ['another', ['users'], cursor],
    ['secret', ['objects'], cursor],
    ...[edited, `${cursor}.`, '', '.'].map((text) => ['secret', ['users'], text]),
  ]) {
    expect(() => new Cursors(secret, listing).read(text, 1000)).toThrow('is not a cursor of this listing');
  }
});
