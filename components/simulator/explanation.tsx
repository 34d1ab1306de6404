'use client';

import clsx from 'clsx';
import { Check, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Name, NameLink } from '@/components/console/name-link';
import { Loaded, useView } from '@/components/console/use-view';
import { Badge, TONES } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Dialog } from '@/components/ui/dialog';
import { moment } from '@/components/ui/format';
import { Pager } from '@/components/ui/pager';
import type { NearMiss, Step, TraversalCheck } from '@/lib/engine';
import type { AnswerOf } from '@/lib/views';
import { Path } from './path';
import { lookOf } from './status';
import { TableAsSeen } from './table-as-seen';
import { useSimulation } from './use-simulation';

const MISSED: Readonly<Record<NearMiss['failedOn'], string>> = {
  scope: 'Out of scope',
  tag: 'Tag',
  subject: 'Not a subject',
  date: 'Date',
  enabled: 'Disabled',
};

interface Asked {
  readonly user: string;
  readonly object: string;
}

function Paths({ steps, ...asked }: Asked & { steps: readonly Step[] }): ReactNode {
  return steps.map((step, at) => <Path key={at} step={step} {...asked} />);
}

function Gate({ check: { privilege, on, passed, steps }, ...asked }: Asked & { check: TraversalCheck }): ReactNode {
  return (
    <details open={!passed} className="px-4 py-2.5">
      <summary className="marker:text-faint">
        <span className="ml-1 inline-flex flex-wrap items-center gap-2">
          <Badge tone={passed ? 'good' : 'bad'} icon={passed ? Check : X}>
            {passed ? 'Has' : 'Lacks'}
          </Badge>
          <Name>{privilege}</Name> <span className="text-muted">on</span> <Name>{on.name}</Name>
        </span>
      </summary>
      <div className="space-y-4 pt-3">
        <Paths steps={steps} {...asked} />
        {steps.length === 0 && (
          <p className="text-muted">No active role is granted it there or above. Policies cannot give it.</p>
        )}
      </div>
    </details>
  );
}

function Verdict({ answer }: { answer: AnswerOf<'explanation'> }): ReactNode {
  const { at, activeRoles } = useSimulation().circumstances;
  const { tone, icon: Icon, word } = lookOf(answer);
  const conditions = [
    at !== undefined && `As of ${moment(at)}.`,
    activeRoles && `Active roles: ${activeRoles.join(', ') || 'none'}.`,
  ];
  return (
    <div role="status" className={clsx('flex gap-3 rounded-lg border border-current/15 px-4 py-3', TONES[tone])}>
      <Icon className="mt-0.5 size-5 shrink-0" />
      <div className="min-w-0 flex-1">
        <p className="text-base font-semibold">
          {answer.status === 'limited' ? `Allowed, but ${word.toLowerCase()}` : word}
        </p>
        <p className="wrap-anywhere text-ink">{[answer.summary, ...conditions.filter(Boolean)].join(' ')}</p>
      </div>
      <span className="name text-xs">{answer.reason}</span>
    </div>
  );
}

export function ExplanationDrawer(asked: Asked): ReactNode {
  const { user, object } = asked;
  const { set, circumstances } = useSimulation();
  const [pages, turn] = useState({ page: 1, missPage: 1 });
  const query = useView('explanation', { ...asked, ...circumstances, ...pages });
  const title = (
    <>
      Can <Name>{user}</Name> {circumstances.action ?? 'read'} <Name>{object}</Name>?
    </>
  );
  return (
    <Dialog shape="drawer" title={title} onClose={() => set({ who: null, what: null })}>
      <div className="flex-1 space-y-4 overflow-y-auto bg-canvas p-5">
        <Loaded query={query}>
          {(answer) => (
            <>
              <Verdict answer={answer} />
              {answer.steps.length > 0 && (
                <Card title="The rules that count" padded>
                  <Paths steps={answer.steps} user={user} object={answer.leaf} />
                </Card>
              )}
              {answer.nearMisses.total > 0 && (
                <Card title="Near misses" hint="Each of these allows would apply, but for one thing.">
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
                  <Pager of={answer.nearMisses} onPage={(missPage) => turn({ ...pages, missPage })} />
                </Card>
              )}
              {(answer.columns.total > 0 || answer.filter !== null) && (
                <TableAsSeen
                  user={user}
                  leaf={answer.leaf}
                  filter={answer.filter}
                  columns={answer.columns}
                  onPage={(page) => turn({ ...pages, page })}
                />
              )}
              {answer.traversal.length > 0 && (
                <Card title="The way there">
                  <div className="divide-y">
                    {answer.traversal.map((check) => (
                      <Gate key={check.privilege} check={check} {...asked} />
                    ))}
                  </div>
                </Card>
              )}
            </>
          )}
        </Loaded>
      </div>
    </Dialog>
  );
}
