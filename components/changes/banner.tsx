import { FilePen, X } from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { mayLeave } from '@/components/form/use-leave-guard';
import { Badge } from '@/components/ui/badge';
import { Button, ButtonLink, IconButton } from '@/components/ui/button';
import { count } from '@/components/ui/format';
import { Segmented } from '@/components/ui/segmented';

const SIDES = { live: 'Live', draft: 'Draft' };

const SAYS = {
  live: 'You see what is live. Save makes an edit live.',
  editing: 'You see how things would be. Edits go into the draft.',
  looking: 'You see how things would be. Only its author can edit this draft.',
};

/** Over every screen for as long as a draft is open. */
export function DraftBanner(): ReactNode {
  const { draft, setDraft, closeDraft, pathTo, goTo } = useConsole();
  const onChanges = usePathname().split('/')[3] === 'changes';
  if (!draft) return null;
  const { id, shown, name = '…', steps, stale, mayChange, proposal } = draft;
  const close = (): void => {
    if (!mayLeave()) return;
    closeDraft(id);
    if (onChanges) goTo('changes');
  };
  if (draft.gone) {
    return (
      <section
        aria-label="Open draft"
        className="sticky top-0 z-30 flex h-11 items-center gap-3 border-b bg-warn-wash px-6 text-warn"
      >
        <p role="alert" className="flex-1 font-medium">
          The draft that you had open has been applied or discarded. Close it to save edits directly again.
        </p>
        <Button className="text-ink" onClick={close}>
          Close the draft
        </Button>
      </section>
    );
  }
  return (
    <section
      aria-label="Open draft"
      className={`sticky top-0 z-30 flex h-11 items-center gap-3 border-b px-6 ${shown ? 'bg-accent text-on-accent' : 'bg-raised'}`}
    >
      <FilePen className="size-4 shrink-0" />
      <p key={name} title={name} className="min-w-0 flex-1 truncate">
        <b className="font-semibold">Draft: {name}</b>
        {steps !== undefined && ` · ${count(steps, 'step')}`}
        <span className="max-xl:sr-only">
          {' '}
          · {!shown ? SAYS.live : mayChange === false ? SAYS.looking : SAYS.editing}
        </span>
      </p>
      <div className="flex items-center gap-2 text-ink">
        {!!stale && (
          <span className="flex rounded bg-surface">
            <Badge tone="bad">{count(stale, 'step no longer fits', 'steps no longer fit')}</Badge>
          </span>
        )}
        {proposal !== undefined && (
          <span className="flex rounded bg-surface">
            <Badge tone="warn">An edit withdraws its proposal</Badge>
          </span>
        )}
        <Segmented
          label="Show"
          value={shown ? 'draft' : 'live'}
          options={SIDES}
          onChange={(side) => mayLeave() && setDraft({ id, shown: side === 'draft' })}
        />
        <ButtonLink href={pathTo('changes', { draft: id })}>Review the plan</ButtonLink>
      </div>
      <IconButton label="Close the draft" icon={X} className="text-inherit! hover:bg-black/10!" onClick={close} />
    </section>
  );
}
