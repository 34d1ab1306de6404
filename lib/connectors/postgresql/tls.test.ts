import { spawnSync } from 'node:child_process';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { findPostgres } from '@/scripts/postgres.js';
import { findProgram } from '@/scripts/project.js';
import { hasLocalPostgres, newBareFolder, newPostgresServer } from '@/test/databases';
import { newTlsServer } from '@/test/tls-postgres';
import { SSL_MODES } from '../../model/connections';
import { splitTls } from '../../store/database-url';
import { connect, openDatabase } from '../../store/open';
import { withPostgres } from './session';
import { sslModeOf } from './tls';

afterEach(() => vi.unstubAllEnvs());

describe('the default', () => {
  test.each(['localhost', 'LOCALHOST', '127.0.0.1', '127.9.9.9', '::1', '::ffff:127.0.0.1', '/run/postgresql'])(
    'is no TLS for %s',
    (host) => expect(sslModeOf(host, {})).toBe('disable'),
  );

  test.each(['db', 'db.example.com', '192.0.2.1', '2001:db8::1', 'localhost.example.com', '127.0.0.1.example.com'])(
    'is verified TLS for %s',
    (host) => expect(sslModeOf(host, {})).toBe('verify-full'),
  );

  test('gives way to a mode or a root certificate, except on a Unix socket', () => {
    expect(sslModeOf('db', { sslmode: 'disable' })).toBe('disable');
    expect(sslModeOf('localhost', { sslrootcert: 'root.crt' })).toBe('verify-full');
    expect(sslModeOf('/run/postgresql', { sslmode: 'require' })).toBe('disable');
    expect(() => sslModeOf('db', { sslmode: 'requier' })).toThrow('sslmode must be one of');
    expect(() => sslModeOf('db', { sslmode: 'require', sslrootcert: 'system' })).toThrow('needs sslmode=verify-full');
  });
});

test.each([
  ['', {}, undefined],
  ['', { PGSSLMODE: 'prefer' }, 'prefer'],
  ['?sslmode=require', { PGSSLMODE: 'disable' }, 'require'],
  ['?ssl=true', { PGSSLMODE: 'disable' }, 'verify-full'],
  ['?sslmode=no-verify', {}, 'require'],
])('DATABASE_URL with %j and the variables %j has the mode %s', (query, env, sslmode) => {
  expect(splitTls(`postgresql://me@db/store${query}`, env).tls.sslmode).toBe(sslmode);
});

test("DATABASE_URL keeps what is not about TLS, such as a Unix socket's folder", () => {
  const { connectionString } = splitTls('postgresql://me@/store?sslmode=require&host=/run/pg&password=a%20b%2B', {});
  const [base, query] = connectionString.split('?');
  expect(base).toBe('postgresql://me@/store');
  expect(Object.fromEntries(new URLSearchParams(query))).toEqual({ host: '/run/pg', password: 'a b+' });
});

describe.skipIf(!hasLocalPostgres || !findProgram(['openssl']))('on a real PostgreSQL', () => {
  const HOW = `SELECT CASE WHEN ssl THEN 'tls' ELSE 'plain' END AS how FROM pg_stat_ssl WHERE pid = pg_backend_pid()`;
  let server, plainUrl;
  beforeAll(async () => {
    server = await newTlsServer();
    plainUrl = (await newPostgresServer()).url;
  });
  const urlOf = (user, query, host = '127.0.0.1') =>
    `postgresql://${user}:s3cret@${host}:${server.port}/postgres?${query}`;

  const asEngine = (url) => withPostgres({ url }, async (session) => (await session.query(HOW))[0].how);
  async function asStore(url) {
    const connection = await connect({ url });
    return (await connection.pool.query(HOW).finally(() => connection.close())).rows[0].how;
  }
  function asLibpq(url) {
    const env = { HOME: newBareFolder().folder };
    const { stdout } = spawnSync(`${findPostgres()}/psql`, [url, '-XAtc', HOW], { encoding: 'utf8', env });
    return stdout.trim() || 'refused';
  }
  const outcomeOf = (connecting) => connecting.catch(() => 'refused');

  test.each(SSL_MODES)('sslmode=%s does what it does in libpq, for the store and for engines', async (mode) => {
    const [ours, theirs] = [server.authority, server.stranger].map((file) => `sslmode=${mode}&sslrootcert=${file}`);
    const urls = [
      ...['either', 'secure', 'plain'].flatMap((user) => [urlOf(user, `sslmode=${mode}`), urlOf(user, ours)]),
      urlOf('either', theirs),
      urlOf('secure', theirs),
      urlOf('secure', ours, 'localhost'),
      `${plainUrl}?${ours}`,
    ];
    const wanted = urls.map(asLibpq);
    expect(new Set(wanted)).toContain(mode === 'disable' ? 'plain' : 'tls');
    expect(wanted).toContain('refused');
    for (const [at, url] of urls.entries()) {
      expect([await outcomeOf(asEngine(url)), await outcomeOf(asStore(url))], url).toEqual([wanted[at], wanted[at]]);
    }
  });

  test('a failure names its cause and the setting, and no password', async () => {
    for (const [url, words] of [
      [`${plainUrl}?sslmode=verify-full`, /does not support SSL.*sslmode=disable/],
      [urlOf('either', 'sslmode=verify-full'), /not signed by a trusted authority.*sslrootcert=FILE/],
      [urlOf('either', `sslrootcert=${server.authority}`, 'localhost'), /another host name.*sslmode=verify-ca/],
      [urlOf('either', 'sslrootcert=missing.crt'), /the file that sslrootcert names does not exist/],
      [urlOf('secure', ''), /no encryption.*sslmode=verify-full/],
      [urlOf('secure', 'sslmode=prefer').replace('s3cret', 's3cret2'), /password authentication failed.*no encryption/],
    ]) {
      for (const { message } of [await asEngine(url).catch((e) => e), await openDatabase({ url }).catch((e) => e)]) {
        expect(message).toMatch(words);
        expect(message).not.toContain('s3cret');
      }
    }
  });

  test('a store opens at its second try, with all its connections', async () => {
    const database = await openDatabase({ url: urlOf('secure', 'sslmode=allow') });
    const ask = () => database.exclusively('lock', () => database.use((prisma) => prisma.$queryRawUnsafe(HOW)));
    expect([await ask(), await database.isUp()]).toEqual([[{ how: 'tls' }], true]);
    await database.close();
  });

  test("a store takes a client's certificate, and libpq's variables", async () => {
    vi.stubEnv('PGSSLROOTCERT', server.authority);
    expect(await asStore(urlOf('certified', `sslcert=${server.sslcert}&sslkey=${server.sslkey}`))).toBe('tls');
    expect(await outcomeOf(asStore(urlOf('certified', '')))).toBe('refused');
  });
});
