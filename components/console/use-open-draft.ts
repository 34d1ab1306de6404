import { useSyncExternalStore } from 'react';

export interface OpenDraft {
  readonly id: number;
  /** Whether the screens show it, or the live state. */
  readonly shown: boolean;
}

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** The draft that this tab has open. It outlasts a reload, but not the sign-in, and other tabs know nothing of it. */
export function useOpenDraft(
  metalake: string,
  signIn: string | undefined,
): [OpenDraft | undefined, (draft: OpenDraft | undefined) => void] {
  const key = `draft ${signIn} ${metalake}`;
  const stored = useSyncExternalStore(
    subscribe,
    () => sessionStorage.getItem(key),
    () => null,
  );
  const set = (draft: OpenDraft | undefined): void => {
    if (draft) sessionStorage.setItem(key, JSON.stringify(draft));
    else sessionStorage.removeItem(key);
    for (const listener of listeners) listener();
  };
  return [stored === null ? undefined : (JSON.parse(stored) as OpenDraft), set];
}
