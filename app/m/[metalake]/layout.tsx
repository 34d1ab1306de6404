import type { ReactNode } from 'react';
import { ConsoleProvider } from '@/components/console/context';
import { Shell } from '@/components/console/shell';
import { Refused } from '@/components/lobby/refused';
import { SignInRedirect } from '@/components/lobby/sign-in';
import { contextFor } from '@/lib/services/console/context';
import { attempt } from '@/lib/server/failure';
import { metalakesOf } from '@/lib/auth';
import { pulseOf } from '@/lib/services/console/pulse';
import { currentActor } from '@/lib/server/sign-in/current-actor';
import * as account from './account/actions';
import { deleteMetalake, write } from './actions';
import * as drafting from './changes/actions';
import * as proposing from './changes/proposal-actions';
import * as importing from './import/actions';
import * as rollout from './rollout/actions';

interface Props {
  readonly params: Promise<{ metalake: string }>;
  readonly children: ReactNode;
}

/** The pages below hold no data: they read through the console's route, which checks the caller each time. */
export default async function MetalakeLayout({ params, children }: Props): Promise<ReactNode> {
  const actor = await currentActor();
  if (!actor) return <SignInRedirect />;
  const opened = await attempt(async () => contextFor(actor, decodeURIComponent((await params).metalake)));
  if (opened.failure) return <Refused failure={opened.failure} />;

  const metalakes = (await metalakesOf(actor)).map(({ name }) => name);
  return (
    <ConsoleProvider
      metalake={opened.value.state.name}
      start={await pulseOf(opened.value)}
      actions={{ write, deleteMetalake, ...account, ...drafting, ...proposing, ...importing, ...rollout }}
    >
      <Shell metalakes={metalakes}>{children}</Shell>
    </ConsoleProvider>
  );
}
