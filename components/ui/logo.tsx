import type { ReactNode } from 'react';

export function Logo(): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 text-[15px] font-semibold tracking-tight">
      <span aria-hidden className="size-6 bg-[url(/icon.svg)] bg-contain" />
      Tagwarden
    </span>
  );
}
