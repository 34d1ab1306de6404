import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { freePort } from '../../scripts/postgres.js';
import { fileOf } from '../job';
import type { Case, HttpPeer, Rule } from './part';
import { OPA } from './programs';

const POLICY = `package bench

default allow := false

allow if {
	matches("allow")
	not matches("deny")
}

matches(effect) if {
	table := data.tables[input.object]
	rule := data.rules[effect][table.tags[effect][_]][table.scopes[_]]
	data.roles[input.user][rule[_]]
}
`;

/** Each user's roles and each table's tags are data, and the rules are indexed by effect, tag and scope. */
export async function opa(rules: readonly Rule[], cases: readonly Case[]): Promise<HttpPeer> {
  const index: Record<string, Record<string, Record<string, string[]>>> = {};
  for (const { effect, tag, scope = '', roles } of rules)
    (((index[effect] ??= {})[tag] ??= {})[scope] ??= []).push(...roles);
  const setOf = (names: string[]) => Object.fromEntries(names.map((name) => [name, true]));
  const data = {
    rules: index,
    roles: Object.fromEntries(cases.map(({ request, roles }) => [request.user, setOf(roles)])),
    tables: Object.fromEntries(
      cases.map(({ request, table }) => [request.object, { ...table, scopes: ['', ...table.scopes] }]),
    ),
  };
  const files = [fileOf('opa.rego'), fileOf('opa.json')] as const;
  writeFileSync(files[0], POLICY);
  writeFileSync(files[1], JSON.stringify(data));
  const address = `127.0.0.1:${await freePort()}`;
  const options = [
    '--addr',
    address,
    '--log-level',
    'error',
    '--skip-version-check',
    '--optimize-store-for-read-speed',
  ];
  spawn(OPA, ['run', '--server', ...options, ...files], { stdio: 'ignore' }).unref();
  return {
    url: `http://${address}/v1/data/bench/allow`,
    bodyOf: ({ request: { user, object } }) => ({ input: { user, object } }),
    isAllowed: (reply) => JSON.parse(reply).result,
  };
}
