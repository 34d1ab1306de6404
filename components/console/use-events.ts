import { useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useWindow } from '@/components/ui/use-window';
import { LIMITS } from '@/lib/model/limits';
import type { Stamped } from '@/lib/services/console/stamps';
import { readAgain } from './read';

export const RETRY_MS = 1000;
const SILENCE_MS = 3 * LIMITS.keepAliveSeconds * 1000;
const VIEWS: readonly Stamped[] = ['pulse', 'inbox'];

/** Reports the stream's events until `signal` aborts. One that ends or falls silent is reported, and opened again. */
function listen(url: string, report: (views: readonly Stamped[]) => void, signal: AbortSignal): void {
  if (signal.aborted) return;
  const source = new EventSource(url);
  let timer = setTimeout(reopen, SILENCE_MS);
  function close(): void {
    source.close();
    clearTimeout(timer);
    signal.removeEventListener('abort', close);
  }
  // The browser would itself try again after an outage, but not after a refusal, which a new sign-in can lift.
  function reopen(): void {
    close();
    report(VIEWS);
    setTimeout(() => listen(url, report, signal), RETRY_MS);
  }
  signal.addEventListener('abort', close);
  source.addEventListener('error', reopen);
  for (const view of VIEWS) source.addEventListener(view, () => report([view]));
  source.addEventListener('alive', () => {
    clearTimeout(timer);
    timer = setTimeout(reopen, SILENCE_MS);
  });
}

/**
 * Reads the pulse and the inbox again whenever the server says so. A browser has only six HTTP/1 connections to a
 * host, so a hidden tab does not listen, and of the visible ones just one does, for all.
 */
export function useEvents(metalake: string): void {
  const client = useQueryClient();
  const isHidden = useWindow('visibilitychange', () => document.hidden, false);
  useEffect(() => {
    if (isHidden) return;
    const url = `/api/console/events?${new URLSearchParams({ metalake })}`;
    const channel = new BroadcastChannel(url);
    const stopped = new AbortController();
    const { signal } = stopped;
    const refetch = (views: readonly Stamped[]): void => {
      for (const view of views) void readAgain(client, [view, metalake]);
    };
    const lead = (): Promise<unknown> => {
      listen(url, (views) => (refetch(views), channel.postMessage(views)), signal);
      return new Promise((resolve) => (signal.aborted ? resolve(null) : signal.addEventListener('abort', resolve)));
    };
    channel.onmessage = ({ data }) => refetch(data);
    addEventListener('offline', () => refetch(VIEWS), { signal });
    // Only a page on HTTPS or loopback has locks. The request for one is rejected when it is aborted.
    void (isSecureContext ? navigator.locks.request(url, { signal }, lead).catch(() => {}) : lead());
    return () => {
      stopped.abort();
      channel.close();
    };
  }, [client, metalake, isHidden]);
}
