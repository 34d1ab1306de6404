'use client';

import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useRouter } from 'next/navigation';
import { createContext, type ReactNode, use, useEffect, useRef, useState } from 'react';
import { toast } from 'sonner';
import { CloseContext } from '@/components/ui/dialog';
import type { Result } from '@/lib/model/faults';
import type { Pulse } from '@/lib/services/console/pulse';
import type { Ref } from '@/lib/services/refs';
import type { Viewer } from '@/lib/services/view';
import { type Actions, withoutThrowing } from './actions';
import { LensContext, LIVE } from './lens';
import { type Query, refPath, screenPath } from './paths';
import { read, readAgain, type ReadError } from './read';
import { RETRY_MS, useEvents } from './use-events';
import { type OpenDraft, useOpenDraft } from './use-open-draft';

/** The user has closed the dialog: there is nothing to say, and the form below it stays. */
const WITHDRAWN = { failure: { kind: 'invalid', faults: [] } } as const;

type Call<T> = Promise<Result<T>>;

interface Console {
  readonly metalake: string;
  readonly actions: Actions;
  readonly viewer: Viewer;
  readonly abilities: Pulse['abilities'];
  readonly revision: number;
  /** Its name and counts follow a moment after it is opened. `gone`: applied or discarded by someone else. */
  readonly draft: (OpenDraft & Partial<NonNullable<Pulse['draft']>> & { gone: boolean }) | undefined;
  /** Why what is on screen may be out of date. */
  readonly trouble: ReadError | null;
  setDraft(draft: OpenDraft): void;
  /** Any other draft that is open stays open, or the next edit would go live. */
  closeDraft(id: number): void;
  /** Reads everything on screen again. `wrote`: because of a write from this tab. */
  refresh(wrote?: boolean): Promise<void>;
  /** How many writes this tab has made. */
  readonly writes: number;
  /** Awaits an action and reads the screen again, as the action may make no revision. A toast says `done`. */
  settle<T>(action: Call<T>, done?: string | ((answer: T) => string)): Call<T>;
  /** Draws a dialog over everything, which makes the call. Once it closes, answers with the last result reported. */
  through<T>(draw: (report: (action: Call<T>) => Call<T>) => ReactNode): Call<T>;
  goTo(screen: string, query?: Query): void;
  pathTo(screen: string, query?: Query): string;
  pathOf(ref: Ref): string;
}

const Context = createContext<Console | undefined>(undefined);

export function useConsole(): Console {
  const value = use(Context);
  if (!value) throw new Error('useConsole needs a ConsoleProvider above it.');
  return value;
}

type ProviderProps = Pick<Console, 'metalake' | 'actions'> & { start: Pulse; children: ReactNode };

/** Keeps a metalake's screens live: it reads the pulse when the server says so, and if its stamp has moved, every view is read again. */
export function ConsoleProvider({ metalake, actions, start, children }: ProviderProps): ReactNode {
  const router = useRouter();
  const client = useQueryClient();
  const [signIn, setSignIn] = useState(start.signIn);
  const [open, setDraft] = useOpenDraft(metalake, signIn);
  const [dialog, setDialog] = useState<ReactNode>();
  const [writes, setWrites] = useState(0);
  const stamp = useRef<string | undefined>(start.stamp);
  useEvents(metalake);

  const pulse = useQuery<Pulse, ReadError>({
    queryKey: ['pulse', metalake, open?.id],
    staleTime: 0,
    gcTime: 0,
    placeholderData: (last) => last ?? start,
    refetchInterval: ({ state }) => state.error !== null && RETRY_MS,
    refetchOnWindowFocus: 'always',
    queryFn: async ({ signal }) => {
      const now = await read(metalake, LIVE, 'pulse', { draft: open?.id }, signal).catch((error: unknown) => {
        // What failed meanwhile is read again once the server is back.
        if (!signal.aborted) stamp.current = undefined;
        throw error;
      });

      if (stamp.current !== now.stamp) await readAgain(client, ['view', metalake]);
      stamp.current = now.stamp;
      return now;
    },
  });
  const { viewer, abilities, revision, draft } = pulse.data ?? start;

  // Back, or a sign-in in another tab, can leave this page with an earlier sign-in's draft. Only a reload closes that,
  // because a reload asks before it loses a form's input, and so the draft never closes under a form that is meant for it.
  const latestSignIn = (pulse.data ?? start).signIn;
  if (!open && latestSignIn !== signIn) setSignIn(latestSignIn);
  const isOutlived = open !== undefined && latestSignIn !== signIn;
  useEffect(() => {
    if (isOutlived) location.reload();
  }, [isOutlived]);

  // It stays open here until this person closes it, so that an edit meant for it never goes live.
  const gone = open !== undefined && draft === null && !pulse.isPlaceholderData;

  const value: Console = {
    metalake,
    actions: withoutThrowing(actions),
    viewer,
    abilities,
    revision,
    draft: open && { ...(draft?.id === open.id && draft), ...open, gone },
    trouble: pulse.error,
    setDraft,
    closeDraft: (id) => id === open?.id && setDraft(undefined),
    writes,
    refresh: async (wrote) => {
      await readAgain(client, ['view', metalake]);
      if (wrote) setWrites((count) => count + 1);
      void pulse.refetch();
    },
    settle: async (action, done) => {
      const result = await action;
      if (!result.failure && done) toast.success(typeof done === 'string' ? done : done(result.value));
      await value.refresh();
      return result;
    },
    through: (draw) =>
      new Promise((resolve) => {
        let last: Parameters<typeof resolve>[0] = WITHDRAWN;
        const close = (): void => {
          setDialog(undefined);
          resolve(last);
        };
        setDialog(<CloseContext value={close}>{draw(async (action) => (last = await action))}</CloseContext>);
      }),
    goTo: (screen, query) => router.push(screenPath(metalake, screen, query)),
    pathTo: (screen, query) => screenPath(metalake, screen, query),
    pathOf: (ref) => refPath(metalake, ref),
  };
  return (
    <Context value={value}>
      <LensContext value={open?.shown && !gone ? { draft: open.id } : LIVE}>{children}</LensContext>
      {dialog}
    </Context>
  );
}
