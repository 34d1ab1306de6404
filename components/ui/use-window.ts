import { useCallback, useSyncExternalStore } from 'react';

/** A value that the browser holds, read again at each `event` of the window. */
export function useWindow<T>(event: string, read: () => T, onServer: T): T {
  const subscribe = useCallback(
    (notify: () => void) => {
      addEventListener(event, notify);
      return () => removeEventListener(event, notify);
    },
    [event],
  );
  return useSyncExternalStore(subscribe, read, () => onServer);
}
