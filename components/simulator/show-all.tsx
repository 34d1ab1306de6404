import { type ReactNode, useState } from 'react';
import { drawn } from '@/components/policies/sentence';
import { Code } from '@/components/ui/card';
import type { FilterWords } from '@/lib/services/filter-words';

interface ShowAllProps {
  /** What stands for the whole until the button is pressed. False: the whole is short enough. */
  readonly part: ReactNode;
  readonly label: string;
  /** The button's label once the whole is shown. */
  readonly back?: string;
  readonly children: ReactNode;
}

export function ShowAll({ part, label, back = 'Show less', children }: ShowAllProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (!part) return children;
  return (
    <>
      {isOpen ? children : part}{' '}
      <button
        type="button"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
        className="text-xs whitespace-nowrap text-accent underline underline-offset-3"
      >
        {isOpen ? back : label}
      </button>
    </>
  );
}

const SHOWN = 200;

/** A decision's filter or mask, which can list hundreds of the person's values. */
export function LongCode({ children: text }: { children: string }): ReactNode {
  return (
    <ShowAll label="Show all" part={text.length > SHOWN * 1.5 && <Code>{[...text].slice(0, SHOWN).join('')}…</Code>}>
      <Code>{text}</Code>
    </ShowAll>
  );
}

/** A decision's filter in words where it has some, with its SQL a click away. */
export function FilterText({ filter, words: { phrase } }: { filter: string; words: FilterWords }): ReactNode {
  if (!phrase) return <LongCode>{filter}</LongCode>;
  return (
    <ShowAll label="Show the SQL" back="Show in words" part={drawn(phrase)}>
      <Code>{filter}</Code>
    </ShowAll>
  );
}
