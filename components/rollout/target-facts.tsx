import { type ReactNode, useState } from 'react';
import { toastFailure } from '@/components/console/actions';
import { useConsole } from '@/components/console/context';
import { Name, NameLink, NameLinks } from '@/components/console/name-link';
import { Card, Facts, Nothing } from '@/components/ui/card';
import { CloseContext } from '@/components/ui/dialog';
import { count, moment, number } from '@/components/ui/format';
import { ENGINES, isAppliedByServer } from '@/lib/model/engines';
import { quotePart } from '@/lib/model/names';
import { type RolloutCause, type LoginRule, type RolledOut, stepNoun } from '@/lib/model/targets';
import type { TargetRow } from '@/lib/services/rollout/views';
import { AutomaticDialog } from './dialogs';
import { behindText, StatusBadges, VerifiedBadges } from './status';

const RULES: Record<LoginRule, string> = { dropDomain: 'without a mail domain', lowerCase: 'in lower case' };

const CAUSES: Record<Exclude<RolloutCause, 'asked'>, string> = {
  revision: 'automatically',
  time: 'as a policy started or ran out, or a user ended',
  revocation: 'to take access away',
  restore: 'to follow a change in the database',
};

const causeText = ({ cause, by }: RolledOut): string => (cause === 'asked' ? `by ${by}` : CAUSES[cause]);

function Switch({ target }: { target: TargetRow }): ReactNode {
  const { metalake, actions, viewer, settle } = useConsole();
  const [isAsking, ask] = useState(false);
  const turnOff = (): unknown => toastFailure(settle(actions.setAutomatic(metalake, target.name, false)));
  return (
    <>
      <button
        type="button"
        role="switch"
        aria-label="Automatic rollout"
        aria-checked={target.automatic}
        disabled={!viewer.isAdministrator}
        title={viewer.isAdministrator ? undefined : 'Only the server’s administrator can change this.'}
        onClick={() => (target.automatic ? turnOff() : ask(true))}
        className="group h-4.5 w-8 shrink-0 rounded-full bg-line-strong p-0.5 transition disabled:opacity-50 aria-checked:bg-accent"
      >
        <span className="block size-3.5 rounded-full bg-surface shadow-xs transition group-aria-checked:translate-x-3.5" />
      </button>
      <span className="text-muted">
        {target.automatic ? 'Every change is rolled out at once.' : 'Off. New access waits for you.'}
      </span>
      {isAsking && (
        <CloseContext value={() => ask(false)}>
          <AutomaticDialog target={target} />
        </CloseContext>
      )}
    </>
  );
}

export function TargetFacts({ target }: { target: TargetRow }): ReactNode {
  const { kind, rolledOut, nextChange, watchedAt, loginRules = [], pairs, under, rulesFile, operators } = target;
  const names = ['The same as in Tagwarden', ...loginRules.map((rule) => RULES[rule])].join(', ');
  const watcher = watchedAt ? `Last heard from on ${moment(watchedAt)}` : <Nothing>Never run</Nothing>;
  const state = {
    State: <StatusBadges of={target} />,
    Verification: <VerifiedBadges of={target} />,
    'Revision rolled out': rolledOut ? `${number(rolledOut.revision)}, ${behindText(target)}` : <Nothing />,
    'Last rollout':
      rolledOut && `${moment(rolledOut.at)}, ${causeText(rolledOut)}: ${count(rolledOut.steps, stepNoun(kind))}`,
    'Next date': nextChange !== undefined && `${moment(nextChange)}, when a policy starts or runs out, or a user ends`,
    ...(isAppliedByServer(target) ? { Automatic: <Switch target={target} /> } : { 'Watching command': watcher }),
  };
  const covered = under ? `${target.catalog}.${quotePart(under)}` : target.catalog;
  const setup = {
    Catalog: <NameLink to={{ kind: 'object', type: under ? 'SCHEMA' : 'CATALOG', name: covered }} />,
    [ENGINES[kind].name]: <Name>{target.url}</Name>,
    'Rules file': rulesFile && <Name>{rulesFile}</Name>,
    'Logins and schemas': names + (pairs > 0 ? `, with ${count(pairs, 'exception')}` : ''),
    Operators: operators.length > 0 && <NameLinks to={operators.map((name) => ({ kind: 'user', name }))} />,
  };
  return (
    <Card padded>
      <div className="grid items-start gap-x-8 gap-y-2 lg:grid-cols-2">
        <Facts of={state} />
        <Facts of={setup} />
      </div>
    </Card>
  );
}
