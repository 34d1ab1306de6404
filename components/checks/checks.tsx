'use client';

import { Check, Pencil, Plus, Trash2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { useConsole } from '@/components/console/context';
import { RowsCard, useList, usePages, useUrlList } from '@/components/console/lists';
import { NameLink } from '@/components/console/name-link';
import { ConfirmButton } from '@/components/form/confirm';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
import { GuardrailSentence } from '@/components/policies/sentence';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { count } from '@/components/ui/format';
import { Screen } from '@/components/ui/screen';
import { verbOf } from '@/lib/model/labels';
import { Counterexamples } from './counterexamples';
import { circumstancesOf, GuardrailDialog, TestDialog } from './dialogs';

interface CheckRowProps {
  readonly kind: 'test' | 'guardrail';
  readonly name: string;
  readonly holds: boolean;
  readonly extra?: ReactNode;
  readonly editor: ReactNode;
  readonly children: ReactNode;
}

function CheckRow({ kind, name, holds, extra, editor, children }: CheckRowProps): ReactNode {
  return (
    <li aria-label={name} className="flex items-start gap-3 px-4 py-2.5">
      <span className="flex w-16 shrink-0">
        <Badge tone={holds ? 'good' : 'bad'} icon={holds ? Check : X}>
          {holds ? 'Holds' : 'Fails'}
        </Badge>
      </span>
      <div className="min-w-0 flex-1 space-y-1">
        <p className="font-medium wrap-anywhere">{name}</p>
        {children}
      </div>
      <span className="flex">
        {extra}
        <Opens intent={{ to: 'check.update' }} iconOnly icon={Pencil} label={`Edit ${name}`}>
          {editor}
        </Opens>
        <ConfirmButton
          intent={{ to: 'check.update' }}
          iconOnly
          icon={Trash2}
          label={`Delete ${name}`}
          title={`Delete the ${kind} ${name}?`}
          verb="Delete"
          message={`Deleted ${kind} ${name}`}
          changes={[{ op: `${kind}.delete`, name }]}
        />
      </span>
    </li>
  );
}

function Problem({ children }: { children: string }): ReactNode {
  return <p className="wrap-anywhere text-bad">{children}</p>;
}

function Violations({ name }: { name: string }): ReactNode {
  return <Counterexamples query={usePages('counterexamples', { name })} />;
}

function Guardrails(): ReactNode {
  const create = (
    <Opens intent={{ to: 'check.update' }} label="New guardrail" small icon={Plus}>
      <GuardrailDialog />
    </Opens>
  );
  return (
    <RowsCard
      title="Guardrails"
      hint={
        <>
          Each says who alone may read tagged data <Term of="clear">in clear</Term>, on every object, now and later.
        </>
      }
      actions={create}
      query={useList('guardrails', {})}
      empty="None yet. Choose New guardrail and your most sensitive tag. For example: nobody but payroll reads anything tagged salary in clear."
    >
      {({ holds, problem, ...editable }) => (
        <CheckRow
          key={editable.definition.name}
          kind="guardrail"
          name={editable.definition.name}
          holds={holds}
          editor={<GuardrailDialog editing={editable} />}
        >
          <GuardrailSentence guardrail={editable.definition} />
          {problem ? <Problem>{problem}</Problem> : !holds && <Violations name={editable.definition.name} />}
        </CheckRow>
      )}
    </RowsCard>
  );
}

function Tests(): ReactNode {
  const { pathTo } = useConsole();
  const query = useUrlList('tests', {});
  const create = (
    <Opens intent={{ to: 'check.update' }} label="New test" small icon={Plus}>
      <TestDialog />
    </Opens>
  );
  const failing = query.data?.failing;
  return (
    <RowsCard
      title="Tests"
      hint={
        failing
          ? `${count(failing, 'test fails', 'tests fail')}. Fix the policy, or edit the test if it is out of date.`
          : 'Each is one person’s access to one object.'
      }
      actions={create}
      query={query}
      empty="None yet. Choose New test, or open a decision in the Simulator and choose Keep as a test."
    >
      {({ definition, seen, passed, problems, outcome, terms, isExplainable }) => {
        const { name, user, action, object, at, activeRoles } = definition;
        const explain = pathTo('simulator', {
          view: 'object',
          object,
          who: user,
          what: object,
          action,
          at,
          roles: activeRoles && JSON.stringify(activeRoles),
        });
        return (
          <CheckRow
            key={name}
            kind="test"
            name={name}
            holds={passed}
            editor={<TestDialog editing={{ definition, seen }} />}
            extra={
              isExplainable && (
                <ButtonLink look="quiet" small href={explain}>
                  Explain
                </ButtonLink>
              )
            }
          >
            <p className="wrap-anywhere text-muted">
              When <NameLink to={{ kind: 'user', name: user }} bare /> asks to {verbOf(action)}{' '}
              <NameLink to={{ kind: 'object', name: object }} bare />
              {circumstancesOf(definition).map((part) => `, ${part}`)}, {outcome && `it must be ${outcome}`}
              {terms && `${outcome ? ', with' : 'they must get'} ${terms}`}.
            </p>
            {problems.map((problem) => (
              <Problem key={problem}>{problem}</Problem>
            ))}
          </CheckRow>
        );
      }}
    </RowsCard>
  );
}

export function Checks(): ReactNode {
  return (
    <Screen
      title="Tests"
      lead={
        <>
          What must stay true. A change that would break a test or a <Term of="guardrail">guardrail</Term> says so
          first, and takes a written reason.
        </>
      }
    >
      <PartialNote />
      <Guardrails />
      <Tests />
    </Screen>
  );
}
