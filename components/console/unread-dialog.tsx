'use client';

import type { ReactNode } from 'react';
import { Dialog } from '@/components/ui/dialog';
import type { ReadError } from './read';
import { Refusal } from './refusal';

/** In place of a form whose starting values have not come. Until they fail, the shell's bar shows the wait. */
export function UnreadDialog({ error, onClose }: { error: ReadError | null; onClose: () => void }): ReactNode {
  if (!error) return null;
  return (
    <Dialog title="The form could not be opened" onClose={onClose}>
      <Refusal error={error} />
    </Dialog>
  );
}
