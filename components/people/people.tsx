'use client';

import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Directory } from '@/components/console/directory';
import { capital } from '@/components/ui/format';
import { Segmented } from '@/components/ui/segmented';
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
  const { Details, Dialog, empty } = KINDS[kind];
  const tabs = (
    <Segmented
      label="Kind"
      className="w-full"
      value={kind}
      options={offered.map((value) => ({ value, label: `${capital(value)}s` }))}
      onChange={(next) => void set({ kind: next, name: null, q: null, page: null })}
    />
  );
  return (
    <Directory
      key={kind}
      kind={kind}
      title="People"
      lead="Users, the groups that they are in, and the roles that they hold."
      creator={<Dialog />}
      above={tabs}
      empty={empty}
    >
      {(name) => <Details name={name} />}
    </Directory>
  );
}
