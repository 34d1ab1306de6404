'use client';

import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Screen } from '@/components/ui/screen';
import { PolicyEditor } from './policy-editor';
import { startOf } from './start';

function ExistingPolicy({ name }: { name: string }): ReactNode {
  const query = useView('policy', { name }, { fresh: true });
  // Once the form is open it stays, with what was typed, even if the policy is deleted meanwhile.
  if (query.data) return <PolicyEditor latest={query.data} gone={query.error?.failure.kind === 'missing'} />;
  return (
    <Screen title="Policy">
      <Loaded query={query} framed>
        {() => null}
      </Loaded>
    </Screen>
  );
}

export function PolicyScreen(): ReactNode {
  const query = useSearchParams();
  const name = query.get('name');
  return name === null ? <PolicyEditor start={startOf(query)} /> : <ExistingPolicy key={name} name={name} />;
}
