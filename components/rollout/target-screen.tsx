import { Eraser, Pencil, RefreshCw, Rocket, Unlink } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { useView, type ViewQuery } from '@/components/console/use-view';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
import { Button } from '@/components/ui/button';
import { Card, Code } from '@/components/ui/card';
import { count, moment } from '@/components/ui/format';
import { Notice, Skeleton } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { ENGINES, isAppliedByServer } from '@/lib/model/engines';
import type { AnswerOf } from '@/lib/services/console';
import type { TargetRow } from '@/lib/services/rollout/views';
import { RemoveDialog, RollOutDialog, UnlinkDialog } from './dialogs';
import { EditDialog } from './link-dialog';
import { type Previewed, Reports, RowSecurity, Skipped, Steps, ViewSchemas } from './pending';
import { TargetFacts } from './target-facts';
import { Verification, VerifyButton } from './verification';

type Pending = ViewQuery<AnswerOf<'pendingRollout'>>;

function Actions({ target, pending: { data, error } }: { target: TargetRow; pending: Pending }): ReactNode {
  const { isAdministrator } = useConsole().viewer;
  const isOurs = isAppliedByServer(target);
  return (
    <>
      {isAdministrator && (
        <>
          <Opens label="Edit" icon={Pencil} look="quiet">
            <EditDialog name={target.name} />
          </Opens>
          {isOurs && target.rolledOut && (
            <Opens label="Remove access" icon={Eraser} look="quiet">
              <RemoveDialog target={target} />
            </Opens>
          )}
          <Opens label="Unlink" icon={Unlink} look="quiet">
            <UnlinkDialog target={target} />
          </Opens>
        </>
      )}
      <VerifyButton name={target.name} />
      {isOurs && target.mayRollOut && (
        <Opens label="Roll out" icon={Rocket} look="primary" disabled={!data || error !== null}>
          <RollOutDialog target={target} />
        </Opens>
      )}
    </>
  );
}

function ProblemNotice({ lead, next, message }: { lead: string; next: string; message: string }): ReactNode {
  return (
    <Notice>
      <p>
        <b className="font-semibold">{lead}.</b> {next}
      </p>
      <p>{message}</p>
    </Notice>
  );
}

function FailureNotice({ target }: { target: TargetRow }): ReactNode {
  const { failure, revoking } = target;
  if (!failure) return null;
  const { at, attempts, retryAt, message } = failure;
  const lead = revoking
    ? 'Access was taken away here, but the database still gives it'
    : `The rollout failed on ${moment(at)}${attempts > 1 ? `, ${count(attempts, 'time')} in a row` : ''}`;
  const next = isAppliedByServer(target) ? 'Fix the cause, and roll out again.' : '';
  return (
    <ProblemNotice lead={lead} next={retryAt === undefined ? next : 'The server keeps trying.'} message={message} />
  );
}

function Notices({ target }: { target: TargetRow }): ReactNode {
  const { failure, unreachable, verifyFailure, standing, revoking } = target;
  return (
    <>
      <FailureNotice target={target} />
      {unreachable && unreachable.message !== failure?.message && (
        <ProblemNotice
          lead="The database cannot be reached"
          next="The server keeps looking."
          message={unreachable.message}
        />
      )}
      {verifyFailure && (
        <ProblemNotice
          lead={`The verification failed on ${moment(verifyFailure.at)}`}
          next="Fix the cause, and verify again."
          message={verifyFailure.message}
        />
      )}
      {standing === 'overdue' && !failure && (
        <Notice>
          A policy has started or run out, or a user’s end date has passed, and{' '}
          {isAppliedByServer(target) ? 'that has not been rolled out' : 'no command has written the rules'} since.
        </Notice>
      )}
      {standing === 'pending' && isAppliedByServer(target) && !revoking && !failure && !target.automatic && (
        <Notice tone="neutral">
          New access waits until someone rolls out. Access that is taken away reaches the database by itself.
        </Notice>
      )}
    </>
  );
}

/** For a POSIX shell. */
const shellWord = (text: string): string => (/^\w[\w.-]*$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

interface PreviewProps {
  readonly target: TargetRow;
  readonly asked: Previewed;
  readonly pending: Pending;
  readonly lookAgain: () => void;
}

function Preview({ target, asked, pending: { data, error, isCurrent }, lookAgain }: PreviewProps): ReactNode {
  const isByCommand = !isAppliedByServer(target);
  const title = isByCommand ? (target.standing === 'current' ? 'Rules' : 'Pending rules') : 'Pending SQL';
  const again = (
    <Button small icon={RefreshCw} busy={!isCurrent} onClick={lookAgain}>
      Refresh
    </Button>
  );
  if (error || !data) {
    return (
      <Card title={title} actions={again} padded={error !== null}>
        {error ? <Notice>{error.message}</Notice> : <Skeleton />}
      </Card>
    );
  }
  const command = (
    <>
      To write them and follow every change, run <Code>tagwarden rollout {shellWord(target.name)} --watch</Code> beside{' '}
      {ENGINES[target.kind].name}.
    </>
  );
  return (
    <>
      {data.waitingForValues > 0 && (
        <Notice tone="neutral">
          The attributes of {count(data.waitingForValues, 'login')} have changed since the last rollout. Everyone’s
          tables, filters and masks are the same.
        </Notice>
      )}
      {data.rowSecurity > 0 && <RowSecurity asked={asked} />}
      <Steps
        asked={asked}
        title={title}
        hint={
          isByCommand
            ? command
            : data.steps > 0 && `${count(data.steps, 'statement')}: only what differs from the database.`
        }
        actions={again}
        empty={isByCommand ? 'There are no rules.' : 'None. The database is as a rollout would leave it.'}
      />
      {data.reports > 0 && <Reports asked={asked} />}
    </>
  );
}

export function TargetScreen({ name }: { name: string }): ReactNode {
  const { pathTo } = useConsole();
  const [look, setLook] = useState<number>();
  const query = useView('target', { name }, { ages: true });
  const pending = useView('pendingRollout', { name, look });
  const known = pending.error ? undefined : pending.data;
  const asked = { name, digest: known?.digest };
  return (
    <Screen
      title={<Name>{name}</Name>}
      lead={
        <>
          A <Term of="target">target</Term>. Verify it to find <Term of="drift">drift</Term>.
        </>
      }
      back={{ label: 'Rollout', href: pathTo('rollout') }}
      actions={query.data && <Actions target={query.data} pending={pending} />}
    >
      <Loaded query={query} framed>
        {(target) => (
          <>
            <Notices target={target} />
            <TargetFacts target={target} />
            {Boolean(target.verified?.errors) && <Verification target={target} />}
            <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
              <div className="space-y-4">
                <Preview {...{ target, asked, pending }} lookAgain={() => setLook(Date.now())} />
              </div>
              <div className="space-y-4">
                {!target.verified?.errors && <Verification target={target} />}
                {Boolean(known?.viewSchemas) && <ViewSchemas asked={asked} />}
                {Boolean(known?.skipped) && <Skipped asked={asked} />}
              </div>
            </div>
          </>
        )}
      </Loaded>
    </Screen>
  );
}
