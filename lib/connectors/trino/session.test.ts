import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { OPEN_RULES, startTrino } from '../../../test/trino';
import { connectTrino, trinoErrorOf, trinoName, trinoText } from './session';

const trino = await startTrino();

const failure = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

async function serve(answer) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  onTestFinished(close);
  const host = `127.0.0.1:${server.address().port}`;
  return { url: `http://me@${host}`, origin: `http://${host}`, close };
}

describe.skipIf(!trino)('on a real Trino', () => {
  const session = (user = 'admin') => connectTrino({ url: trino.urlOf(user) }, { connectSeconds: 60 });

  it('gathers the rows of every page', async () => {
    await trino.createCatalog('tpch', 'tpch');
    const rows = await session().query('SELECT orderkey, comment FROM tpch.tiny.lineitem');
    expect(rows).toHaveLength(60_175);
  });

  it('keeps names and text as they are', async () => {
    const odd = `a"; --'\\ Zoë 日本`;
    const sql = `SELECT ${trinoName(odd)}, current_user FROM (VALUES ${trinoText(odd)}) t (${trinoName(odd)})`;
    expect(await session('Zoë: a/b%').query(sql)).toEqual([[odd, 'Zoë: a/b%']]);
  });

  it('acts as another user only where the rules allow it', async () => {
    await trino.setRules({ ...OPEN_RULES, impersonation: [{ original_user: 'admin', new_user: 'alice' }] });
    expect(await session().query('SELECT current_user', { user: 'alice' })).toEqual([['alice']]);
    expect(trinoErrorOf(await failure(session().query('SELECT 1', { user: 'bob' })))).toBe('CANNOT_IMPERSONATE');
  });

  it("names the cause of a failure, but not a row's value where rows are read", async () => {
    const sql = "SELECT CAST(x AS integer) FROM (VALUES 'secret') t (x)";
    expect((await failure(session().query(sql))).message).toContain("Cannot cast 'secret'");
    const refusal = await failure(session().query(sql, { readsRows: true }));
    expect(refusal).toMatchObject({ kind: 'invalid', message: expect.stringMatching(/: INVALID_CAST_ARGUMENT\.$/) });
  });
});

describe('on a server that is no healthy Trino', () => {
  it('says that nothing listens', async () => {
    const { url, close } = await serve(() => {});
    close();
    const refusal = await failure(connectTrino({ url }).query('SELECT 1'));
    expect(refusal).toMatchObject({ kind: 'unavailable', message: expect.stringContaining('nothing listens') });
  });

  it('gives up on silence', async () => {
    const { url } = await serve(() => {});
    await expect(connectTrino({ url }, { connectSeconds: 0.05 }).query('SELECT 1')).rejects.toThrow('in time');
  });

  it.each([
    [200, 'not as Trino does'],
    [302, 'HTTP 302'],
    [401, 'does not accept the user and password'],
    [503, 'HTTP 503'],
  ])('explains HTTP %i', async (status, words) => {
    const { url } = await serve((_, response) => response.writeHead(status, { Location: '/' }).end('<html>'));
    await expect(connectTrino({ url }).query('SELECT 1')).rejects.toThrow(words);
  });

  it('follows no link to another server', async () => {
    const other = await serve((_, response) => response.end(JSON.stringify({ id: 'q', data: [['other']] })));
    const { url } = await serve(({ method }, response) =>
      response.end(
        JSON.stringify({ id: 'q', ...(method === 'POST' ? { nextUri: `${other.origin}/2` } : { data: [['own']] }) }),
      ),
    );
    expect(await connectTrino({ url }).query('SELECT 1')).toEqual([['own']]);
  });

  it('cancels a statement that takes too long', async () => {
    const methods = [];
    const { url, origin } = await serve(({ method }, response) => {
      methods.push(method);
      response.end(JSON.stringify({ id: 'q', nextUri: `${origin}/next` }));
    });
    await expect(connectTrino({ url }, { statementSeconds: 0.01 }).query('SELECT 1')).rejects.toThrow('took more than');
    await expect.poll(() => methods.at(-1), { timeout: 60_000 }).toBe('DELETE');
  });

  it('sends no password in the clear, and shows none', async () => {
    const { url } = await serve(() => {});
    expect(() => connectTrino({ url, password: 'hunter2' })).toThrow('only over https');
    const secure = connectTrino({ url: url.replace('http://me', 'https://me:hunter2') });
    const { message } = await failure(secure.query('SELECT 1'));
    expect(message).toContain('TLS');
    expect(message).not.toContain('hunter2');
  });

  it.each([' alice', '日本', 'a\r\nX-Trino-User: b', ''])('refuses to act as %j', async (user) => {
    const { url } = await serve(() => {});
    await expect(connectTrino({ url }).query('SELECT 1', { user })).rejects.toThrow('cannot be told the user');
  });
});
