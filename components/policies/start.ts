import type { Query } from '@/components/console/paths';
import { BLANK_BINDING, type PolicyForm } from './draft';

/** What a link can fill in of a new policy. Without a user, the policy is for everyone. */
export interface Start extends Query {
  readonly start: 'allow' | 'mask';
  readonly called: string;
  readonly tag: string;
  readonly value?: string;
  readonly user?: string;
  readonly scope?: string;
}

export function startOf(query: Pick<URLSearchParams, 'get'>, blank: PolicyForm): PolicyForm | undefined {
  const given = (key: 'start' | 'called' | 'tag' | 'value' | 'user' | 'scope'): string => query.get(key) ?? '';
  if (given('start') !== 'allow' && given('start') !== 'mask') return undefined;
  const [value, user] = [given('value'), given('user')];
  return {
    ...blank,
    name: given('called'),
    kind: given('start') === 'mask' ? 'MASK' : 'ALLOW',
    bindings: [{ tag: given('tag'), selector: value ? { type: 'TAG_VALUE', value } : BLANK_BINDING.selector }],
    content: {
      ...blank.content,
      subjects: user ? { users: [user] } : { everyone: true },
      scope: given('scope'),
    },
  };
}
