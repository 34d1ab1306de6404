import { Check, Sparkles, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { StayContext } from '@/components/form/change-dialog';
import { ButtonLink, IconButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { count } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { shortName } from '@/lib/model/names';
import type { FirstSteps as Answer } from '@/lib/services/overview/first-steps';
import { ExplanationLink, useSteps } from './steps';

const TITLE = 'First steps';

function Mark({ number }: { number?: number }): ReactNode {
  return (
    <span
      className={`grid size-7 shrink-0 place-items-center rounded-full text-xs font-medium ${number ? 'bg-raised text-muted' : 'bg-good/10 text-good'}`}
    >
      {number ?? <Check aria-label="Done" className="size-3.5" />}
    </span>
  );
}

function Suggested({ columns }: { columns: number }): ReactNode {
  return (
    <div className="flex items-center gap-3 border-b bg-accent/5 px-4 py-2">
      <Sparkles className="mx-1.5 size-4 shrink-0 text-accent" />
      <p className="flex-1">{count(columns, 'column looks', 'columns look')} like personal data, by name.</p>
      <ButtonLink small href={useConsole().pathTo('tags/suggestions')}>
        Review {count(columns, 'suggested tag')}
      </ButtonLink>
    </div>
  );
}

function Unfinished({ answer, hide }: { answer: Answer; hide: ReactNode }): ReactNode {
  const steps = useSteps(answer);
  const next = steps.find(({ isDone }) => !isDone);
  return (
    <Card title={TITLE} hint="From a table to a masked column, and why it is masked." actions={hide}>
      {answer.suggestions > 0 && <Suggested columns={answer.suggestions} />}
      <ol className="divide-y">
        {steps.map((step, at) => (
          <li key={step.title} aria-label={step.title} className="flex items-center gap-3 px-4 py-2">
            <Mark number={step.isDone ? undefined : at + 1} />
            <div className="min-w-0 flex-1">
              <p className={step.isDone ? 'font-medium text-muted' : 'font-medium'}>{step.title}</p>
              <p className="text-xs text-muted">{step.text}</p>
            </div>
            {!step.isDone && <StayContext value>{step.actions?.(step === next ? 'primary' : 'plain')}</StayContext>}
          </li>
        ))}
      </ol>
    </Card>
  );
}

function Finished({ answer, hide }: { answer: Answer; hide: ReactNode }): ReactNode {
  const { pathTo } = useConsole();
  const { person = '', table, column } = answer;
  return (
    <section aria-label={TITLE} className="flex items-center gap-3 rounded-lg border bg-surface py-2 pr-2 pl-4">
      <Mark />
      <div className="min-w-0 flex-1">
        <h2 className="font-medium">What your policies say</h2>
        <p className="text-xs text-muted">
          <Name>{person}</Name> reads <Name>{table?.name ?? ''}</Name> with <Name>{shortName(column?.name ?? '')}</Name>{' '}
          masked.
        </p>
        <p className="text-xs text-muted">
          A database enforces this only after a{' '}
          <Link href={pathTo('rollout')} className="text-accent underline">
            rollout
          </Link>
          .
        </p>
      </div>
      <ExplanationLink of={answer} look="plain" />
      {hide}
    </section>
  );
}

/** The way to a masked column and its explanation. Each browser remembers that it was hidden. */
export function FirstSteps({ isEmpty }: { isEmpty: boolean }): ReactNode {
  const key = `first steps hidden in ${useConsole().metalake}`;
  // The server draws nothing here whatever this is, because it draws no answer.
  const [isHidden, setHidden] = useState(() => typeof window !== 'undefined' && localStorage.getItem(key) !== null);
  // An empty metalake may be a new one of the same name.
  const isShown = isEmpty || !isHidden;
  const answer = useView('firstSteps', isShown ? {} : undefined).data;
  if (!isShown || !answer) return null;
  const onHide = (): void => {
    localStorage.setItem(key, 'yes');
    setHidden(true);
  };
  const hide = !isEmpty && <IconButton label="Hide the first steps" icon={X} onClick={onHide} />;
  return answer.done.masked ? <Finished answer={answer} hide={hide} /> : <Unfinished answer={answer} hide={hide} />;
}
