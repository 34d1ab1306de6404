import clsx from 'clsx';
import { Fragment, type ReactNode } from 'react';

interface CardProps {
  readonly id?: string;
  readonly title?: string;
  /** Where another card has the same title, as two landmarks may not. */
  readonly role?: 'group';
  readonly hint?: ReactNode;
  readonly actions?: ReactNode;
  /** For content that is not a table or a list, which bring their own padding. */
  readonly padded?: boolean;
  readonly className?: string;
  readonly children: ReactNode;
}

export function Card({ id, role, title, hint, actions, padded, className, children }: CardProps): ReactNode {
  return (
    <section id={id} role={role} aria-label={title} className={clsx('min-w-0 rounded-lg border bg-surface', className)}>
      {title && (
        <header className="flex min-h-11 flex-wrap items-center gap-x-3 gap-y-1 border-b px-4 py-[5.5px] has-[p]:py-2">
          <div className="min-w-0 flex-1 basis-24">
            <h2 className="font-semibold">{title}</h2>
            {hint && <p className="text-xs text-muted">{hint}</p>}
          </div>
          {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
        </header>
      )}
      {padded ? <div className="space-y-4 p-4">{children}</div> : children}
    </section>
  );
}

/** Each key is a label. One whose value is absent or false is left out. */
export function Facts({ of }: { of: Readonly<Record<string, ReactNode>> }): ReactNode {
  const facts = Object.entries(of).filter(([, value]) => value);
  return (
    <dl className="grid grid-cols-[minmax(5rem,max-content)_minmax(0,1fr)] gap-x-6 gap-y-2">
      {facts.map(([label, value]) => (
        <Fragment key={label}>
          <dt className="text-muted">{label}</dt>
          <dd className="flex min-w-0 flex-wrap items-center gap-x-3 gap-y-1">{value}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

export function Nothing({ children = 'None' }: { children?: ReactNode }): ReactNode {
  return <span className="text-faint">{children}</span>;
}

export function Code({ children }: { children: ReactNode }): ReactNode {
  return <code className="name rounded bg-raised box-decoration-clone px-1 py-0.5">{children}</code>;
}
