import { ShieldCheck } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toastFailure } from '@/components/console/actions';
import { useConsole } from '@/components/console/context';
import { RowsCard, useList } from '@/components/console/lists';
import { Button } from '@/components/ui/button';
import { count, moment, number } from '@/components/ui/format';
import { LIMITS } from '@/lib/model/limits';
import type { TargetRow } from '@/lib/services/rollout/views';
import { DriftCause } from './drift-cause';

export function VerifyButton({ name }: { name: string }): ReactNode {
  const { metalake, actions, settle } = useConsole();
  const [busy, setBusy] = useState(false);
  const verify = async (): Promise<void> => {
    setBusy(true);
    await toastFailure(settle(actions.verifyTarget(metalake, name)));
    setBusy(false);
  };
  return (
    <Button icon={ShieldCheck} busy={busy} onClick={verify}>
      Verify
    </Button>
  );
}

function hintOf({ verified }: TargetRow): string | undefined {
  if (!verified) return undefined;
  const { checked, at, revision, by, errors, warnings, unchecked, isOutdated } = verified;
  return [
    `${count(checked, 'decision')} of revision ${number(revision)} checked on ${moment(at)}, by ${by}.`,
    errors > 0 && `It found ${count(errors, 'error')} and ${count(warnings, 'warning')}, grouped here by cause.`,
    unchecked && `${count(unchecked, 'decision')} could not be tried.`,
    isOutdated && 'The database may have changed since.',
    errors + warnings > LIMITS.keptDrift && 'Not every finding is kept here. “tagwarden verify --all” prints them all.',
  ]
    .filter(Boolean)
    .join(' ');
}

/** The list is read apart from the counts, and may be behind them for a moment. */
function emptyText({ verified }: TargetRow): string {
  if (!verified) return 'None yet. Choose Verify to query the database as its users. That changes nothing there.';
  return verified.errors + verified.warnings > 0
    ? 'Reading its findings…'
    : 'Everyone had exactly the access that the policies give.';
}

export function Verification({ target }: { target: TargetRow }): ReactNode {
  const query = useList('targetDrift', { name: target.name });
  return (
    <RowsCard title="Last verification" hint={hintOf(target)} query={query} empty={emptyText(target)}>
      {(cause) => <DriftCause key={cause.title + cause.cure} target={target.name} cause={cause} />}
    </RowsCard>
  );
}
