import type { Change } from '@/lib/model/change';
import { SYSTEM_ALL } from '@/lib/model/state';
import type { Ref } from '@/lib/services/refs';
import { scopeOf } from './draft';

export const OWNERS_TAG = 'Technical owners of a platform instance edit its tags';
export const TECHNICAL_OWNER = 'TECHNICAL_OWNER';

export interface OwnersTag {
  policy: string;
  role: string;
  /** Empty: every catalog. */
  catalog: string;
  tags: string[];
}

/** A policy can give `EDIT_TAGS` to whoever is an owner, but only a role gives `APPLY_TAG`: today's owners get one. */
export function ownersTagChanges({ policy, role, catalog, tags }: OwnersTag, owners: readonly Ref[]): Change[] {
  return [
    {
      op: 'policy.create',
      value: {
        name: policy,
        comment: 'Technical owners of a platform instance may edit the tags of everything in it',
        policyType: 'system_access_control',
        content: {
          actions: ['EDIT_TAGS'],
          subjects: { owners: [{ of: 'CATALOG', types: [TECHNICAL_OWNER] }] },
          ...(catalog && { scope: scopeOf(catalog) }),
        },
        bindings: [{ tag: SYSTEM_ALL.name }],
      },
    },
    {
      op: 'role.create',
      value: {
        name: role,
        comment: `The tags that technical owners may use. Give it to each new one. See the policy ${policy}`,
        grants: tags.map((fullName) => ({ type: 'TAG', fullName, allow: ['APPLY_TAG'] })),
      },
    },
    ...owners.map(({ kind, name }): Change => ({ op: 'role.give', role, kind: kind as 'user' | 'group', name })),
  ];
}
