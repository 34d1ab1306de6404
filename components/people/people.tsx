'use client';

import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Directory } from '@/components/console/directory';
import { capital } from '@/components/ui/format';
import { Screen } from '@/components/ui/screen';
import { Segmented } from '@/components/ui/segmented';
import { Attributes } from './attributes';
import { GroupDetails, RoleDetails, UserDetails } from './details';
import { GroupDialog, RoleDialog, UserDialog } from './dialogs';
import type { PersonKind } from './ties';

const KINDS = {
  user: { Details: UserDetails, Dialog: UserDialog, empty: 'Add the people whose access you govern.' },
  group: {
    Details: GroupDetails,
    Dialog: GroupDialog,
    empty: 'A group holds users and other groups, and gives them its roles.',
  },
  role: {
    Details: RoleDetails,
    Dialog: RoleDialog,
    empty: 'Policies name roles, such as analyst. A role can also hold grants, such as permission to enter a catalog.',
  },
};

const NAMES = [...(Object.keys(KINDS) as PersonKind[]), 'attribute'] as const;
const HEADING = {
  title: 'People',
  lead: 'Users, the groups that they are in, the roles that they hold, and their attributes.',
};
const PARSERS = {
  kind: parseAsStringLiteral(NAMES),
  name: parseAsString,
  value: parseAsString,
  q: parseAsString,
  page: parseAsString,
};

export function People(): ReactNode {
  const { knows } = useConsole().viewer;
  const [url, set] = useQueryStates(PARSERS, { history: 'push' });
  // Anyone can look at themselves.
  const known = NAMES.filter((each) => knows[each === 'attribute' ? 'attributes' : each]);
  const offered = known.length > 0 ? known : (['user'] as const);
  const kind = url.kind ?? offered[0] ?? 'user';
  const tabs = (
    <Segmented
      label="Kind"
      className="w-full *:px-1!"
      value={kind}
      options={offered.map((value) => ({ value, label: `${capital(value)}s` }))}
      onChange={(next) => void set({ kind: next, name: null, value: null, q: null, page: null })}
    />
  );
  if (kind === 'attribute')
    return (
      <Screen {...HEADING}>
        <Attributes above={tabs} />
      </Screen>
    );
  const { Details, Dialog, empty } = KINDS[kind];
  return (
    <Directory key={kind} kind={kind} {...HEADING} creator={<Dialog />} above={tabs} empty={empty}>
      {(name) => <Details name={name} />}
    </Directory>
  );
}
