import { Clock, KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { Name } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { MomentField, useValue } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { Opens } from '@/components/form/opens';
import { ButtonLink, type ButtonProps } from '@/components/ui/button';
import { Notice, Skeleton } from '@/components/ui/notice';
import { formatTime } from '@/lib/model/time';
import { StillInTheWay, WhoCouldApprove } from './prospect';
import { WhyField } from './send-proposal';
import { useSent } from './use-propose';

const USUAL_DAYS = 30;

function usualEnd(): string {
  const end = new Date();
  return formatTime(end.setUTCHours(USUAL_DAYS * 24, 0, 0, 0));
}

function Prospects({ object }: { object: string }): ReactNode {
  const [until] = useValue<string>('until');
  const { data, error } = useView('requestProspect', { object, until }, { fresh: true });
  // What is wrong with the date shows at its field, once it is sent.
  if (error) return error.failure.faults[0]?.path[0] !== 'until' && <Notice>{error.message}</Notice>;
  if (!data) return <Skeleton rows={1} />;
  return (
    <>
      <StillInTheWay prospect={data} />
      <WhoCouldApprove prospect={data} />
    </>
  );
}

function RequestDialog({ object }: { object: string }): ReactNode {
  const { metalake, actions, settle } = useConsole();
  const [until] = useState(usualEnd);
  return (
    <FormDialog
      title={
        <>
          Ask to read <Name>{object}</Name>
        </>
      }
      verb="Send the request"
      initial={{ until, reason: '' }}
      submit={(values) => settle(actions.requestAccess(metalake, { object, ...values }))}
      onDone={useSent()}
    >
      <WhyField />
      <MomentField name="until" label="Until" hint="The access ends by itself at this time, in UTC." />
      <Prospects object={object} />
    </FormDialog>
  );
}

type RequestProps = { readonly object: string; readonly label?: string } & Pick<ButtonProps, 'look' | 'small'>;

function AskOrShow({ object, label = 'Request access', look, small }: RequestProps): ReactNode {
  const { pathTo } = useConsole();
  const waiting = useView('waitingRequests', {}).data?.find((request) => request.object === object);
  return waiting ? (
    <ButtonLink small={small} icon={Clock} href={pathTo('changes', { proposal: waiting.id })}>
      See my request
    </ButtonLink>
  ) : (
    <Opens label={label} icon={KeyRound} look={look} small={small}>
      <RequestDialog object={object} />
    </Opens>
  );
}

/** Lets whoever is signed in ask to read a leaf, given by its full name, or leads to the request that they have sent. */
export function RequestAccess(props: RequestProps): ReactNode {
  return (
    <LensContext value={LIVE}>
      <AskOrShow {...props} />
    </LensContext>
  );
}
