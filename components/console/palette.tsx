import * as Dialog from '@radix-ui/react-dialog';
import { Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useEffect, useState } from 'react';
import { mayLeave } from '@/components/form/use-leave-guard';
import { OVERLAY } from '@/components/ui/dialog';
import { OBJECT_TYPES } from '@/lib/model/vocabulary';
import { useConsole } from './context';
import { NameSearch } from './name-search';

const KINDS = ['policy', 'tag', 'user', 'group', 'role', 'collection', 'object'] as const;

/** ⌘K finds any name. */
export function Palette(): ReactNode {
  const [open, setOpen] = useState(false);
  const { pathOf } = useConsole();
  const router = useRouter();

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
      event.preventDefault();
      setOpen((was) => !was);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);

  return (
    <Dialog.Root open={open} onOpenChange={setOpen}>
      <Dialog.Trigger className="flex h-8 w-full items-center gap-2 rounded-md px-2.5 text-muted hover:bg-raised hover:text-ink">
        <Search className="size-4" />
        Find
        <kbd className="ml-auto rounded border px-1 font-sans text-xs text-faint">⌘K</kbd>
      </Dialog.Trigger>
      <Dialog.Portal>
        <Dialog.Overlay className={OVERLAY} />
        <Dialog.Content
          aria-describedby={undefined}
          className="fixed top-[16vh] left-1/2 z-50 w-[calc(100vw-2rem)] max-w-2xl -translate-x-1/2 rounded-xl border bg-surface shadow-2xl"
        >
          <Dialog.Title className="sr-only">Find any name</Dialog.Title>
          <NameSearch
            kinds={KINDS}
            types={OBJECT_TYPES}
            placeholder="Find a table, column, tag, policy or person"
            onPick={(ref) => {
              setOpen(false);
              if (mayLeave()) router.push(pathOf(ref));
            }}
          />
        </Dialog.Content>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
