import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { useConsole } from '@/components/console/context';
import { useView } from '@/components/console/use-view';
import { FormDialog } from '@/components/form/form-dialog';
import { Code } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { Notice, Skeleton } from '@/components/ui/notice';
import type { Result } from '@/lib/model/faults';
import type { AnswerOf } from '@/lib/services/console';
import type { TargetRow } from '@/lib/services/rollout/views';
import { Steps } from './pending';

interface DialogProps {
  readonly target: TargetRow;
}

interface StepsDialogProps extends DialogProps {
  readonly remove: boolean;
  readonly title: string;
  readonly verb: string;
  readonly done: string;
  readonly empty: string;
  readonly children: (shown: AnswerOf<'pendingRollout'>) => ReactNode;
}

/** Asks the engine as it opens, and runs only the statements that it shows. If the server has others, it shows those. */
function StepsDialog({ target: { name }, remove, done, empty, children, ...dialog }: StepsDialogProps): ReactNode {
  const { metalake, actions, settle } = useConsole();
  const [look, setLook] = useState(Date.now);
  const [shown, show] = useState<AnswerOf<'pendingRollout'>>();
  const { data, error, isPlaceholderData } = useView('pendingRollout', shown ? undefined : { name, remove, look }, {
    fresh: true,
  });
  if (!shown && data && !isPlaceholderData) show(data);

  const submit = async (): Promise<Result<unknown>> => {
    const result = await settle(actions.rollOut(metalake, name, shown?.digest ?? '', remove));
    if (result.failure) {
      setLook(Date.now());
      show(undefined);
    } else if (result.value > 0) toast.error(`${count(result.value, 'part')} did not go out. The server keeps trying.`);
    else toast.success(done);
    return result;
  };
  return (
    <FormDialog {...dialog} wide danger={remove} disabled={!shown} submit={submit}>
      {!shown && (error ? <Notice>{error.message}</Notice> : <Skeleton />)}
      {shown && children(shown)}
      {shown && shown.faults > 0 && (
        <Notice tone="warn">The database refuses {count(shown.faults, 'part')} of it. The rest goes out.</Notice>
      )}
      {shown && <Steps title="SQL" asked={{ name, remove, digest: shown.digest }} empty={empty} />}
    </FormDialog>
  );
}

export function RollOutDialog(props: DialogProps): ReactNode {
  const { name, url } = props.target;
  return (
    <StepsDialog
      {...props}
      remove={false}
      title={`Roll out to ${name}?`}
      verb="Roll out"
      done={`Rolled out to ${name}`}
      empty="None. The database is as a rollout would leave it."
    >
      {({ steps, rowSecurity }) => (
        <p>
          This runs {count(steps, 'statement')} on <Code>{url}</Code>.
          {rowSecurity > 0 && ` It turns on row security for ${count(rowSecurity, 'table')}.`}
        </p>
      )}
    </StepsDialog>
  );
}

export function AutomaticDialog({ target }: DialogProps): ReactNode {
  const { metalake, actions, settle } = useConsole();
  return (
    <FormDialog
      title={`Roll out to ${target.name} automatically?`}
      verb="Turn on"
      submit={() => settle(actions.setAutomatic(metalake, target.name, true))}
    >
      <p>
        Access that is taken away reaches the database by itself already. With this on, new access does too: what is
        waiting now, and every later change, with nobody reading the SQL first.
      </p>
    </FormDialog>
  );
}

export function RemoveDialog(props: DialogProps): ReactNode {
  const { name } = props.target;
  return (
    <StepsDialog
      {...props}
      remove
      title={`Remove all access from ${name}?`}
      verb="Remove"
      done={`Removed all access from ${name}`}
      empty="Tagwarden has made nothing there."
    >
      {() => (
        <p>
          Everything that Tagwarden made there is dropped, so its users lose their access. Automatic rollout is turned
          off.
        </p>
      )}
    </StepsDialog>
  );
}

export function UnlinkDialog({ target }: DialogProps): ReactNode {
  const { metalake, actions, settle, goTo } = useConsole();
  const isOut = target.standing !== 'new';
  return (
    <FormDialog
      title={`Unlink ${target.name}?`}
      verb={isOut ? 'Unlink, and leave its access' : 'Unlink'}
      danger
      submit={() => settle(actions.unlinkTarget(metalake, target.name, isOut), `Unlinked ${target.name}`)}
      onDone={() => goTo('rollout')}
    >
      <p>Tagwarden forgets this target and its password. The database is not touched.</p>
      {isOut && (
        <Notice tone="warn">
          The access that was rolled out stays there, and later changes and end dates no longer reach it. To take it
          away, choose “Remove access” first.
        </Notice>
      )}
    </FormDialog>
  );
}
