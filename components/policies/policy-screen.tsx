'use client';

import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Screen } from '@/components/ui/screen';
import { blankFor } from './draft';
import { PolicyEditor } from './policy-editor';
import { startOf } from './start';

export function PolicyScreen(): ReactNode {
  const url = useSearchParams();
  const name = url.get('name');
  return <PolicyPage key={name} name={name} url={url} />;
}

/** Without a name, the policy is a new one. */
function PolicyPage({ name, url }: { name: string | null; url: URLSearchParams }): ReactNode {
  const types = useView('leafTypes', {});
  const stored = useView('policy', name === null ? undefined : { name }, { fresh: true });
  const names = useView('templateNames', name === null ? {} : undefined);
  // Once the form is open it stays, with what was typed, even if the policy is deleted meanwhile.
  const gone = stored.error?.failure.kind === 'missing';
  if (types.data && (name === null ? names.data : stored.data)) {
    const start = name === null ? startOf(url, blankFor(types.data)) : undefined;
    return <PolicyEditor latest={stored.data} gone={gone} types={types.data} names={names.data} start={start} />;
  }
  return (
    <Screen title={name === null ? 'New policy' : 'Policy'}>
      <Loaded<unknown> query={types.data ? (name === null ? names : stored) : types} framed>
        {() => null}
      </Loaded>
    </Screen>
  );
}
