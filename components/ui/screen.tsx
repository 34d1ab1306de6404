import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from './link';

interface ScreenProps {
  readonly title: ReactNode;
  readonly lead?: ReactNode;
  readonly actions?: ReactNode;
  /** The list that this screen is one item of. */
  readonly back?: { readonly label: string; readonly href: string };
  readonly children: ReactNode;
}

export function Screen({ title, lead, actions, back, children }: ScreenProps): ReactNode {
  return (
    <div className="mx-auto max-w-[100rem] space-y-4 px-6 py-5">
      <header className="flex flex-wrap items-center gap-3">
        <div className="min-w-0 flex-1 basis-64">
          {back && (
            <Link href={back.href} className="inline-flex items-center gap-0.5 text-xs text-muted hover:text-ink">
              <ChevronLeft className="-ml-1 size-3.5" />
              {back.label}
            </Link>
          )}
          <h1 className="text-lg font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {lead && <p className="text-muted">{lead}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </header>
      {children}
    </div>
  );
}

/** A list beside the details of what is chosen in it. */
export function Split({ list, children }: { list: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="grid items-start gap-4 lg:grid-cols-[16rem_minmax(0,1fr)] xl:grid-cols-[17.5rem_minmax(0,1fr)] 2xl:grid-cols-[22rem_minmax(0,1fr)]">
      <div className="flex max-h-[calc(100vh-6.75rem-var(--top))] min-w-0 flex-col overflow-hidden rounded-lg border bg-surface lg:sticky lg:top-[calc(1rem+var(--top))]">
        {list}
      </div>
      <div className="min-w-0 space-y-4">{children}</div>
    </div>
  );
}

/** The frame of the screens that stand outside any metalake. */
export function Lobby({ children }: { children: ReactNode }): ReactNode {
  return <main className="flex flex-col items-center gap-6 p-6 pt-[14vh]">{children}</main>;
}
