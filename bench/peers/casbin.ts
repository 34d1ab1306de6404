import { createRequire } from 'node:module';
import type { Peer, Rule } from './part';

// Its CommonJS build, which is the faster of the two.
const { newEnforcer, newModelFromString }: typeof import('casbin') = createRequire(import.meta.url)('casbin');

const MODEL = `
[request_definition]
r = roles, tags, scopes
[policy_definition]
p = role, tag, scope, eft
[policy_effect]
e = some(where (p.eft == allow)) && !some(where (p.eft == deny))
[matchers]
m = has(r.roles, p.role) && has(r.tags, p.tag) && has(r.scopes, p.scope)`;

const EVERYWHERE = '*';

/** A line for each role of each rule. A request carries sets, so that each test is one look-up. */
export async function casbin(rules: readonly Rule[]): Promise<Peer> {
  const enforcer = await newEnforcer(newModelFromString(MODEL));
  await enforcer.addFunction('has', (set: Set<string>, item: string) => set.has(item));
  for (const { effect, roles, tag, scope = EVERYWHERE } of rules) {
    for (const role of roles) await enforcer.addPolicy(role, `${effect} ${tag}`, scope, effect);
  }
  return (roles, { scopes, tags }) => {
    const seen = Object.entries(tags).flatMap(([effect, list]) => list.map((tag) => `${effect} ${tag}`));
    const request = [new Set(roles), new Set(seen), new Set([EVERYWHERE, ...scopes])];
    return () => enforcer.enforceSync(...request);
  };
}
