import clsx from 'clsx';
import { Download, LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Link } from './link';

const LOOKS = {
  primary: 'bg-accent text-on-accent shadow-xs hover:opacity-90',
  plain: 'border bg-surface shadow-xs hover:bg-raised',
  quiet: 'text-muted hover:bg-raised hover:text-ink',
  danger: 'bg-bad text-surface shadow-xs hover:opacity-90',
};

interface Styled {
  readonly look?: keyof typeof LOOKS;
  readonly small?: boolean;
  readonly icon?: LucideIcon;
}

const buttonClass = ({ look = 'plain', small }: Styled, className?: string): string =>
  clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition',
    'disabled:cursor-not-allowed disabled:opacity-50',
    small ? 'h-7 px-2 text-xs' : 'h-8 px-3',
    LOOKS[look],
    className,
  );

export type ButtonProps = ComponentProps<'button'> & Styled & { readonly busy?: boolean };

export function Button({
  look,
  small,
  icon: Icon,
  busy,
  className,
  children,
  disabled,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={buttonClass({ look, small }, className)} disabled={disabled || busy} {...rest}>
      {busy ? <LoaderCircle className="size-3.5 motion-safe:animate-spin" /> : Icon && <Icon className="size-3.5" />}
      {children}
    </button>
  );
}

export function ButtonLink({
  look,
  small,
  icon: Icon,
  className,
  children,
  ...rest
}: ComponentProps<typeof Link> & Styled): ReactNode {
  return (
    <Link className={buttonClass({ look, small }, className)} {...rest}>
      {Icon && <Icon className="size-3.5" />}
      {children}
    </Link>
  );
}

export function DownloadAnchor({ look, small, children, ...rest }: ComponentProps<'a'> & Styled): ReactNode {
  return (
    <a download className={buttonClass({ look, small })} {...rest}>
      <Download className="size-3.5" />
      {children}
    </a>
  );
}

export function IconButton({
  label,
  className,
  ...rest
}: ButtonProps & { label: string; icon: LucideIcon }): ReactNode {
  return (
    <Button look="quiet" small aria-label={label} title={label} className={clsx('w-7 px-0!', className)} {...rest} />
  );
}
