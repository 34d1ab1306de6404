import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { NamesPicker } from '@/components/console/pickers';
import { RelatedCard } from '@/components/console/related-card';
import { ChangeDialog } from '@/components/form/change-dialog';
import { useValue } from '@/components/form/fields';
import { Field } from '@/components/form/form';
import { Opens } from '@/components/form/opens';
import type { Change, Kind } from '@/lib/model/change';
import type { Intent, PeopleFact } from '@/lib/services/access/authority';
import type { Ref } from '@/lib/services/refs';

export type PersonKind = 'user' | 'group' | 'role';

/** A tie joins a user or group (the holder) to a group that it is in, or a role that it holds. */
const TIES = {
  groups: { title: 'In groups', empty: 'In no group.', add: 'Join a group', kinds: ['group'], holder: 'self' },
  roles: { title: 'Roles', empty: 'Holds no role.', add: 'Give a role', kinds: ['role'], holder: 'self' },
  members: {
    title: 'Members',
    empty: 'It has no members.',
    add: 'Add members',
    kinds: ['user', 'group'],
    holder: 'other',
  },
  holders: {
    title: 'Held by',
    empty: 'Nobody holds it.',
    add: 'Give it to',
    kinds: ['user', 'group'],
    holder: 'other',
  },
} as const;

function tie(holder: Ref, to: Ref, on: boolean): Change {
  const who = { kind: holder.kind as 'user' | 'group', name: holder.name };
  if (to.kind === 'role') return { op: on ? 'role.give' : 'role.take', role: to.name, ...who };
  return { op: on ? 'group.addMember' : 'group.removeMember', group: to.name, ...who };
}

function Chosen({ kinds }: { kinds: readonly Kind[] }): ReactNode {
  const [refs, set] = useValue<Ref[]>('refs');
  return (
    <Field path="name" label={kinds.length > 1 ? 'Users and groups' : kinds[0] === 'role' ? 'Roles' : 'Groups'}>
      {(control) => <NamesPicker {...control} kinds={kinds} value={refs} onChange={set} />}
    </Field>
  );
}

/** Whether the viewer may be told this about someone. About themselves they always may. */
export function useKnows({ kind, name }: Ref, fact: PeopleFact): boolean {
  const { viewer } = useConsole();
  return viewer.knows[fact] || (kind === 'user' && name === viewer.name);
}

export function TiesCard({ of, relation }: { of: Ref & { kind: PersonKind }; relation: keyof typeof TIES }): ReactNode {
  const { title, empty, add, kinds, holder } = TIES[relation];
  const isOfRoles = relation === 'roles' || relation === 'holders';
  if (!useKnows(of, isOfRoles ? 'holders' : 'members')) return null;
  const intent: Intent = { to: isOfRoles ? 'role.give' : 'group.update' };
  const pair = (other: Ref): [Ref, Ref] => (holder === 'self' ? [of, other] : [other, of]);
  const adder = (
    <Opens intent={intent} label={add} small icon={Plus}>
      <ChangeDialog<{ refs: Ref[] }>
        title={`${of.name}: ${add.toLowerCase()}`}
        verb="Save"
        initial={{ refs: [] }}
        changes={({ refs }) => refs.map((other) => tie(...pair(other), true))}
        ready={({ refs }) => refs.length > 0}
      >
        <Chosen kinds={kinds} />
      </ChangeDialog>
    </Opens>
  );
  return (
    <RelatedCard
      {...of}
      relation={relation}
      title={title}
      empty={empty}
      actions={adder}
      removal={{
        intent: () => intent,
        write: (other) => {
          const [who, to] = pair(other);
          const what = to.kind === 'role' ? `role ${to.name} from ${who.name}` : `${who.name} from group ${to.name}`;
          return {
            title: `Remove ${what}?`,
            verb: 'Remove',
            changes: [tie(who, to, false)],
          };
        },
      }}
    />
  );
}
