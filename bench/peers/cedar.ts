import { preparsePolicySet, statefulIsAuthorized } from '@cedar-policy/cedar-wasm/nodejs';
import type { Peer, Rule } from './part';

function policyOf({ effect, roles, tag, scope }: Rule): string {
  const conditions = [
    `resource.${effect}.contains(${JSON.stringify(tag)})`,
    `principal.roles.containsAny(${JSON.stringify(roles)})`,
  ];
  const resource = scope ? `resource in Scope::${JSON.stringify(scope)}` : 'resource';
  return `${effect === 'allow' ? 'permit' : 'forbid'} (principal, action, ${resource}) when { ${conditions.join(' && ')} };`;
}

/** The policies are parsed once. A call carries only the one user and the one table. */
export function cedar(rules: readonly Rule[]): Peer {
  const parsed = preparsePolicySet('bench', { staticPolicies: rules.map(policyOf).join('\n') });
  if (parsed.type !== 'success') throw new Error(`Cedar refuses the policies: ${parsed.errors[0]?.message}`);
  const principal = { type: 'User', id: 'user' };
  const resource = { type: 'Table', id: 'table' };
  return (roles, { scopes, tags }) => {
    const call = {
      principal,
      action: { type: 'Action', id: 'SELECT_TABLE' },
      resource,
      context: {},
      preparsedPolicySetId: 'bench',
      entities: [
        { uid: principal, attrs: { roles }, parents: [] },
        { uid: resource, attrs: tags, parents: scopes.map((id) => ({ type: 'Scope', id })) },
      ],
    };
    return () => {
      const answer = statefulIsAuthorized(call);
      if (answer.type !== 'success') throw new Error(`Cedar refuses a request: ${answer.errors[0]?.message}`);
      return answer.response.decision === 'allow';
    };
  };
}
