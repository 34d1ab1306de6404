import { randomUUID } from 'node:crypto';
import { after } from 'next/server';
import type { ReactNode } from 'react';
import { ConsoleProvider } from '@/components/console/context';
import { Prefetch } from '@/components/console/prefetch';
import { readers } from '@/components/console/readers';
import { Shell } from '@/components/console/shell';
import { Refused } from '@/components/lobby/refused';
import { SignInRedirect } from '@/components/lobby/sign-in';
import { attempt } from '@/lib/server/failure';
import { metalakesOf } from '@/lib/auth';
import { pulseOf } from '@/lib/services/console/pulse';
import { views } from '@/lib/server/shared-views';
import { currentActor } from '@/lib/server/sign-in/current-actor';
import * as account from './account/actions';
import { deleteMetalake, write } from './actions';
import * as drafting from './changes/actions';
import * as proposing from './changes/proposal-actions';
import * as importing from './import/actions';
import * as rollout from './rollout/actions';
import * as suggesting from './tags/suggestions/actions';

interface Props {
  readonly params: Promise<{ metalake: string }>;
  readonly children: ReactNode;
}

/** The pages below read only through views, which check the caller: first here, and then by the console's route. */
export default async function MetalakeLayout({ params, children }: Props): Promise<ReactNode> {
  const actor = await currentActor();
  if (!actor) return <SignInRedirect />;
  const { contextFor, answer } = views();
  const sent = new AbortController();
  const opened = await attempt(async () => contextFor(actor, decodeURIComponent((await params).metalake), sent.signal));
  if (opened.failure) return <Refused failure={opened.failure} />;

  const reader = randomUUID();
  readers.set(reader, (view, asked) => answer(opened.value, view, asked));
  after(() => {
    readers.delete(reader);
    sent.abort();
  });
  const metalakes = (await metalakesOf(actor)).map(({ name }) => name);
  return (
    <ConsoleProvider
      metalake={opened.value.state.name}
      start={await pulseOf(opened.value)}
      actions={{
        write,
        deleteMetalake,
        ...account,
        ...drafting,
        ...proposing,
        ...importing,
        ...rollout,
        ...suggesting,
      }}
    >
      <Prefetch reader={reader}>
        <Shell metalakes={metalakes}>{children}</Shell>
      </Prefetch>
    </ConsoleProvider>
  );
}
