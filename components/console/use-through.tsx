import type { ReactNode } from 'react';
import { CloseContext } from '@/components/ui/dialog';
import type { Result } from '@/lib/model/faults';
import { useConsole } from './context';
import { reaching } from './read';

/** The user thought better of it: there is nothing to say, and the form stays. */
const WITHDRAWN = { failure: { kind: 'invalid', faults: [] } } as const;

type Draw<T> = (report: (call: Promise<Result<T>>) => Promise<Result<T>>) => ReactNode;

/** Lets a dialog over the form make the call, and gives what came of the last try that it accepted. */
export function useThrough(): <T>(draw: Draw<T>) => Promise<Result<T>> {
  const { interject } = useConsole();
  return async <T,>(draw: Draw<T>) => {
    let outcome: Result<T> = WITHDRAWN;
    await interject((close) => (
      <CloseContext value={close}>{draw(async (call) => (outcome = await reaching(call)))}</CloseContext>
    ));
    return outcome;
  };
}
