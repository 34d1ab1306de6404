import * as Popover from '@radix-ui/react-popover';
import { Lock, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ButtonProps, IconButton } from '@/components/ui/button';
import { type Lacking, Lacks } from './lacks';

export interface GuardedButtonProps extends Pick<
  ButtonProps,
  'look' | 'small' | 'disabled' | 'busy' | 'onClick' | 'title' | 'aria-haspopup'
> {
  readonly label: string;
  readonly icon?: LucideIcon;
  readonly iconOnly?: boolean;
  /** Undefined while they are not known. */
  readonly lacks: readonly Lacking[] | undefined;
}

/** A button that takes a privilege. Without it the button keeps its place in the tab order, and says what is missing. */
export function GuardedButton({ label, iconOnly, lacks, ...button }: GuardedButtonProps): ReactNode {
  const draw = ({ icon, ...props }: ButtonProps): ReactNode =>
    iconOnly && icon ? (
      <IconButton label={label} icon={icon} {...props} />
    ) : (
      <Button icon={icon} {...props}>
        {label}
      </Button>
    );
  if (!lacks?.length) return draw({ ...button, disabled: button.disabled || !lacks });

  const { look, small, icon } = button;
  const locked = iconOnly ? { icon } : { icon: Lock, small, look: look === 'quiet' ? look : undefined };
  return (
    <Popover.Root>
      <Popover.Trigger asChild>{draw({ ...locked, 'aria-disabled': true, className: 'opacity-60' })}</Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={`${label}: what is missing`}
          align="end"
          sideOffset={6}
          collisionPadding={12}
          className="z-50 w-96 max-w-[90vw] space-y-2 rounded-lg border border-line-strong bg-surface p-3 shadow-xl outline-none"
        >
          <p className="flex items-center gap-1.5 font-semibold">
            <Lock className="size-3.5 text-faint" /> You lack a privilege for this
          </p>
          <Lacks lacks={lacks} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
