import { type ReactNode, useState } from 'react';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Question, Reasons } from '@/components/simulator/explanation';
import { Dialog } from '@/components/ui/dialog';
import { Notice } from '@/components/ui/notice';
import type { Action } from '@/lib/model/vocabulary';
import type { PlanSource } from '@/lib/services/plans/source';
import { usePlanUrl } from './use-plan-url';

function Sides({ source, ...asked }: { source: PlanSource; user: string; object: string; action: Action }): ReactNode {
  const [pages, turn] = useState({ page: 1, missPage: 1 });
  return (
    <Loaded query={useView('planExplanations', { source, ...asked, ...pages })}>
      {(sides) => (
        <div className="grid gap-5 md:grid-cols-2">
          {sides.map((side, at) => (
            <section key={at} aria-label={at === 0 ? 'Before' : 'After'} className="min-w-0 space-y-4">
              <h3 className="font-semibold text-muted">{at === 0 ? 'Before' : 'After'}</h3>
              {typeof side === 'string' ? (
                <Notice tone="neutral">{side}</Notice>
              ) : (
                <Reasons role="group" {...asked} answer={side} onPages={(next) => turn({ ...pages, ...next })} />
              )}
            </section>
          ))}
        </div>
      )}
    </Loaded>
  );
}

/** One person and one object, explained on both sides of a plan. */
export function BeforeAndAfter({ source }: { source: PlanSource }): ReactNode {
  const { url, compare } = usePlanUrl();
  if (url.who === null || url.what === null || url.action === null) return null;
  const asked = { user: url.who, object: url.what, action: url.action };
  return (
    <Dialog shape="sheet" title={<Question {...asked} />} onClose={() => compare(undefined)}>
      <div className="flex-1 overflow-y-auto bg-canvas p-5">
        <Sides key={JSON.stringify(asked)} source={source} {...asked} />
      </div>
    </Dialog>
  );
}
