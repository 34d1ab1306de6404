'use client';

import { useIsFetching } from '@tanstack/react-query';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { DraftBanner } from '@/components/changes/banner';
import { Together } from '@/components/ui/together';
import { useConsole } from './context';
import { Menu } from './menu';
import { FOREGROUND } from './use-view';

export function Shell({ metalakes, children }: { metalakes: readonly string[]; children: ReactNode }): ReactNode {
  return (
    <div className="md:flex">
      <a href="#screen" className="fixed -top-20 left-3 z-50 rounded-md border bg-surface px-3 py-2 focus:top-3">
        Skip to the screen
      </a>
      <Menu metalakes={metalakes} />
      <main
        id="screen"
        tabIndex={-1}
        className="min-w-0 flex-1 outline-none [--top:0rem] has-[>section]:[--top:2.75rem]"
      >
        <Progress />
        <DraftBanner />
        <Trouble />
        <Together key={usePathname()}>{children}</Together>
      </main>
    </div>
  );
}

/** Appears when any read takes a noticeable time. */
function Progress(): ReactNode {
  if (useIsFetching(FOREGROUND) === 0) return null;
  return (
    <div
      role="progressbar"
      aria-label="Updating"
      className="fixed inset-x-0 top-0 z-50 h-0.5 animate-late overflow-hidden"
    >
      <div className="h-full bg-accent motion-safe:w-1/3 motion-safe:animate-progress" />
    </div>
  );
}

function Trouble(): ReactNode {
  const { trouble } = useConsole();
  if (!trouble) return null;
  return (
    <p role="alert" className="sticky top-0 z-30 bg-bad px-6 py-2 font-medium text-surface">
      {trouble.failure.kind === 'unauthenticated' ? (
        <>
          Your session has ended.{' '}
          <a href="/signin" target="_blank" className="underline">
            Sign in in a new tab
          </a>
          , and what you typed here is kept.
        </>
      ) : (
        `${trouble.message} What you see may be out of date.`
      )}
    </p>
  );
}
