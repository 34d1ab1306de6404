import * as Radix from '@radix-ui/react-dialog';
import clsx from 'clsx';
import { X } from 'lucide-react';
import { createContext, type ReactNode, useRef, useState } from 'react';
import { Button, IconButton } from './button';

const CENTRED = 'top-[7vh] left-1/2 max-h-[86vh] w-[calc(100vw-2rem)] -translate-x-1/2 rounded-xl border';
const SHAPES = {
  narrow: `${CENTRED} max-w-xl`,
  wide: `${CENTRED} max-w-[68rem]`,
  sheet: 'inset-4 mx-auto max-w-[110rem] rounded-xl border',
  drawer: 'inset-y-0 right-0 w-full max-w-[62rem] border-l 2xl:max-w-[76rem]',
};

interface DialogProps {
  readonly title: ReactNode;
  readonly shape?: keyof typeof SHAPES;
  /** Holds typed input: a stray click outside must not close it. */
  readonly sticky?: boolean;
  /** Every way out asks first, as it does while a field inside is marked `data-unsaved`. */
  readonly unsaved?: boolean;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

export const LOSE_INPUT = 'What you typed is not saved. Discard it?';

export const OVERLAY = 'fixed inset-0 z-40 bg-black/35 dark:bg-black/60';

/** Closes the dialog below. Whatever opens a form in a dialog provides it. */
export const CloseContext = createContext((): void => {
  throw new Error('This dialog needs a CloseContext above it.');
});

/** Open for as long as it is rendered. */
export function Dialog({ title, shape = 'narrow', sticky, unsaved, onClose, children }: DialogProps): ReactNode {
  const [opener] = useState(() => globalThis.document?.activeElement as HTMLElement | null);
  const content = useRef<HTMLDivElement>(null);
  const dismiss = (): void => {
    const holdsInput = unsaved || content.current?.querySelector('[data-unsaved]');
    if (!holdsInput || confirm(LOSE_INPUT)) onClose();
  };
  return (
    <Radix.Root open onOpenChange={dismiss}>
      <Radix.Portal>
        <Radix.Overlay className={OVERLAY} />
        <Radix.Content
          ref={content}
          aria-describedby={undefined}
          onOpenAutoFocus={(event) => {
            // With nothing to type, focus would land on a button and ring it.
            if (content.current?.querySelector('input:not([type=search]), textarea')) return;
            event.preventDefault();
            content.current?.focus();
          }}
          onCloseAutoFocus={(event) => {
            event.preventDefault();
            opener?.focus();
          }}
          onInteractOutside={(event) => sticky && event.preventDefault()}
          className={clsx('fixed z-40 flex flex-col overflow-hidden bg-surface shadow-2xl outline-none', SHAPES[shape])}
        >
          <Radix.Title className="border-b py-3 pr-14 pl-5 text-[15px] font-semibold wrap-anywhere">
            {title}
          </Radix.Title>
          {children}
          <IconButton label="Close" icon={X} onClick={dismiss} className="absolute top-2 right-3" />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** Leaves the dialog around it, as its X does. */
export function CancelButton(): ReactNode {
  return (
    <Radix.Close asChild>
      <Button>Cancel</Button>
    </Radix.Close>
  );
}
