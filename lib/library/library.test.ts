import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ROOT } from '@/scripts/project.js';
import { buildCommand } from '@/scripts/steps.js';
import { newBareFolder } from '@/test/databases';
import { check, explain, findings, isRefusal, load, plan, whatCan, whoCan } from '.';

const BUNDLE = `
version: 1
metalake: prod
users: [{ name: alice, roles: [analyst] }, { name: __proto__, roles: [analyst] }, { name: bob }]
roles: [{ name: analyst, grants: [{ type: CATALOG, fullName: lake, allow: [USE_CATALOG, USE_SCHEMA] }] }]
tags: [{ name: certified }, { name: pii }]
objects:
  - { type: TABLE, fullName: lake.s.orders, tags: [certified], columns: [{ name: __proto__, tags: [pii] }] }
  - { type: TABLE, fullName: lake.s.drafts, columns: [{ name: id }] }
policies:
  - name: read
    policyType: system_access_control
    content: { action: SELECT_TABLE, role: analyst, validUntil: 2999-01-01 }
    bindings: [{ tag: certified }]
  - name: mask
    policyType: system_column_mask
    content: { mask: { expression: "upper(value)" }, subjects: { everyone: true } }
    bindings: [{ tag: pii }]
`;
const request = { user: 'alice', action: 'SELECT_TABLE', object: 'lake.s.orders' };
const prod = await load(BUNDLE);

const refusalOf = (work) =>
  Promise.resolve()
    .then(work)
    .then(
      () => expect.unreachable(),
      (error) => (expect(isRefusal(error)).toBe(true), error),
    );

test('a loaded bundle is checked, explained and listed', () => {
  expect(JSON.stringify(check(prod, request))).toBe(
    '{"allowed":true,"reason":"ALLOWED","filter":null,"masks":{"__proto__":{"expression":"upper(value)"}},"hidden":[]}',
  );
  expect(check(prod, { ...request, activeRoles: [] }).reason).toBe('NO_TRAVERSAL');
  expect(check(prod, { ...request, at: '2999-01-01' }).reason).toBe('NO_ALLOW');
  expect(explain(prod, request).explanation.steps).toMatchObject([{ policy: 'read', route: { role: 'analyst' } }]);
  expect(whoCan(prod, { object: 'lake.s.orders' })).toStrictEqual({ users: ['__proto__', 'alice'] });
  expect(whatCan(prod, { user: 'alice', under: 'lake.s' })).toStrictEqual({ objects: ['lake.s.orders'] });
  expect(findings(prod)).toStrictEqual({ findings: [] });
  expect(findings(prod, { at: '3000-01-01' }).findings).toContainEqual(
    expect.objectContaining({ kind: 'DEAD_POLICY', policies: ['read'], users: [] }),
  );
});

test('a plan compares bundles that were loaded apart, as text or as an object', async () => {
  const edited = parse(BUNDLE);
  edited.objects[1].tags = ['certified'];
  edited.users.reverse();
  expect(plan(prod, await load(edited))).toStrictEqual({
    summary: { gained: 2, lost: 0, changed: 0 },
    changes: [{ kind: 'GAINED', action: 'SELECT_TABLE', users: ['__proto__', 'alice'], objects: ['lake.s.drafts'] }],
  });
});

test('changing an answer changes no later one', () => {
  Object.values(check(prod, request).masks)[0].expression = 'value';
  expect(Object.values(check(prod, request).masks)).toEqual([{ expression: 'upper(value)' }]);
});

test('the tests in every worked example pass through the library', async () => {
  let count = 0;
  for (const file of readdirSync('cases').filter((name) => name.endsWith('.yaml'))) {
    const text = readFileSync(join('cases', file), 'utf8');
    const metalake = await load(text);
    for (const { name, expect: wanted, ...asked } of parse(text).tests ?? []) {
      expect(check(metalake, asked), `${file}: ${name}`).toMatchObject(wanted);
      count++;
    }
  }
  expect(count).toBeGreaterThan(40);
});

test.each([
  [() => load(BUNDLE.replace('roles: [analyst]', 'roles: [Analyst]'), { file: 'p.yaml' }), /^p.yaml:4: .*"analyst"/],
  [() => load(Buffer.from(BUNDLE)), /not a Buffer/],
  [() => load(undefined), /A bundle is YAML or JSON text/],
  [() => load({ version: 1n }), /not JSON/],
  [() => check(load(BUNDLE), request), /await load/],
  [() => check(prod, { ...request, activeRole: [] }), /Did you mean "activeRoles"/],
  [() => check(prod, { ...request, action: 'CONSUME_TOPIC' }), /does not fit/],
  [() => check(prod, { ...request, at: '2027-01-01T10:00' }), /has no zone/],
  [() => check(prod), /Expected a mapping/],
  [() => whoCan(prod, { object: 'lake.s.order' }), /Did you mean "lake.s.orders"/],
  [() => whatCan(prod, { user: 'alise' }), /Did you mean "alice"/],
])('bad input is a refusal that says why: %#', async (work, message) => {
  expect((await refusalOf(work)).message).toMatch(message);
});

describe('a project that depends on the package', () => {
  const { folder } = newBareFolder();
  const write = (name, text) => writeFileSync(join(folder, name), text);

  // Only what `npm pack` ships, and the one dependency that the library does not bundle.
  beforeAll(async () => {
    await buildCommand();
    const packed = execFileSync('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], { cwd: ROOT });
    for (const { path } of JSON.parse(packed)[0].files) {
      mkdirSync(dirname(join(folder, 'node_modules/tagwarden', path)), { recursive: true });
      write(join('node_modules/tagwarden', path), readFileSync(join(ROOT, path)));
    }
    symlinkSync(join(ROOT, 'node_modules/libpg-query'), join(folder, 'node_modules/libpg-query'), 'junction');
  });

  test('runs it on plain node, where neither Next nor Prisma can be found', () => {
    write(
      'run.mjs',
      `import * as tagwarden from 'tagwarden';
       const prod = await tagwarden.load(${JSON.stringify(BUNDLE)});
       const found = ['next', '@prisma/client', 'pg', 'react'].filter((name) => {
         try { return import.meta.resolve(name); } catch { return false; }
       });
       const { reason } = tagwarden.check(prod, ${JSON.stringify(request)});
       console.log(JSON.stringify({ names: Object.keys(tagwarden), reason, found }));`,
    );
    expect(JSON.parse(execFileSync(process.execPath, ['run.mjs'], { cwd: folder }))).toEqual({
      names: ['check', 'explain', 'findings', 'isRefusal', 'load', 'plan', 'whatCan', 'whoCan'],
      reason: 'ALLOWED',
      found: [],
    });
  });

  test('type-checks against the shipped declarations, which catch its mistakes', () => {
    write(
      'use.mts',
      `import { check, explain, findings, isRefusal, load, plan, whatCan, whoCan, type Decision } from 'tagwarden';
       const prod = await load('', { file: 'prod.yaml' });
       const decision: Decision = check(prod, { user: 'a', action: 'SELECT_TABLE', object: 'c.s.t' });
       const names: readonly string[] = [...whoCan(prod, { object: 'c' }).users, ...whatCan(prod, { user: 'a' }).objects];
       const count: number = plan(prod, prod).summary.gained + findings(prod).findings.length;
       const lineOf = (error: unknown): number | undefined => (isRefusal(error) ? error.faults[0].line : undefined);
       explain(prod, { user: 'a', action: 'SELECT', object: 'c.s.t' });
       whoCan({ name: 'prod' }, { object: 'c' });
       const { steps } = explain(prod, { user: 'a', action: 'SELECT_TABLE', object: 'c.s.t' }).explanation;
       const rules: (string | undefined)[] = steps.map((step) => step.policy ?? step.privilege ?? step.effect);`,
    );
    const options = ['--noEmit', '--strict', '--module', 'nodenext', '--lib', 'es2022', '--pretty', 'false', 'use.mts'];
    const { stdout } = spawnSync(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), ...options], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect(stdout.match(/^\S+?\(\d+/gm), stdout).toEqual(['use.mts(7', 'use.mts(8']);
  });
});
