import { type ReactNode, useState } from 'react';
import { useView } from '@/components/console/use-view';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import type { AnswerOf } from '@/lib/services/console';
import type { PlanSource } from '@/lib/services/plans/source';

export interface SeenPlan {
  readonly summary: AnswerOf<'planSummary'> | undefined;
  /** It is no longer the plan that this person is known to have seen. */
  readonly moved: boolean;
  /** Without a token, the next plan to arrive counts as seen. */
  markSeen(token?: string): void;
}

/** A live plan, and whether it has changed under whoever is about to act on it. */
export function useSeenPlan(source: PlanSource | undefined): SeenPlan {
  const { data: summary, error, isCurrent } = useView('planSummary', source && { source }, { fresh: true });
  const [seen, markSeen] = useState<string>();
  if (seen === undefined && summary && isCurrent && !error) markSeen(summary.token);
  return { summary, moved: seen !== undefined && summary !== undefined && summary.token !== seen, markSeen };
}

export function PlanMoved({ plan, because }: { plan: SeenPlan; because: string }): ReactNode {
  if (!plan.moved) return null;
  return (
    <Notice tone="warn">
      <p>The plan has changed since you opened it, because {because} has changed. What you see below is the new one.</p>
      <Button small className="text-ink" onClick={() => plan.markSeen(plan.summary?.token)}>
        I have read the new plan
      </Button>
    </Notice>
  );
}
