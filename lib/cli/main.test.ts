import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { buildCommand } from '@/scripts/steps.js';

/** What bin/tagwarden.js starts. That also reads every source each time, to see whether the bundle is stale. */
const BIN = 'dist/cli/main.js';
beforeAll(buildCommand);
const SAMPLE = 'public/sample-company.yaml';
const folder = mkdtempSync(join(tmpdir(), 'tagwarden-cli-'));
afterAll(() => rmSync(folder, { recursive: true }));

function file(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

const run = (...args) => spawnSync(process.execPath, [BIN, ...args], { encoding: 'utf8' });

function json(...args) {
  const { status, stdout } = run(...args, '--json');
  return { status, ...JSON.parse(stdout) };
}

const WORLD = `version: 1
metalake: m
users: [{ name: alice, roles: [staff, analyst] }, { name: "bob\\e[2J", roles: [staff] }]
roles: [{ name: staff, grants: [{ type: CATALOG, fullName: c, allow: [USE_CATALOG, USE_SCHEMA] }] }, { name: analyst }]
tags: [{ name: certified }]
objects: [{ type: TABLE, fullName: c.s.orders, tags: [certified] }, { type: TABLE, fullName: c.s.drafts }]
policies:
  - name: read
    policyType: access_control
    content: { action: SELECT_TABLE, role: analyst, validUntil: 2999-01-01 }
    bindings: [{ tag: certified }]
`;
const world = file('world.yaml', WORLD);
const opened = file('opened.yaml', WORLD.replace('role: analyst', 'role: staff'));
const ASK = ['check', world, '--user', 'alice', '--action', 'SELECT_TABLE', '--object', 'c.s.orders'];
const REQUEST = { user: 'alice', action: 'SELECT_TABLE', object: 'c.s.orders' };

const GUARDRAIL = 'guardrails: [{ name: analysts only, tag: certified, except: { roles: [analyst] } }]';
const guarded = file('guarded.yaml', WORLD + GUARDRAIL);
const breached = file('breached.yaml', WORLD.replace('role: analyst', 'role: staff') + GUARDRAIL);
const VIOLATIONS = [{ object: 'c.s.orders', users: ['bob\u001b[2J'] }];

describe('tagwarden test', () => {
  it('runs guardrails too, and names their counterexamples', () => {
    expect(json('test', guarded, breached)).toMatchObject({
      status: 1,
      passed: 1,
      failed: 1,
      failures: [{ file: breached, kind: 'guardrail', name: 'analysts only', violations: VIOLATIONS }],
    });
    expect(run('test', breached).stdout).toMatch(/1 user: bob\\u001b\[2J\s+1 object: c.s.orders/);
  });

  it.each(readdirSync('cases'))('passes every test of cases/%s', (name) => {
    const passed = parse(readFileSync(`cases/${name}`, 'utf8')).tests.length;
    expect(json('test', `cases/${name}`)).toEqual({ status: 0, passed, failed: 0, failures: [] });
  });

  it('names a test that fails, and exits with 1', () => {
    const failing = file(
      'failing.yaml',
      `${WORLD}tests: [${JSON.stringify({ name: 'no', ...REQUEST, expect: { allowed: false } })}]`,
    );
    expect(json('test', world, failing)).toMatchObject({
      status: 1,
      passed: 0,
      failed: 1,
      failures: [{ file: failing, name: 'no' }],
    });
    expect(run('test', failing).stdout).toContain('It is allowed, but must be refused.');
  });

  it('fails a test whose object is misspelt, and a guardrail whose scope is', () => {
    const test = { name: 'no', ...REQUEST, object: `${REQUEST.object}x`, expect: { allowed: false } };
    const guardrail = { name: 'g', tag: 'system_all', scope: { catalog: 'nowhere' } };
    const misspelt = file(
      'misspelt.yaml',
      `${WORLD}tests: [${JSON.stringify(test)}]\nguardrails: [${JSON.stringify(guardrail)}]`,
    );
    expect(json('test', misspelt)).toMatchObject({
      status: 1,
      failures: [
        { problems: [expect.stringContaining(`Did you mean "${REQUEST.object}"?`)] },
        { problems: [expect.stringContaining('guards nothing')] },
      ],
    });
  });
});

describe('tagwarden check', () => {
  it('exits with 0 when it allows, and shows the path', () => {
    expect(json(...ASK)).toEqual({
      status: 0,
      allowed: true,
      reason: 'ALLOWED',
      filter: null,
      masks: {},
      hidden: [],
      explanation: expect.any(Object),
    });
    expect(run(...ASK).stdout).toContain('alice → role analyst\n    tag certified on table c.s.orders');
  });

  it('exits with 1 when it denies, and shows near misses', () => {
    expect(run(...ASK, '--at', '2999-01-01')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('policy read (date)'),
    });
  });

  it('heeds active roles, and warns of one that does not exist', () => {
    expect(json(...ASK, '--roles', 'staff,analyst').reason).toBe('ALLOWED');
    expect(json(...ASK, '--roles', '').reason).toBe('NO_TRAVERSAL');
    expect(run(...ASK, '--roles', 'staff,Analyst')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Did you mean "analyst"?'),
    });
  });

  it('denies an unknown user, and offers the nearest', () => {
    expect(run(...ASK, '--user', 'Alice')).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/UNKNOWN_USER[^]*"alice"\?/),
    });
  });

  it('answers a batch line by line, with an error in the place of a bad request', () => {
    const requests = [
      REQUEST,
      { ...REQUEST, action: 'USE_MODEL' },
      { ...REQUEST, activeRoles: ['staff', 'Analyst'] },
      { ...REQUEST, at: '2999-01-01' },
      { ...REQUEST, activeRole: [] },
    ];
    const batch = file(
      'batch.jsonl',
      `\uFEFF${requests.map((request) => JSON.stringify(request)).join('\r\n')}\r\n\r\n{oops\r\n`,
    );
    const { status, stdout, stderr } = run('check', world, '--batch', batch, '--json');
    expect(status).toBe(0);
    expect(stderr).toContain('There is no role "Analyst"');
    expect(stderr).toContain('3 lines of the batch could not be decided');
    expect(
      stdout
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line))
        .map(({ reason, error }) => reason ?? error),
    ).toEqual([
      'ALLOWED',
      expect.stringContaining('Line 2: USE_MODEL does not fit'),
      'NO_ALLOW',
      'NO_ALLOW',
      expect.stringContaining('Did you mean "activeRoles"?'),
      expect.stringContaining('Line 7: "{oops" is not JSON'),
    ]);
  });

  it('stops quietly when its reader leaves', async () => {
    const batch = file('long.jsonl', `${JSON.stringify(REQUEST)}\n`.repeat(50_000));
    const child = spawn(process.execPath, [BIN, 'check', world, '--batch', batch, '--json']);
    child.stdout.once('data', () => child.stdout.destroy());
    expect(await Promise.all([text(child.stderr), once(child, 'exit')])).toEqual(['', [0, null]]);
  });
});

describe('tagwarden access', () => {
  it('lists who can, and what one can', () => {
    expect(json('access', world, '--object', 'c.s.orders')).toEqual({ status: 0, users: ['alice'] });
    expect(json('access', world, '--user', 'alice')).toEqual({ status: 0, objects: ['c.s.orders'] });
    expect(json('access', world, '--user', 'alice', '--under', 'c.s.drafts')).toEqual({ status: 0, objects: [] });
    expect(json('access', world, '--user', 'alice', '--action', 'MODIFY_TABLE').objects).toEqual([]);
  });

  it('sends no control character of a name to the terminal', () => {
    expect(run('access', opened, '--object', 'c.s.orders').stdout).toBe(
      '2 users may read c.s.orders:\n  alice\n  bob\\u001b[2J\n',
    );
  });
});

describe('tagwarden findings', () => {
  it('tells people of an unused policy once, and gives programs each of its findings', () => {
    const asked = ['findings', SAMPLE, '--at', '2026-12-25'];
    expect(run(...asked).stdout.match(/black_friday_war_room/g)).toHaveLength(1);
    const own = json(...asked).findings.filter(({ policies }) => policies.includes('black_friday_war_room'));
    expect(own.map(({ kind }) => kind)).toEqual(['DEAD_POLICY', 'REDUNDANT']);
  });

  it('exits with 1 only if there is an error', () => {
    const { status, findings } = json('findings', SAMPLE, '--at', '2026-12-25');
    expect(status).toBe(1);
    expect(findings[0]).toMatchObject({
      kind: 'CONFLICT',
      severity: 'error',
      policies: ['analyst_read_certified_finance', 'deny_restricted'],
      grants: [],
      users: expect.arrayContaining(['alice.moreau']),
      objects: ['lakehouse.finance.payroll_journal'],
    });
    expect(run('findings', world, '--at', '2999-01-01')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('warning DEAD_POLICY'),
    });
  });
});

describe('tagwarden plan', () => {
  it('gives the headline and the checks that break, in every form', () => {
    const headline = '1 person gains read on 1 table';
    expect(json('plan', guarded, breached)).toMatchObject({
      status: 0,
      headline,
      risks: [],
      broken: [{ kind: 'guardrail', name: 'analysts only', violations: VIOLATIONS }],
    });
    expect(run('plan', guarded, breached).stdout).toMatch(new RegExp(`^${headline}.*✗ guardrail: analysts only`, 's'));
    expect(run('plan', guarded, breached, '--markdown').stdout).toContain(`**${headline}.**`);
  });

  it('gives who gains and loses', () => {
    expect(json('plan', world, opened)).toMatchObject({
      status: 0,
      summary: { gained: 1, lost: 0, changed: 0 },
      changes: [{ kind: 'GAINED', action: 'SELECT_TABLE', users: ['bob\u001b[2J'], objects: ['c.s.orders'] }],
    });
    expect(json('plan', opened, world, '--summary')).toEqual({
      status: 0,
      summary: { gained: 0, lost: 1, changed: 0 },
    });
    expect(json('plan', world, world).changes).toEqual([]);
    expect(run('plan', opened, world).stdout).toContain('LOST SELECT_TABLE');
  });
});

describe('bad input or usage', () => {
  const faulty = file('faulty.yaml', WORLD.replace('tag: certified', 'tag: Certified'));
  it.each([
    ['Usage:', []],
    ['Did you mean check?', ['chek']],
    ['Missing: --action, --object', ASK.slice(0, 4)],
    ['Did you mean "SELECT_TABLE"?', [...ASK, '--action', 'select_table']],
    ['does not fit', [...ASK, '--action', 'USE_MODEL']],
    ['has no zone', [...ASK, '--at', '2027-01-01T09:00']],
    ['cannot be used with', [...ASK, '--batch', world]],
    ['cannot be used with', ['plan', world, world, '--markdown', '--json']],
    ['Give --object', ['access', world]],
    ['Did you mean "c.s.orders"', ['access', world, '--object', 'c.s.Orders']],
    ['nothing.yaml: There is no such file.', ['findings', 'nothing.yaml']],
    ['not UTF-8', ['findings', file('latin1.yaml', Buffer.from('metalake: Zoë\n', 'latin1'))]],
    [
      'faulty.yaml:11: There is no tag "Certified". Did you mean "certified"?',
      ['plan', 'nothing.yaml', faulty, '--json'],
    ],
  ])('exits with 2 and says: %s', (why, args) => {
    expect(run(...args)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(why) });
  });

  it('is not what asking for help is', () => {
    expect(run('plan', '--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('--summary') });
  });
});

describe('the SQL parser, which is loaded only when needed', () => {
  const masking = (mask) => `[{ name: p, policyType: system_column_mask, content: { subjects: {}, ${mask} } }]`;

  it.each([
    `policies: ${masking('mask: { expression: "other" }')}`,
    `polices: ${masking('msk: { expression: "other" }')}`,
    'policies: [{ name: p, policyType: system_row_filter, content: { subjects: {}, filtr: "a;" } }]',
  ])('is there for %s', (policies) => {
    const { status, stderr } = run('test', file('sql.yaml', `version: 1\nmetalake: m\n${policies}`));
    expect(status).toBe(2);
    expect(stderr).toMatch(/^(\S+sql\.yaml:3: .*\n)+$/);
  });
});

describe('plan --as', () => {
  const DELEGATED = `${WORLD.replace(
    '{ name: analyst }',
    '{ name: analyst, grants: [{ type: METALAKE, allow: [APPLY_TAG, EDIT_TAGS] }] }',
  ).replace('users: [', 'users: [{ name: pat }, ')}owners: [{ user: pat }]\n`;
  const old = file('old.yaml', DELEGATED);
  const certified = file('certified.yaml', DELEGATED.replace('c.s.drafts', 'c.s.drafts, tags: [certified]'));
  const untagged = file('untagged.yaml', DELEGATED.replace(', tags: [certified] }', ' }'));
  const on = (type, name) => ({ type, name });

  it('exits 0 for a change that the user may make', () => {
    expect(json('plan', old, untagged, '--as', 'alice')).toMatchObject({ status: 0, authorized: true, missing: [] });
    expect(json('plan', old, certified, '--as', 'pat')).toMatchObject({ status: 0, authorized: true });
  });

  it('exits 1 with what is missing, by both checks', () => {
    const widening = { privilege: 'MANAGE_GRANTS', on: on('TABLE', 'c.s.drafts') };
    expect(json('plan', old, certified, '--as', 'alice', '--summary')).toMatchObject({
      status: 1,
      authorized: false,
      proposable: true,
      missing: [widening],
    });
    expect(json('plan', old, certified, '--as', 'bob\x1b[2J').missing).toEqual([
      { privilege: 'APPLY_TAG', on: on('TAG', 'certified') },
      { privilege: 'EDIT_TAGS', on: on('TABLE', 'c.s.drafts') },
      widening,
    ]);
  });

  it('says so in words, and in Markdown', () => {
    expect(run('plan', old, certified, '--as', 'alice').stdout).toContain('MANAGE_GRANTS on the table "c.s.drafts"');
    expect(run('plan', old, certified, '--as', 'alice', '--markdown').stdout).toContain('but can propose it');
  });

  it('gives no rights to a user whom only the new file makes an owner, and exits 2 for an unknown one', () => {
    const usurped = file('usurped.yaml', DELEGATED.replaceAll('pat', 'eve'));
    expect(json('plan', old, usurped, '--as', 'eve')).toMatchObject({ status: 1, authorized: false });
    expect(run('plan', old, usurped, '--as', 'alcie')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"alice"'),
    });
  });
});

describe('convert', () => {
  const sheet = (...rows) => file('tags.csv', ['catalog,schema,table,tag', ...rows, ''].join('\n'));

  it('prints a bundle that loads, and the skips on standard error', () => {
    const { status, stdout, stderr } = run('convert', sheet('c,s,t,pii', 'c,s,t,system_all'), '--source', 'team');
    expect([status, stderr]).toEqual([0, expect.stringMatching(/Skipped \(1\)\n.*tags.csv, row 3: .*built in/)]);
    expect(parse(stdout).objects.at(-1)).toMatchObject({ tags: ['pii'], origins: [{ source: 'team', tags: ['pii'] }] });
    expect(run('findings', file('converted.yaml', stdout)).status).toBe(0);
  });

  it('syncs a bundle in place, keeps its fingerprint, and drops what has gone only on request', () => {
    const into = file('into.yaml', `${WORLD}fingerprint: abc\n`);
    chmodSync(into, 0o600);
    const { ino } = statSync(into);
    run('convert', sheet('c,s,ORDERS,pii', 'c,s,extra,pii'), '--into', into, '--output', into);
    // Replaced in one step, not overwritten.
    expect([statSync(into).ino === ino, statSync(into).mode & 0o777]).toEqual([false, 0o600]);
    const tags = ({ objects }) => Object.fromEntries(objects.slice(2).map(({ fullName, tags }) => [fullName, tags]));
    expect(tags(parse(readFileSync(into, 'utf8')))['c.s.orders']).toEqual(['certified', 'pii']);
    const { stdout, stderr } = run('convert', sheet('c,s,drafts,pii'), '--into', into);
    expect([parse(stdout).fingerprint, stderr]).toEqual(['abc', expect.stringContaining('TABLE c.s.extra')]);
    const left = { 'c.s.drafts': ['pii'], 'c.s.orders': ['certified'] };
    expect(tags(parse(stdout))).toStrictEqual({ ...left, 'c.s.extra': undefined });
    expect(tags(json('convert', sheet('c,s,drafts,pii'), '--into', into, '--drop-missing'))).toStrictEqual(left);
  });

  it('takes a catalog and a mapping', () => {
    const mapping = file('mapping.json', JSON.stringify([{ header: 'Ding', field: 'table' }]));
    const { objects } = json(
      'convert',
      file('odd.csv', 'schema,Ding,tag\ns,t,pii\n'),
      '--catalog',
      'k',
      '--mapping',
      mapping,
    );
    expect(objects.at(-1)).toMatchObject({ fullName: 'k.s.t', tags: ['pii'] });
  });

  it('exits with 2 and writes nothing if a file is bad', () => {
    const into = file('kept.yaml', WORLD);
    const { status, stdout, stderr } = run(
      'convert',
      file('cut.json', '[{"entityUrn": "urn'),
      '--into',
      into,
      '--output',
      into,
    );
    expect([status, stdout, readFileSync(into, 'utf8')]).toEqual([2, '', WORLD]);
    expect(stderr).toMatch(/cut.json:1: .*cut off/);
  });
});
