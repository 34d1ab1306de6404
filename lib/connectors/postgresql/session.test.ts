import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasLocalPostgres, newBareFolder, newPostgresServer } from '../../../test/databases';
import { addressOf } from '../../model/connections';
import { connectPostgres, sqlStateOf, withPostgres } from './session';

afterEach(() => vi.unstubAllEnvs());

const run = (url, sql, options?) => withPostgres({ url }, (session) => session.query(sql), options);
const refusal = (kind, words) => ({ name: 'Refusal', kind, message: expect.stringContaining(words) });

describe.skipIf(!hasLocalPostgres)('on a real PostgreSQL', () => {
  let url, password;
  beforeAll(async () => {
    ({ url } = await newPostgresServer());
    ({ password } = addressOf({ url }));
  });

  test('a text with two statements runs neither', async () => {
    await expect(run(url, 'CREATE TABLE public.t (); SELECT 1')).rejects.toMatchObject(
      refusal('invalid', 'multiple commands'),
    );
    expect(await run(url, "SELECT to_regclass('public.t') AS t")).toEqual([{ t: null }]);
  });

  test('a read-only session writes nothing, and a failure has its SQLSTATE', async () => {
    expect(sqlStateOf(await run(url, 'CREATE TABLE public.t ()', { readOnly: true }).catch((e) => e))).toBe('25006');
  });

  test('a wrong password, a missing database and a missing TLS each name their cause, and no password', async () => {
    for (const [given, cause] of [
      [url.replace(password, 'wrong-s3cret'), 'password authentication failed for user "postgres"'],
      [`${url}_gone`, 'database "postgres_gone" does not exist'],
      [`${url}?sslmode=require`, 'does not support SSL'],
    ]) {
      const { message } = await connectPostgres({ url: given }).catch((error) => error);
      expect(message).toContain(`Cannot connect to ${addressOf({ url: given }).url}: `);
      expect(message).toContain(cause);
      expect(message).not.toMatch(new RegExp(`s3cret|${password}`));
    }
  });

  test("it takes no password from the server's environment or its password file", async () => {
    const file = join(newBareFolder().folder, 'pgpass');
    writeFileSync(file, `*:*:*:*:${password}\n`, { mode: 0o600 });
    for (const [name, value] of [
      ['PGPASSFILE', file],
      ['PGPASSWORD', password],
    ]) {
      vi.stubEnv(name, value);
      await expect(run(addressOf({ url }).url, 'SELECT 1')).rejects.toThrow(
        'it asks for a password, and none is given',
      );
    }
  });

  test("it takes no other setting from the server's environment", async () => {
    const env = {
      PGSSLMODE: 'require',
      PGSSLNEGOTIATION: 'direct',
      PGOPTIONS: '-c role=nobody',
      PGREPLICATION: 'true',
      PGAPPNAME: 'other',
      PGCLIENT_ENCODING: 'latin1',
    };
    for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
    const sql =
      "SELECT current_user, current_setting('application_name') AS app, current_setting('search_path') AS path, 'Zoë' AS text";
    expect(await run(url, sql)).toEqual([
      { current_user: 'postgres', app: 'tagwarden', path: 'pg_catalog', text: 'Zoë' },
    ]);
  });

  test('a statement that takes too long, is aborted or loses its connection may be tried again', async () => {
    const sleep = 'SELECT pg_sleep(100)';
    await expect(run(url, sleep, { statementSeconds: 0.2 })).rejects.toMatchObject(
      refusal('unavailable', 'statement timeout'),
    );
    await expect(run(url, 'SELECT pg_terminate_backend(pg_backend_pid())')).rejects.toMatchObject(
      refusal('unavailable', 'terminating'),
    );
    const stop = new AbortController();
    const aborted = withPostgres({ url }, (session) => Promise.all([session.query(sleep), stop.abort()]), stop);
    await expect(aborted).rejects.toMatchObject({ kind: 'unavailable' });
  });
});

test('a server that stays silent, and then one that has gone, are each refused with the cause', async () => {
  const server = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const login = { url: `postgresql://me@127.0.0.1:${server.address().port}/db` };
  await expect(connectPostgres(login, { connectSeconds: 0.2 })).rejects.toMatchObject(
    refusal('unavailable', 'did not answer in time'),
  );
  await once(server.close(), 'close');
  await expect(connectPostgres(login)).rejects.toMatchObject(refusal('unavailable', 'nothing listens'));
});
