import { expect, test } from 'vitest';
import { captureConsole, createLog } from './log';

const ENV = {
  DATABASE_URL: 'postgresql://app:p%40ss"word@db.example/prod',
  TAGWARDEN_ADMIN_PASSWORD: 'open "sesame"',
  TAGWARDEN_ADMIN_TOKEN: 'the-admins-own',
  TAGWARDEN_OIDC_CLIENT_SECRET: 'between-us',
  NEXTAUTH_SECRET: 'seals-sessions',
};

function captured(env = ENV) {
  const lines = [];
  const target = {};
  const log = createLog(env, { write: (line) => lines.push(JSON.parse(line)) }, () => ({ requestId: 'r1' }));
  captureConsole(log, target);
  return { lines, log, ...target };
}

test('a fault is one line of JSON, with its request and its stack', () => {
  const { lines, error, warn } = captured();
  error('\u001b[31mIt\nbroke\u001b[0m', new TypeError('no such thing'));
  warn('100%s sure');
  expect(lines).toMatchObject([
    {
      level: 'error',
      requestId: 'r1',
      msg: 'It\nbroke',
      err: { type: 'TypeError', message: 'no such thing', stack: expect.stringContaining('log.test.ts') },
    },
    { level: 'warn', msg: '100%s sure' },
  ]);
});

test.each([
  ...Object.values(ENV).map((secret) => [`it was ${secret} then`, secret]),
  ['password p@ss"word refused', 'p@ss'],
  ['cannot reach postgres://other.example/x', 'other.example'],
  ['GET https://me:hunter2@idp.example', 'hunter2'],
  ['Authorization: Bearer abc.def', 'abc.def'],
  ['Authorization: Basic dTpw', 'dTpw'],
  ['token tgw_A-b_9', 'A-b_9'],
  ['cookie: __Secure-next-auth.session-token=crumbs; a=b', 'crumbs'],
  ['/api/auth/callback/oidc?code=once&state=x', 'once'],
  ['https://host/invitation#come-in', 'come-in'],
  ['hash: "scrypt$1,2,3$salt$key"', 'salt'],
  ['id eyJhbGciOi.eyJzdWIi.sig', 'eyJzdWIi'],
])('a secret is hidden in a message, an error and its stack: %s', (text, secret) => {
  const { lines, error } = captured();
  error(text, new Error(text));
  for (const logged of [lines[0].msg, lines[0].err.message, lines[0].err.stack.split('\n')[0]]) {
    expect(logged).toContain('[hidden]');
    expect(logged).not.toContain(secret);
  }
});

test("a password in the query of the database's URL is hidden too", () => {
  const { lines, error } = captured({ DATABASE_URL: 'postgresql://app@db.example/prod?password=in-the-query' });
  error('in-the-query was refused');
  expect(lines[0].msg).toBe('[hidden] was refused');
});

test('the data that a library attaches to its error is left out', () => {
  const { lines, error } = captured();
  error('OAUTH_ERROR', { error: Object.assign(new Error('refused'), { body: 'unknown-1' }), tokens: 'unknown-2' });
  expect(lines[0]).toMatchObject({ msg: 'OAUTH_ERROR', err: { message: 'refused' } });
  expect(JSON.stringify(lines)).not.toContain('unknown-');
});

test('the level is a setting, and a wrong one is refused', () => {
  const { lines, warn, error } = captured({ TAGWARDEN_LOG_LEVEL: 'error' });
  warn('quiet');
  error('loud');
  expect(lines).toMatchObject([{ msg: 'loud' }]);
  expect(() => captured({ TAGWARDEN_LOG_LEVEL: 'loud' })).toThrow('TAGWARDEN_LOG_LEVEL is "loud". It takes one of');
});
