import { createHash } from 'node:crypto';
import { remember, type Task } from '../engine';
import type { Audience, Intended } from './intended';

const hashOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

/** The same text exactly when the same logins get the same access to the same tables and columns. */
export function* digestOf({ tables }: Intended): Task<string> {
  const hash = createHash('sha256');
  const audiences = new Map<Audience, string>();
  for (const { schema, name, type, columns, outcomes } of tables) {
    const access = outcomes.map(({ audience, read, write, filter, masks, hidden }) => [
      remember(audiences, audience, () => hashOf(audience.logins)),
      [read, write, filter, [...masks], hidden],
    ]);
    hash.update(JSON.stringify([schema, name, type, columns.map(({ name, dataType }) => [name, dataType]), access]));
    yield;
  }
  return hash.digest('base64url');
}
