import clsx from 'clsx';
import { createContext, type ReactNode, use, useLayoutEffect, useReducer } from 'react';

const Context = createContext<((change: number) => void) | undefined>(undefined);

/** Keeps the nearest `Together` above from showing while `isPending`. */
export function useAwaited(isPending: boolean): void {
  const count = use(Context);
  useLayoutEffect(() => {
    if (!isPending || !count) return;
    count(1);
    return () => count(-1);
  }, [isPending, count]);
}

/**
 * Shows its parts at once, when the first answer of each has come, so that none pushes another aside. It waits no
 * longer than `--patience`, and never hides again. A part that comes later holds up the `Together` above instead.
 */
export function Together({ className, children }: { className?: string; children: ReactNode }): ReactNode {
  // It starts at one, which is taken off once the parts' own effects have counted them in.
  const [pending, count] = useReducer((sum: number, change: number) => sum + change, 1);
  const [isShown, show] = useReducer(() => true, false);
  useLayoutEffect(() => {
    count(-1);
    return () => count(1);
  }, []);
  if (pending === 0 && !isShown) show();
  useAwaited(!isShown);
  const countAbove = use(Context);
  return (
    <div aria-busy={!isShown} className={clsx(className, !isShown && 'animate-withhold')}>
      <Context value={isShown ? countAbove : count}>{children}</Context>
    </div>
  );
}
