import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { freePort } from '../../scripts/postgres.js';
import { fileOf } from '../job';
import type { HttpPeer, Rule } from './part';
import { CERBOS } from './programs';

const ACTION = 'select';

/** Cerbos indexes rules by role. But one role's allow beats another role's deny, so a deny must apply to all roles. */
function ruleOf({ effect, roles, tag, scope }: Rule): object {
  const conditions = [`${JSON.stringify(tag)} in R.attr.${effect}`];
  if (scope) conditions.push(`${JSON.stringify(scope)} in R.attr.scopes`);
  if (effect === 'deny') conditions.push(`hasIntersection(P.roles, ${JSON.stringify(roles)})`);
  return {
    actions: [ACTION],
    effect: `EFFECT_${effect.toUpperCase()}`,
    roles: effect === 'deny' ? ['*'] : roles,
    condition: { match: { expr: conditions.join(' && ') } },
  };
}

/** Cerbos holds no data, so each request carries the user's roles and the table's tags. */
export async function cerbos(rules: readonly Rule[]): Promise<HttpPeer> {
  const directory = fileOf('cerbos');
  mkdirSync(directory);
  const resourcePolicy = { resource: 'table', version: 'default', rules: rules.map(ruleOf) };
  writeFileSync(`${directory}/table.json`, JSON.stringify({ apiVersion: 'api.cerbos.dev/v1', resourcePolicy }));
  const address = `127.0.0.1:${await freePort()}`;
  const config = {
    server: { httpListenAddr: address, grpcListenAddr: `127.0.0.1:${await freePort()}`, metricsEnabled: false },
    storage: { driver: 'disk', disk: { directory, watchForChanges: false } },
    telemetry: { disabled: true },
  };
  writeFileSync(fileOf('cerbos.json'), JSON.stringify(config));
  spawn(CERBOS, ['server', '--config', fileOf('cerbos.json'), '--log-level', 'error'], {
    stdio: 'ignore',
  }).unref();
  return {
    url: `http://${address}/api/check/resources`,
    bodyOf: ({ request, roles, table: { scopes, tags } }) => ({
      // A principal must have a role.
      principal: { id: request.user, roles: roles.length > 0 ? roles : ['none'] },
      resources: [{ actions: [ACTION], resource: { kind: 'table', id: request.object, attr: { scopes, ...tags } } }],
    }),
    isAllowed: (reply) => JSON.parse(reply).results[0].actions[ACTION] === 'EFFECT_ALLOW',
  };
}
