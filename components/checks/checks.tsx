'use client';

import { Check, Pencil, Plus, Trash2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { useConsole } from '@/components/console/context';
import { RowsCard, usePages, useUrlList } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { ConfirmButton } from '@/components/form/confirm';
import { Opens } from '@/components/form/opens';
import { GuardrailSentence } from '@/components/policies/sentence';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { count, moment } from '@/components/ui/format';
import { Screen } from '@/components/ui/screen';
import type { TestDef } from '@/lib/model/definitions';
import { Counterexamples } from './counterexamples';
import { GuardrailDialog, TestDialog } from './dialogs';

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
      hint="Promises about everyone and everything."
      actions={create}
      query={usePages('guardrails', {})}
      empty="None yet. A first one might be: nobody but payroll reads anything tagged salary in clear."
    >
      {({ holds, ...editable }) => (
        <CheckRow
          key={editable.definition.name}
          kind="guardrail"
          name={editable.definition.name}
          holds={holds}
          editor={<GuardrailDialog editing={editable} />}
        >
          <GuardrailSentence guardrail={editable.definition} />
          {!holds && <Violations name={editable.definition.name} />}
        </CheckRow>
      )}
    </RowsCard>
  );
}

function expected({ allowed, reason, filter, masks, hidden }: TestDef['expect']): string {
  const masked = Object.entries(masks ?? {}).map(
    ([column, mask]) => `${column} ${typeof mask === 'string' ? mask : mask.expression}`,
  );
  const parts = [
    reason ?? (allowed === undefined ? '' : allowed ? 'allowed' : 'refused'),
    filter && `rows where ${filter}`,
    ...masked,
    ...(hidden ?? []).map((column) => `${column} hidden`),
  ];
  return parts.filter(Boolean).join(', ') || 'no filter or mask';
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
      hint={failing ? `${count(failing, 'test fails', 'tests fail')}.` : 'Single decisions that must stay as they are.'}
      actions={create}
      query={query}
      empty="None yet. Open any decision in the simulator, and choose Pin as a test."
    >
      {({ definition, seen, passed, problems }) => {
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
              <ButtonLink look="quiet" small href={explain}>
                Explain
              </ButtonLink>
            }
          >
            <p className="text-muted">
              <NameLink to={{ kind: 'user', name: user }} bare /> asks for <Name>{action}</Name> on{' '}
              <NameLink to={{ kind: 'object', name: object }} bare />
              {at && `, as of ${moment(at)}`}
              {activeRoles && `, with ${activeRoles.join(', ') || 'no role'} active`}:{' '}
              <Name>{expected(definition.expect)}</Name>
            </p>
            {problems.map((problem) => (
              <p key={problem} className="name text-xs text-bad">
                {problem}
              </p>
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
      lead="What must stay true. Every plan shows which of these it would break, and breaking one takes a written reason."
    >
      <PartialNote />
      <Guardrails />
      <Tests />
    </Screen>
  );
}
