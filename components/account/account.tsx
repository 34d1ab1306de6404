'use client';

import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { Screen } from '@/components/ui/screen';
import { Credentials } from './credentials';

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
      </div>
    </Screen>
  );
}
