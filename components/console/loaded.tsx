import type { ReactNode } from 'react';
import { Skeleton } from '@/components/ui/notice';
import { Together } from '@/components/ui/together';
import { Refusal } from './refusal';
import type { ViewQuery } from './use-view';

interface LoadedProps<T> {
  readonly query: ViewQuery<T>;
  /** Wraps an error or the placeholder, where the content brings its own frame. */
  readonly framed?: boolean;
  readonly children: (answer: T) => ReactNode;
}

/** The answer; until then a placeholder; or the refusal. An outage keeps the last answer, under the shell's banner. */
export function Loaded<T>({ query: { data, error }, framed, children }: LoadedProps<T>): ReactNode {
  const kind = error?.failure.kind;
  const shown = data !== undefined && (!kind || kind === 'unavailable' || kind === 'unauthenticated');
  const instead = !shown && (error ? <Refusal error={error} /> : <Skeleton />);
  if (!framed) return shown ? children(data) : instead;
  return (
    <>
      {instead && <div className={error ? 'rounded-lg border bg-surface' : undefined}>{instead}</div>}
      {/* Hidden, not gone: a dialog that is open on something that has just been renamed keeps what was typed. */}
      {data !== undefined && <Together className={shown ? 'space-y-4' : 'hidden'}>{children(data)}</Together>}
    </>
  );
}
