import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Term } from '@/components/help/term';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { Blank } from '@/components/ui/notice';
import type { AnswerOf } from '@/lib/services/console';
import type { ByHand, OfferedFix } from '@/lib/services/findings/fixes';
import { FixRow } from './fix-row';
import { LeftViews } from './views';

/** A fix that can change nothing says why. */
function IdleRow({ findingKey, fix }: { findingKey: string; fix: OfferedFix }): ReactNode {
  return (
    <li aria-label={fix.title} className="space-y-3 px-4 py-3">
      <div>
        <p className="font-medium">{fix.title}</p>
        <p className="text-xs leading-5 text-muted">{fix.detail}</p>
      </div>
      <LeftViews findingKey={findingKey} id={fix.id} total={fix.left} />
    </li>
  );
}

interface OffersProps {
  readonly findingKey: string;
  readonly of: AnswerOf<'fixes'>;
  readonly onFixed: () => void;
}

function ByHandRow({ of: { title, detail, at }, why }: { of: ByHand; why: string }): ReactNode {
  const { pathOf } = useConsole();
  return (
    <li aria-label={title} className="space-y-3 px-4 py-3">
      <p className="text-muted">{why}</p>
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1 wrap-anywhere">
          <p className="font-medium">{title}</p>
          <p className="text-xs leading-5 text-muted">{detail}</p>
        </div>
        <ButtonLink small look="primary" href={pathOf(at)}>
          {at.kind === 'policy' ? 'Edit the policy' : 'Open in the Catalog'}
        </ButtonLink>
      </div>
    </li>
  );
}

/** The first fix, with the reason for it. The others are folded away. */
function Offers({ of: { ranked, byHand, why, idle }, ...row }: OffersProps): ReactNode {
  const [isUnfolded, unfold] = useState(false);
  if (!byHand && ranked.length + idle.length === 0)
    return <Blank>No single change fixes this. Edit the policy by hand.</Blank>;
  const first = byHand ? undefined : ranked[0];
  // Only someone who knows the filters can choose between "both apply" and "add up", so the two stand together.
  const second = first?.kind === 'bothApply' ? ranked.find(({ kind }) => kind === 'addUp') : undefined;
  const others = ranked.filter((fix) => fix !== first && fix !== second);
  const unfolded = isUnfolded ? others : [];
  return (
    <ul className="divide-y">
      {idle.map((fix) => (
        <IdleRow key={fix.id} findingKey={row.findingKey} fix={fix} />
      ))}
      {byHand && <ByHandRow of={byHand} why={why} />}
      {first && <FixRow key={first.id} {...row} fix={first} why={why} isRecommended={first.mayRecommend} />}
      {second && <FixRow key={second.id} {...row} fix={second} />}
      {others.length > 0 && (
        <li className="flex flex-wrap items-center justify-between gap-x-3 px-2 py-1.5">
          <Button
            look="quiet"
            small
            icon={isUnfolded ? ChevronDown : ChevronRight}
            aria-expanded={isUnfolded}
            onClick={() => unfold(!isUnfolded)}
          >
            {count(others.length, 'other fix', 'other fixes')}
          </Button>
          {[first, ...unfolded].some((fix) => fix?.kind === 'supersede') && (
            <span className="px-2 text-xs text-muted">
              To <Term of="supersede">supersede</Term> a policy is to win over it.
            </span>
          )}
        </li>
      )}
      {unfolded.map((fix) => (
        <FixRow key={fix.id} {...row} fix={fix} />
      ))}
    </ul>
  );
}

/** Each fix is tried and planned before it is offered. On more objects than this, that takes seconds, so it waits to be asked. */
const FEW_OBJECTS = 200;

export function Fixes({ finding, onFixed }: { finding: AnswerOf<'finding'>; onFixed: () => void }): ReactNode {
  const { key, advice, objects } = finding;
  const [wanted, want] = useState(objects <= FEW_OBJECTS);
  const query = useView('fixes', wanted ? { key } : undefined);
  return (
    <Card title="How to fix it" hint={advice}>
      {wanted ? (
        <Loaded query={query}>{(fixes) => <Offers findingKey={key} of={fixes} onFixed={onFixed} />}</Loaded>
      ) : (
        <div className="flex flex-wrap items-center gap-3 px-4 py-3">
          <p className="min-w-0 flex-1 text-muted">
            Each fix is tried on all {count(objects, 'object')} before it is offered, which takes some seconds.
          </p>
          <Button small onClick={() => want(true)}>
            Find the fixes
          </Button>
        </div>
      )}
    </Card>
  );
}
