import { type ReactNode, useState } from 'react';
import { Code } from '@/components/ui/card';

interface ShowAllProps {
  /** What stands for the whole until the button is pressed. False: the whole is short enough. */
  readonly part: ReactNode;
  readonly label: string;
  readonly children: ReactNode;
}

export function ShowAll({ part, label, children }: ShowAllProps): ReactNode {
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
        {isOpen ? 'Show less' : label}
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
