import { createHash } from 'node:crypto';
import { remember, type Task } from '../engine';
import { maskKey } from '../model/masks';
import type { Access, Audience, Intended } from './intended';

const hashOf = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

/** `current_user` is our name for the user, so renaming one changes what it gives, even if the login stays. */
const namesUser = (filter: Access['filter'], masks: Access['masks']): boolean =>
  [filter ?? '', ...Array.from(masks.values(), maskKey)].some((text) => /current_user/i.test(text));

/** The same text exactly when the same logins get the same access to the same tables and columns. */
export function* digestOf({ tables, usersOf }: Intended): Task<string> {
  const hash = createHash('sha256');
  const audiences = new Map<Audience, string>();
  const users = new Map<Audience, string>();
  for (const { schema, name, type, columns, outcomes } of tables) {
    const access = outcomes.map(({ audience, read, write, filter, masks, hidden }) => [
      remember(audiences, audience, audience.digest),
      [read, write, filter, [...masks], hidden],
      namesUser(filter, masks) &&
        remember(users, audience, () => hashOf(audience.logins.map((login) => usersOf.get(login)))),
    ]);
    hash.update(JSON.stringify([schema, name, type, columns.map(({ name, dataType }) => [name, dataType]), access]));
    yield;
  }
  return hash.digest('base64url');
}
