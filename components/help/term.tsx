import * as Popover from '@radix-ui/react-popover';
import type { ReactNode } from 'react';
import { type Entry, GLOSSARY, type Word } from './glossary';

export function Definition({ of: { means, example } }: { of: Entry }): ReactNode {
  return (
    <>
      <p>{means}</p>
      {example && <p className="text-muted">Example: {example}</p>}
    </>
  );
}

/** A word of the glossary in running text, which opens its definition. It is a button, so it cannot stand in a link or a label. */
export function Term({ of, children }: { of: Word; children: ReactNode }): ReactNode {
  const entry = GLOSSARY[of];
  return (
    <Popover.Root>
      <Popover.Trigger className="cursor-help! text-left underline decoration-faint decoration-dotted underline-offset-3 hover:text-ink">
        {children}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={`What “${entry.term}” means`}
          align="start"
          sideOffset={6}
          collisionPadding={12}
          className="z-50 w-80 max-w-[90vw] space-y-1 rounded-lg border border-line-strong bg-surface p-3 shadow-xl outline-none"
        >
          <p className="font-semibold">{entry.term}</p>
          <Definition of={entry} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
