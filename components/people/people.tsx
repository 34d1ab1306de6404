'use client';

import { IdCard, Plus, User, Users } from 'lucide-react';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Directory } from '@/components/console/directory';
import { Opens } from '@/components/form/opens';
import { Screen } from '@/components/ui/screen';
import { Segmented } from '@/components/ui/segmented';
import { GroupDetails, RoleDetails, UserDetails } from './details';
import { GroupDialog, RoleDialog, UserDialog } from './dialogs';
import type { PersonKind } from './ties';

const KINDS = {
  user: {
    label: 'Users',
    Details: UserDetails,
    Dialog: UserDialog,
    icon: User,
    text: 'Add the people whose access you govern.',
  },
  group: {
    label: 'Groups',
    Details: GroupDetails,
    Dialog: GroupDialog,
    icon: Users,
    text: 'A group holds users and other groups, and gives them its roles.',
  },
  role: {
    label: 'Roles',
    Details: RoleDetails,
    Dialog: RoleDialog,
    icon: IdCard,
    text: 'Policies name roles, such as analyst. A role’s grants give the way into catalogs and schemas.',
  },
};

const NAMES = Object.keys(KINDS) as PersonKind[];
const PARSERS = {
  kind: parseAsStringLiteral(NAMES),
  name: parseAsString,
  q: parseAsString,
  page: parseAsString,
};

export function People(): ReactNode {
  const { knows } = useConsole().viewer;
  const [url, set] = useQueryStates(PARSERS, { history: 'push' });
  // Anyone can look at themselves.
  const offered = NAMES.some((each) => knows[each]) ? NAMES.filter((each) => knows[each]) : (['user'] as const);
  const kind = url.kind ?? offered[0] ?? 'user';
  const { Details, Dialog, icon, text } = KINDS[kind];
  const create = (
    <Opens intent={{ to: `${kind}.create` }} label={`New ${kind}`} look="primary" icon={Plus}>
      <Dialog />
    </Opens>
  );
  const tabs = (
    <Segmented
      label="Kind"
      className="w-full"
      value={kind}
      options={offered.map((value) => ({ value, label: KINDS[value].label }))}
      onChange={(next) => void set({ kind: next, name: null, q: null, page: null })}
    />
  );
  return (
    <Screen title="People" lead="Users, their groups and roles, and what each is granted." actions={create}>
      <Directory key={kind} kind={kind} above={tabs} empty={{ icon, title: `No ${kind}s yet`, text }}>
        {(name) => <Details name={name} />}
      </Directory>
    </Screen>
  );
}
