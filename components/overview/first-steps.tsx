import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import type { AnswerOf } from '@/lib/services/console';

/** The way to a first working policy, shown until each step has been taken. */
export function FirstSteps({ totals }: { totals: AnswerOf<'totals'> }): ReactNode {
  const { pathTo } = useConsole();
  const steps = [
    {
      done: totals.leaves > 0,
      title: 'Add a table',
      text: 'Such as lakehouse.finance.orders.',
      to: 'Catalog',
      href: pathTo('catalog'),
      or: { label: 'Import', href: pathTo('import') },
    },
    {
      done: (totals.roles ?? 0) > 0,
      title: 'Make a role',
      text: 'Such as analyst, granted USE_CATALOG and USE_SCHEMA on the catalog.',
      to: 'Roles',
      href: pathTo('people', { kind: 'role' }),
    },
    {
      done: (totals.users ?? 0) > 1,
      title: 'Add a person',
      text: 'Give them the role.',
      to: 'People',
      href: pathTo('people'),
    },
    { done: totals.tags > 0, title: 'Make a tag', text: 'Such as certified.', to: 'Tags', href: pathTo('tags') },
    {
      done: totals.policies > 0,
      title: 'Write a policy',
      text: 'Role analyst may read tables tagged certified.',
      to: 'Policies',
      href: pathTo('policies/edit'),
    },
    {
      done: totals.tagged > 0,
      title: 'Tag the table',
      text: 'Then watch the simulator change.',
      to: 'Catalog',
      href: pathTo('catalog'),
    },
  ];
  const next = steps.find(({ done }) => !done);
  if (!next) return null;
  return (
    <Card title="First steps" hint="From nothing to a policy that gives someone access.">
      <ol className="divide-y">
        {steps.map((step, at) => (
          <li key={step.title} className="flex items-center gap-3 px-4 py-2">
            <span
              className={`grid size-6 shrink-0 place-items-center rounded-full text-xs font-medium ${step.done ? 'bg-good/10 text-good' : 'bg-raised text-muted'}`}
            >
              {step.done ? <Check aria-label="Done" className="size-3.5" /> : at + 1}
            </span>
            <p className="flex-1">
              <span className="mr-2 font-medium">{step.title}</span>
              <span className="text-muted">{step.text}</span>
            </p>
            {!step.done && step.or && (
              <ButtonLink small href={step.or.href}>
                {step.or.label}
              </ButtonLink>
            )}
            {!step.done && (
              <ButtonLink small look={step === next ? 'primary' : 'quiet'} href={step.href}>
                Go to {step.to.toLowerCase()}
              </ButtonLink>
            )}
          </li>
        ))}
      </ol>
    </Card>
  );
}
