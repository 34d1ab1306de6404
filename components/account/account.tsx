'use client';

import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { Screen } from '@/components/ui/screen';
import { Credentials } from './credentials';
import { Invitation } from './invitation';

function OwnInvitation({ user }: { user: string }): ReactNode {
  const { data } = useView('user', { name: user });
  return data ? <Invitation user={user} of={data.invitation} /> : null;
}

export function Account(): ReactNode {
  const { name, isAdministrator } = useConsole().viewer;
  const lead = (
    <>
      You are signed in as <Name>{name}</Name>
      {isAdministrator && ', the server’s administrator'}.
    </>
  );
  return (
    <Screen title="Account" lead={lead}>
      <div className="max-w-4xl space-y-4">
        <Credentials user={name} />
        <OwnInvitation user={name} />
      </div>
    </Screen>
  );
}
