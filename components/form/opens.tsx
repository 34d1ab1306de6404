'use client';

import type { LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { Button, type ButtonProps, IconButton } from '@/components/ui/button';

export const OWNERS_ONLY = 'Only an OWNER of the metalake can change it.';

interface OpensProps extends Pick<ButtonProps, 'look' | 'small' | 'disabled'> {
  readonly label: string;
  readonly icon: LucideIcon;
  readonly iconOnly?: boolean;
  /** By default, whoever may write. */
  readonly allowed?: boolean;
  readonly children: (close: () => void) => ReactNode;
}

/** A button that opens a dialog which changes something. */
export function Opens({ label, iconOnly, allowed, children, ...button }: OpensProps): ReactNode {
  const [open, setOpen] = useState(false);
  const { canWrite } = useConsole().viewer;
  const props = {
    ...button,
    onClick: () => setOpen(true),
    ...(!(allowed ?? canWrite) && { disabled: true, title: OWNERS_ONLY }),
  };
  return (
    <>
      {iconOnly ? <IconButton label={label} {...props} /> : <Button {...props}>{label}</Button>}
      {open && children(() => setOpen(false))}
    </>
  );
}
