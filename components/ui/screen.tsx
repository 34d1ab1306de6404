import type { ReactNode } from 'react';

interface ScreenProps {
  readonly title: ReactNode;
  readonly lead?: ReactNode;
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

export function Screen({ title, lead, actions, children }: ScreenProps): ReactNode {
  return (
    <div className="mx-auto max-w-[100rem] space-y-4 px-6 py-5">
      <header className="flex flex-wrap items-center gap-3">
        <div className="min-w-0 flex-1 basis-64">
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
    <div className="grid items-start gap-4 lg:grid-cols-[17.5rem_minmax(0,1fr)] 2xl:grid-cols-[22rem_minmax(0,1fr)]">
      <div className="flex max-h-[calc(100vh-6.75rem)] min-w-0 flex-col overflow-hidden rounded-lg border bg-surface lg:sticky lg:top-4">
        {list}
      </div>
      <div className="min-w-0 space-y-4">{children}</div>
    </div>
  );
}

/** The frame of the screens that stand outside any metalake. */
export function Lobby({ children }: { children: ReactNode }): ReactNode {
  return <main className="flex min-h-screen flex-col items-center justify-center gap-6 p-6 pb-[12vh]">{children}</main>;
}
