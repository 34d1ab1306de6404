'use client';

import { useQuery, useQueryClient } from '@tanstack/react-query';
import { createContext, type ReactNode, use, useRef, useState } from 'react';
import type { AccountActions } from '@/components/account/actions';
import type { RolloutActions } from '@/components/rollout/actions';
import type { ConnectionInput } from '@/lib/model/connections';
import type { Result } from '@/lib/model/faults';
import type { Pulse } from '@/lib/services/console/pulse';
import type { Ref } from '@/lib/services/refs';
import type { Viewer } from '@/lib/services/view';
import { LensContext, LIVE } from './lens';
import { type Query, refPath, screenPath } from './paths';
import { read, readAgain, type ReadError } from './read';
import { RETRY_MS, useEvents } from './use-events';
import { type OpenDraft, useOpenDraft } from './use-open-draft';

type Action<Args extends unknown[], T = void> = (metalake: string, ...args: Args) => Promise<Result<T>>;

/** The server actions, which `app` hands down. */
export interface Actions extends AccountActions, RolloutActions {
  readonly write: Action<[changesAsJson: string, message: string, reason?: string], string>;
  readonly deleteMetalake: Action<[]>;
  readonly startDraft: Action<[name: string], number>;
  readonly stage: Action<[idOrNewName: number | string, changesAsJson: string, message: string], number>;
  readonly removeStep: Action<[draft: number, step: number]>;
  readonly discardDraft: Action<[draft: number]>;
  readonly applyDraft: Action<
    [{ draft: number; token: string; message: string; reason: string }],
    { metalake: string; revision: number }
  >;
  readonly propose: Action<[changesAsJson: string, message: string, reason: string], number>;
  readonly proposeDraft: Action<[{ draft: number; token: string; message: string; reason: string }], number>;
  readonly requestAccess: Action<[{ object: string; until: string; reason: string }], number>;
  readonly approveProposal: Action<
    [{ id: number; token: string; comment: string }],
    { metalake: string; revision: number } | undefined
  >;
  readonly rejectProposal: Action<[id: number, comment: string]>;
  readonly withdrawProposal: Action<[id: number]>;
  readonly draftUndo: Action<[how: 'revert' | 'restore', revision: number], number>;
  readonly chooseRemovals: Action<[importId: number, drops: boolean, lifts: boolean]>;
  readonly saveConnection: Action<[name: string, input: ConnectionInput]>;
  readonly deleteConnection: Action<[name: string]>;
  readonly draftUpload: Action<[{ file: string; text: string; force: boolean }], number>;
}

interface Given {
  readonly metalake: string;
  readonly actions: Actions;
}

interface Console extends Given {
  readonly viewer: Viewer;
  readonly revision: number;
  /** Its name and counts follow a moment after it is opened. `gone`: applied or discarded by someone else. */
  readonly draft: (OpenDraft & Partial<NonNullable<Pulse['draft']>> & { gone: boolean }) | undefined;
  /** Why what is on screen may be out of date. */
  readonly trouble: ReadError | null;
  setDraft(draft: OpenDraft | undefined): void;
  /** Reads everything on screen again. `wrote`: because of a write from this tab. */
  refresh(wrote?: boolean): Promise<void>;
  /** How many writes this tab has made. */
  readonly writes: number;
  /** Draws a dialog over everything, until it calls `close`. */
  interject(draw: (close: () => void) => ReactNode): Promise<void>;
  pathTo(screen: string, query?: Query): string;
  pathOf(ref: Ref): string;
}

const Context = createContext<Console | undefined>(undefined);

export function useConsole(): Console {
  const value = use(Context);
  if (!value) throw new Error('useConsole needs a ConsoleProvider above it.');
  return value;
}

/** Keeps a metalake's screens live: it reads the pulse when the server says so, and if its stamp has moved, every view is read again. */
export function ConsoleProvider({
  start,
  children,
  ...given
}: Given & { start: Pulse; children: ReactNode }): ReactNode {
  const { metalake } = given;
  const client = useQueryClient();
  const [open, setDraft] = useOpenDraft(metalake);
  const [interjection, setInterjection] = useState<ReactNode>();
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
  const { viewer, revision, draft } = pulse.data ?? start;

  // It stays open here until this person closes it, so that an edit meant for it is refused, and never goes live.
  const gone = open !== undefined && draft === null && !pulse.isPlaceholderData;

  const value: Console = {
    ...given,
    viewer,
    revision,
    draft: open && { ...(draft?.id === open.id && draft), ...open, gone },
    trouble: pulse.error,
    setDraft,
    writes,
    refresh: async (wrote) => {
      await readAgain(client, ['view', metalake]);
      if (wrote) setWrites((count) => count + 1);
      void pulse.refetch();
    },
    interject: (draw) =>
      new Promise((resolve) =>
        setInterjection(
          draw(() => {
            setInterjection(undefined);
            resolve();
          }),
        ),
      ),
    pathTo: (screen, query) => screenPath(metalake, screen, query),
    pathOf: (ref) => refPath(metalake, ref),
  };
  return (
    <Context value={value}>
      <LensContext value={open?.shown && !gone ? { draft: open.id } : LIVE}>{children}</LensContext>
      {interjection}
    </Context>
  );
}
