'use client';

import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { useSettle } from '@/components/account/actions';
import { useConsole } from '@/components/console/context';
import { useView } from '@/components/console/use-view';
import { FormDialog } from '@/components/form/form-dialog';
import { Code } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import type { AnswerOf } from '@/lib/views';
import type { TargetRow } from '@/lib/views/targets';
import { Steps } from './pending';

interface DialogProps {
  readonly target: TargetRow;
  readonly onClose: () => void;
}

export function RollOutDialog({
  target,
  pending,
  onClose,
}: DialogProps & { pending: AnswerOf<'pendingRollout'> }): ReactNode {
  const { metalake, actions } = useConsole();
  const settle = useSettle();
  // What was on screen when it opened. If that changes meanwhile, the server refuses.
  const [{ digest, steps, rowSecurity, lockingOut }] = useState(pending);
  return (
    <FormDialog
      title={`Roll out to ${target.name}?`}
      verb="Roll out"
      initial={{}}
      submit={() => settle(actions.rollOut(metalake, target.name, digest, false), `Rolled out to ${target.name}`)}
      onClose={onClose}
    >
      <p>
        This runs {count(steps, 'statement')} on <Code>{target.url}</Code>, in one transaction. If one fails, nothing
        changes.
      </p>
      {rowSecurity > 0 && (
        <Notice tone={lockingOut > 0 ? 'warn' : 'neutral'}>
          It turns on row security for {count(rowSecurity, 'table')}.
          {lockingOut > 0 &&
            ` On ${count(lockingOut, 'table')}, roles that Tagwarden does not manage will see no rows.`}
        </Notice>
      )}
    </FormDialog>
  );
}

export function AutomaticDialog({ target, onClose }: DialogProps): ReactNode {
  const { metalake, actions } = useConsole();
  const settle = useSettle();
  return (
    <FormDialog
      title={`Roll out to ${target.name} automatically?`}
      verb="Turn on"
      initial={{}}
      submit={() => settle(actions.setAutomatic(metalake, target.name, true))}
      onClose={onClose}
    >
      <p>What is pending goes out now, and from then on every revision that touches this target, unread.</p>
      <Notice tone="warn">
        A new row filter then turns on row security for its tables without asking, which locks out roles that Tagwarden
        does not manage.
      </Notice>
    </FormDialog>
  );
}

export function RemoveDialog({ target, onClose }: DialogProps): ReactNode {
  const { metalake, actions } = useConsole();
  const settle = useSettle();
  const asked = { name: target.name, remove: true };
  const { data } = useView('pendingRollout', asked, { fresh: true });
  return (
    <FormDialog
      title={`Remove all access from ${target.name}?`}
      verb="Remove"
      danger
      disabled={!data}
      initial={{}}
      submit={() =>
        settle(
          actions.rollOut(metalake, target.name, data?.digest ?? '', true),
          `Removed all access from ${target.name}`,
        )
      }
      onClose={onClose}
    >
      <p>
        Everything that Tagwarden made there is dropped, so its users lose their access. Automatic rollout is turned
        off.
      </p>
      <Steps title="SQL" asked={asked} empty="There is nothing of ours to remove." />
    </FormDialog>
  );
}

export function UnlinkDialog({ target, onClose }: DialogProps): ReactNode {
  const { metalake, actions, pathTo } = useConsole();
  const [settle, router] = [useSettle(), useRouter()];
  const isOut = target.standing !== 'new';
  return (
    <FormDialog
      title={`Unlink ${target.name}?`}
      verb={isOut ? 'Unlink, and leave its access' : 'Unlink'}
      danger
      initial={{}}
      submit={async () => {
        const result = await settle(actions.unlinkTarget(metalake, target.name, isOut), `Unlinked ${target.name}`);
        if (!result.failure) router.push(pathTo('rollout'));
        return result;
      }}
      onClose={onClose}
    >
      <p>Tagwarden forgets this target and its password. The engine is not touched.</p>
      {isOut && (
        <Notice tone="warn">
          The access that was rolled out stays there, and no longer runs out. To take it away, remove it first.
        </Notice>
      )}
    </FormDialog>
  );
}
