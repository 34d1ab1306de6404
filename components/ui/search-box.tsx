import clsx from 'clsx';
import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Input } from './inputs';

interface SearchBoxProps {
  readonly label: string;
  readonly of: { readonly text: string; search(text: string): void };
  readonly className?: string;
}

export function SearchBox({ label, of: { text, search }, className }: SearchBoxProps): ReactNode {
  return (
    <span className={clsx('relative block', className)}>
      <Search className="pointer-events-none absolute top-2.5 left-2.5 size-3.5 text-faint" />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        className="pl-8"
        value={text}
        onChange={(event) => search(event.target.value)}
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      />
    </span>
  );
}
