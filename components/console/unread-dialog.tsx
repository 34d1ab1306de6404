import { type ReactNode, use } from 'react';
import { CloseContext, Dialog } from '@/components/ui/dialog';
import type { ReadError } from './read';
import { Refusal } from './refusal';

/** In place of a form whose starting values have not come. Until they fail, the shell's bar shows the wait. */
export function UnreadDialog({ error }: { error: ReadError | null }): ReactNode {
  const close = use(CloseContext);
  if (!error) return null;
  return (
    <Dialog title="The form could not be opened" onClose={close}>
      <Refusal error={error} />
    </Dialog>
  );
}
