import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { GuardedButton, type GuardedButtonProps } from '@/components/authority/guarded-button';
import { useLacks } from '@/components/authority/lacks';
import { CloseContext } from '@/components/ui/dialog';
import type { Intent } from '@/lib/services/access/authority';

export interface OpensProps extends Pick<GuardedButtonProps, 'label' | 'iconOnly' | 'look' | 'small' | 'disabled'> {
  readonly icon: LucideIcon;
  /** What the dialog is for. Absent: it takes no privilege. */
  readonly intent?: Intent;
  /** The dialog. */
  readonly children: ReactNode;
}

/** A button that opens a dialog which changes something. */
export function Opens({ intent, children, ...button }: OpensProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <GuardedButton {...button} aria-haspopup="dialog" lacks={useLacks(intent)} onClick={() => setOpen(true)} />
      {open && <CloseContext value={() => setOpen(false)}>{children}</CloseContext>}
    </>
  );
}
