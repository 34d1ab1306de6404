import { ArrowLeftRight, Grid3x3, History, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { messageOf } from '@/components/console/read';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Button, ButtonLink } from '@/components/ui/button';
import { moment } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import type { Failure } from '@/lib/model/faults';
import { channelOf } from '@/lib/model/history';
import { allInWords } from '@/lib/model/values';
import { Plan } from './plan/plan';

/** A route of the API follows its plain name. */
const howOf = (route: string): string => channelOf(route) + (route.includes('/') ? ` (${route})` : '');

export function RevisionScreen({ revision }: { revision: number }): ReactNode {
  const { metalake, actions, pathTo, goTo, revision: latest } = useConsole();
  const query = useView('revision', { revision });
  const entry = query.data;
  const [{ busy, failure }, setProgress] = useState<{ busy?: string; failure?: Failure }>({});
  const undo = async (how: 'revert' | 'restore'): Promise<void> => {
    setProgress({ busy: how });
    const result = await actions.draftUndo(metalake, how, revision);
    if (result.failure) setProgress({ failure: result.failure });
    else goTo('changes', { draft: result.value });
  };

  const buttons = entry && (
    <>
      {revision > 1 && (
        <ButtonLink icon={Grid3x3} href={pathTo('simulator', { revision: revision - 1 })}>
          Simulate before
        </ButtonLink>
      )}
      <ButtonLink icon={Grid3x3} href={pathTo('simulator', { revision })}>
        Simulate after
      </ButtonLink>
      {revision < latest && (
        <Button
          icon={History}
          title="Plan a return to just how things were after this revision"
          busy={busy === 'restore'}
          onClick={() => undo('restore')}
        >
          Restore…
        </Button>
      )}
      {revision > 1 && (
        <Button
          icon={Undo2}
          title="Plan to undo this revision, and keep those after it"
          busy={busy === 'revert'}
          onClick={() => undo('revert')}
        >
          Revert…
        </Button>
      )}
    </>
  );
  return (
    <Screen
      title={entry?.title ?? `Revision ${revision}`}
      lead={
        entry &&
        `Revision ${revision} · ${entry.actor}${entry.approver === undefined ? '' : `, approved by ${entry.approver}`} · ${moment(entry.at)} · ${howOf(entry.route)}`
      }
      back={{ label: 'History', href: pathTo('changes', { tab: 'history' }) }}
      actions={buttons}
    >
      {failure && <Notice>{messageOf(failure)}</Notice>}
      <Loaded query={query} framed>
        {({ reason, broken }) => (
          <>
            {reason !== undefined && (
              <Notice tone="warn">
                <p>It broke {allInWords(broken.map((label) => label.replace(/^(\w+) (.*)$/s, 'the $1 “$2”')))}.</p>
                <p>The reason given: {reason}</p>
              </Notice>
            )}
            <Plan source={{ from: revision - 1, to: revision }} />
          </>
        )}
      </Loaded>
    </Screen>
  );
}

export function ComparisonScreen({ from, to }: { from: number; to: number }): ReactNode {
  const { pathTo } = useConsole();
  const swap = (
    <ButtonLink icon={ArrowLeftRight} href={pathTo('changes', { from: to, to: from })}>
      Swap
    </ButtonLink>
  );
  return (
    <Screen
      title={`From revision ${from} to ${to}`}
      lead="Both as of the moment when the later one was made."
      back={{ label: 'History', href: pathTo('changes', { tab: 'history' }) }}
      actions={swap}
    >
      <Plan key={`${from} ${to}`} source={{ from, to }} />
    </Screen>
  );
}
