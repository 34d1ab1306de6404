'use client';

import { useQuery, useQueryClient } from '@tanstack/react-query';
import { createContext, type ReactNode, use } from 'react';

import type { Result } from '@/lib/model/faults';
import type { Pulse } from '@/lib/views';
import type { Ref } from '@/lib/views/refs';
import type { Viewer } from '@/lib/views/view';
import { type Query, refPath, screenPath } from './paths';
import { read, type ReadError } from './read';

export interface Actions {
  write(metalake: string, changesAsJson: string, message: string): Promise<Result<string>>;
  setPassword(metalake: string, user: string, password: string): Promise<Result<void>>;
  deleteMetalake(metalake: string): Promise<Result<void>>;
}

interface Given {
  readonly metalake: string;
  readonly actions: Actions;
}

interface Console extends Given {
  readonly viewer: Viewer;
  readonly revision: number;
  /** Why what is on screen may be out of date. */
  readonly trouble: ReadError | null;
  /** Reads everything on screen again. */
  refresh(): Promise<void>;
  pathTo(screen: string, query?: Query): string;
  pathOf(ref: Ref): string;
}

const Context = createContext<Console | undefined>(undefined);

export function useConsole(): Console {
  const value = use(Context);
  if (!value) throw new Error('useConsole needs a ConsoleProvider above it.');
  return value;
}

const PULSE_MS = 700;

/** Keeps a metalake's screens live: it polls the revision, and when that moves, every view is read again. */
export function ConsoleProvider({
  start,
  children,
  ...given
}: Given & { start: Pulse; children: ReactNode }): ReactNode {
  const { metalake } = given;
  const client = useQueryClient();
  const pulseKey = ['pulse', metalake];
  const readAgain = async (): Promise<void> => {
    // A first read that is still under way would not be restarted, and may be of the older revision.
    await client.cancelQueries({ queryKey: ['view', metalake] });
    void client.invalidateQueries({ queryKey: ['view', metalake] });
  };

  const pulse = useQuery<Pulse, ReadError>({
    initialData: start,
    queryKey: pulseKey,
    refetchInterval: PULSE_MS,
    refetchIntervalInBackground: true,
    queryFn: async ({ signal }) => {
      const now = await read(metalake, 'pulse', {}, signal);
      const last = client.getQueryState<Pulse>(pulseKey);
      const moved = last?.data && (last.data.revision !== now.revision || last.data.epoch !== now.epoch);
      if (moved || last?.error) await readAgain();
      return now;
    },
  });

  const value: Console = {
    ...given,
    viewer: pulse.data.viewer,
    revision: pulse.data.revision,
    trouble: pulse.error,
    refresh: async () => {
      await readAgain();
      void pulse.refetch();
    },
    pathTo: (screen, query) => screenPath(metalake, screen, query),
    pathOf: (ref) => refPath(metalake, ref),
  };
  return <Context value={value}>{children}</Context>;
}
