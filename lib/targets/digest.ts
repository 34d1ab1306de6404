import { createHash } from 'node:crypto';
import type { Task } from '../engine';
import { remember } from '../model/maps';
import { hashOf } from './hash';
import type { Audience, Intended } from './intended';
import { accessKey, namesUser } from './outcomes';

/** The same text exactly when the same logins get the same access to the same tables and columns, by the same values. */
export function* digestOf({ tables, usersOf, attributes }: Intended): Task<string> {
  const hash = createHash('sha256');
  const audiences = new Map<Audience, string>();
  const users = new Map<Audience, string>();
  for (const { schema, name, type, columns, outcomes } of tables) {
    const access = outcomes.map(({ audience, ...one }) => [
      remember(audiences, audience, audience.digest),
      accessKey(one),
      namesUser(one) && remember(users, audience, () => hashOf(audience.logins.map((login) => usersOf.get(login)))),
    ]);
    hash.update(JSON.stringify([schema, name, type, columns.map(({ name, dataType }) => [name, dataType]), access]));
    yield;
  }
  for (const [attribute, byLogin] of attributes ?? []) {
    for (const entry of byLogin) {
      hash.update(JSON.stringify([attribute, entry]));
      yield;
    }
  }
  return hash.digest('base64url');
}
