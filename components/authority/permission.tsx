import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { useView } from '@/components/console/use-view';
import { useSettled } from '@/components/preview/preview';
import { count } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import type { Change } from '@/lib/model/change';
import type { ParamsOf } from '@/lib/services/console';
import type { WritePermission } from '@/lib/services/access/authority';
import { Lacks } from './lacks';

const ALLOWED: WritePermission = { outcome: 'allowed', missing: [], more: 0 };

/** What the server would say to a write. Undefined until that is known. */
export function usePermission(of: ParamsOf<'verdict'> | undefined): WritePermission | undefined {
  const { isChecked } = useConsole().viewer;
  const { data } = useView('verdict', isChecked ? of : undefined);
  return isChecked ? of && data : ALLOWED;
}

/** Says nothing of a write that would go through. */
export function PermissionNotice({ of }: { of: ParamsOf<'verdict'> | undefined }): ReactNode {
  const { outcome, sentence, missing, more } = usePermission(of) ?? ALLOWED;
  if (outcome !== 'approval' && outcome !== 'refused') return null;
  return (
    <Notice tone={outcome === 'approval' ? 'accent' : 'warn'}>
      <p className="font-medium">
        {outcome === 'approval' ? 'This will need approval.' : 'You lack a privilege for this.'}{' '}
        <span className="font-normal">{(outcome === 'approval' || missing.length === 0) && sentence}</span>
      </p>
      {missing.length > 0 && <Lacks lacks={missing} />}
      {more > 0 && (
        <p className="text-xs text-muted">And {count(more, 'more privilege or place', 'more privileges or places')}.</p>
      )}
    </Notice>
  );
}

/** For a form, as it is typed in. No changes: it is not filled in yet. */
export function TypedPermission({ changes }: { changes: readonly Change[] | undefined }): ReactNode {
  const { settled } = useSettled(changes);
  return <PermissionNotice of={settled && { changes: settled }} />;
}
