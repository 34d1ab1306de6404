import clsx from 'clsx';
import { Check, Pin as PinIcon, X } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { GuardedButton } from '@/components/authority/guarded-button';
import { useLacks } from '@/components/authority/lacks';
import { toastFailure } from '@/components/console/actions';
import { useConsole } from '@/components/console/context';
import { LensContext } from '@/components/console/lens';
import { Name, NameLink } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { useWrite } from '@/components/console/use-write';
import { RequestAccess } from '@/components/proposals/request-access';
import { DiscrepancyCard, useDiscrepancies } from '@/components/rollout/discrepancies';
import { Badge, TONES } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Dialog } from '@/components/ui/dialog';
import { lower, moment } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Pager } from '@/components/ui/pager';
import type { NearMiss, Step, TraversalCheck } from '@/lib/engine';
import type { TestDef } from '@/lib/model/definitions';
import { lackedIn } from '@/lib/model/explained';
import { verbOf } from '@/lib/model/labels';
import type { Action } from '@/lib/model/vocabulary';
import type { Explained } from '@/lib/services/access/simulator';
import { Path } from './path';
import { limitsOf, lookOf } from './status';
import { Sources } from './sources';
import { TableAsSeen } from './table-as-seen';
import { useSimulation } from './use-simulation';

const MISSED: Readonly<Record<NearMiss['failedOn'], string>> = {
  scope: 'For another place',
  tag: 'For another tag',
  subject: 'For other people',
  date: 'For other dates',
  enabled: 'Disabled',
};

interface Asked {
  readonly user: string;
  readonly object: string;
}

function Paths({
  steps,
  words,
  ...asked
}: Asked & { steps: readonly Step[]; words?: Explained['stepWords'] }): ReactNode {
  return steps.map((step, at) => <Path key={at} step={step} among={steps} filter={words?.[at]?.phrase} {...asked} />);
}

function Gate({ check: { privilege, on, passed, steps }, ...asked }: Asked & { check: TraversalCheck }): ReactNode {
  return (
    <details open={!passed} className="px-4 py-2.5">
      <summary className="marker:text-faint">
        <span className="ml-1 inline-flex flex-wrap items-center gap-2">
          <Badge tone={passed ? 'good' : 'bad'} icon={passed ? Check : X}>
            {passed ? 'May enter' : 'May not enter'}
          </Badge>
          <span className="text-muted">the {lower(on.type)}</span> <Name>{on.name}</Name>
        </span>
      </summary>
      <div className="space-y-4 pt-3">
        <Paths steps={steps} {...asked} />
        {steps.length === 0 && (
          <p className="text-muted">
            None of their active roles has the grant <Name>{privilege}</Name> there or above. A policy cannot give it.
          </p>
        )}
      </div>
    </details>
  );
}

function DecisionSummary({ answer, user, object }: Asked & { answer: Explained }): ReactNode {
  const { pathTo, viewer } = useConsole();
  const { tone, icon: Icon, word } = lookOf(answer);
  return (
    <div role="status" className={clsx('flex gap-3 rounded-lg border border-current/15 px-4 py-3', TONES[tone])}>
      <Icon className="mt-0.5 size-5 shrink-0" />
      <div className="min-w-0 flex-1">
        <p className="text-base font-semibold">
          {answer.status === 'limited' || answer.noRows
            ? `Allowed, but ${word.toLowerCase()}`
            : answer.column === 'CLEAR'
              ? 'Allowed, in clear'
              : word}
        </p>
        <p className="wrap-anywhere text-ink">{[answer.summary, ...limitsOf(answer)].join(' ')}</p>
        {answer.status === 'conflict' && viewer.overseesAny && (
          <Link
            href={pathTo('conflicts', { user, object, reason: answer.reason })}
            className="underline underline-offset-3"
          >
            See how to fix it
          </Link>
        )}
      </div>
    </div>
  );
}

export function Question({ user, object, action }: Asked & { action?: Action }): ReactNode {
  return (
    <>
      Can <Name>{user}</Name> {verbOf(action)} <Name>{object}</Name>?
    </>
  );
}

interface ReasonsProps extends Asked {
  readonly answer: Explained;
  /** Of its cards, where two sets of reasons stand side by side. */
  readonly role?: 'group';
  /** Adds made-up rows, which are read from the state that the simulator shows. */
  readonly withSample?: boolean;
  readonly onPages: (pages: { page?: number; missPage?: number }) => void;
}

export function Reasons({ answer, role, withSample, onPages, user, object }: ReasonsProps): ReactNode {
  return (
    <>
      <DecisionSummary answer={answer} user={user} object={object} />
      <Sources of={answer} user={user} role={role} />
      {answer.steps.length > 0 && (
        <Card role={role} title="The rules that count" padded>
          <Paths steps={answer.steps} words={answer.stepWords} user={user} object={answer.leaf} />
        </Card>
      )}
      {answer.nearMisses.total > 0 && (
        <Card
          role={role}
          title="Near misses"
          hint="Policies that allow this action, and do not apply here for just one reason."
        >
          <ul className="divide-y">
            {answer.nearMisses.items.map(({ policy, failedOn, detail }) => (
              <li key={policy} className="px-4 py-2">
                <span className="flex flex-wrap items-center gap-2">
                  <NameLink to={{ kind: 'policy', name: policy }} /> <Badge>{MISSED[failedOn]}</Badge>
                </span>
                <p className="pl-5 wrap-anywhere text-muted">{detail}</p>
              </li>
            ))}
          </ul>
          <Pager of={answer.nearMisses} onPage={(missPage) => onPages({ missPage })} />
        </Card>
      )}
      {(answer.columns.total > 0 || answer.filter !== null) && (
        <TableAsSeen
          role={role}
          user={user}
          leaf={answer.leaf}
          filter={answer.filter}
          words={answer.filterWords}
          lacked={lackedIn(answer.steps)}
          sampleOf={withSample ? object : undefined}
          columns={answer.columns}
          onPage={(page) => onPages({ page })}
        />
      )}
      {answer.traversal.length > 0 && (
        <Card
          role={role}
          title="Permission to enter"
          hint="Whoever uses an object must also be allowed into its catalog and schema."
        >
          <div className="divide-y">
            {answer.traversal.map((check) => (
              <Gate key={check.privilege} check={check} user={user} object={object} />
            ))}
          </div>
        </Card>
      )}
    </>
  );
}

function Pin({ test }: { test: TestDef }): ReactNode {
  const write = useWrite();
  const lacks = useLacks({ to: 'check.update' });
  const [progress, setProgress] = useState<'busy' | 'done'>();
  const pin = async (): Promise<void> => {
    setProgress('busy');
    const written = write([{ op: 'test.create', value: test }], `Created the test “${test.name}”`);
    setProgress((await toastFailure(written)) ? 'done' : undefined);
  };
  return (
    <GuardedButton
      label={progress === 'done' ? 'Kept as a test' : 'Keep as a test'}
      title="Adds this decision to Tests, so that a change which would alter it needs a written reason."
      icon={progress === 'done' ? Check : PinIcon}
      lacks={lacks}
      busy={progress === 'busy'}
      disabled={progress === 'done'}
      onClick={pin}
    />
  );
}

function Drawer(asked: Asked): ReactNode {
  const { overseesAny, name } = useConsole().viewer;
  const { url, set, circumstances } = useSimulation();
  const [pages, turn] = useState({ page: 1, missPage: 1 });
  const query = useView('explanation', { ...asked, ...circumstances, ...pages });
  const { at, activeRoles, action } = circumstances;
  const isLive = url.revision === null && at === undefined;
  const discrepancies = useDiscrepancies(isLive ? { user: asked.user, scope: asked.object } : undefined);
  const conditions = [
    url.revision !== null && `At revision ${url.revision}.`,
    use(LensContext).draft !== undefined && 'In the draft.',
    at !== undefined && `As of ${moment(at)}.`,
    activeRoles && `Active roles: ${activeRoles.join(', ') || 'none'}.`,
  ];
  const answer = query.error ? undefined : query.data;
  const isOwnDenial = asked.user === name && answer?.askable && !conditions.some(Boolean);
  return (
    <Dialog
      shape="drawer"
      title={<Question {...asked} action={action} />}
      onClose={() => set({ who: null, what: null })}
    >
      <div className="flex-1 space-y-4 overflow-y-auto bg-canvas p-5">
        <DiscrepancyCard of={discrepancies} />
        <Loaded query={query}>
          {(answer) => (
            <Reasons {...asked} answer={answer} withSample onPages={(next) => turn({ ...pages, ...next })} />
          )}
        </Loaded>
      </div>
      <footer className="flex min-h-14 items-center justify-between gap-3 border-t px-5">
        <p className="flex-1 text-muted">
          {conditions.filter(Boolean).join(' ') || 'As things are now, with all their roles.'}
          {answer && (
            <span title="The reason, as the command and the API name it" className="ml-2 text-xs text-faint">
              Reason code: <span className="name">{answer.reason}</span>
            </span>
          )}
        </p>
        {answer && overseesAny && url.revision === null && <Pin test={answer.pin} />}
        {isOwnDenial && <RequestAccess object={answer.leaf} look="primary" />}
      </footer>
    </Dialog>
  );
}

/** The explanation of the decision that the URL names, if it names one. */
export function ExplanationDrawer(): ReactNode {
  const { url, badDate } = useSimulation();
  if (url.who === null || url.what === null || badDate) return null;
  return <Drawer key={JSON.stringify([url.who, url.what])} user={url.who} object={url.what} />;
}
