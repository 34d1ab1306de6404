import { Columns3, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { EditObjectDialog, NewObjectDialog } from '@/components/catalog/object-dialog';
import { TagObjectsButton } from '@/components/catalog/tagging';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
import { UserDialog } from '@/components/people/dialogs';
import type { Start } from '@/components/policies/start';
import { ButtonLink } from '@/components/ui/button';
import { shortName } from '@/lib/model/names';
import { tagText } from '@/lib/model/tagging';
import type { FirstSteps, TagChoice } from '@/lib/services/overview/first-steps';
import type { Ref } from '@/lib/services/refs';

type Look = 'primary' | 'plain';

export interface Step {
  readonly title: string;
  readonly isDone: boolean;
  readonly text: ReactNode;
  /** Absent while the step needs an earlier one. */
  readonly actions?: (look: Look) => ReactNode;
}

const named = (name: string | undefined, otherwise: string): ReactNode => (name ? <Name>{name}</Name> : otherwise);

function Tagging({ object, choice: { tag, values }, look }: { object: Ref; choice: TagChoice; look: Look }): ReactNode {
  const label = object.type === 'COLUMN' ? 'Tag the column' : 'Tag the table';
  return <TagObjectsButton small look={look} label={label} objects={[object]} tag={tag} values={values} />;
}

function PolicyLink({ look, start, children }: { look: Look; start: Start; children: string }): ReactNode {
  return (
    <ButtonLink small look={look} href={useConsole().pathTo('policies/edit', start)}>
      {children}
    </ButtonLink>
  );
}

export function ExplanationLink({ of: { table, person }, look }: { of: FirstSteps; look: Look }): ReactNode {
  const query = { view: 'object', object: table?.name, who: person, what: table?.name };
  return (
    <ButtonLink small look={look} href={useConsole().pathTo('simulator', query)}>
      See why
    </ButtonLink>
  );
}

export function useSteps(answer: FirstSteps): Step[] {
  const { pathTo } = useConsole();
  const { table, person, tableTag, column, columnTag, allow, mask, done } = answer;
  const [theTable, thePerson] = [named(table?.name, 'the table'), named(person, 'that person')];
  const theColumn = named(column && shortName(column.name), 'a column');
  const onTable = <Name>{tagText({ tag: tableTag.tag, values: tableTag.values.slice(0, 1) })}</Name>;
  const onColumn = <Name>{columnTag.tag}</Name>;
  const explain = (look: Look): ReactNode => <ExplanationLink of={answer} look={look} />;

  const tables: Step = {
    title: 'Add your tables',
    isDone: done.table,
    text: table ? (
      <>These steps use {theTable}.</>
    ) : (
      'Import them from a spreadsheet, dbt or a database, or type one in with its columns.'
    ),
    actions: (look) => (
      <>
        <Opens small icon={Plus} label="New table">
          <NewObjectDialog />
        </Opens>
        <ButtonLink small look={look} href={pathTo('import')}>
          Import
        </ButtonLink>
      </>
    ),
  };

  const people: Step = {
    title: 'Add a person',
    isDone: done.person,
    text: person ? (
      <>These steps use {thePerson}.</>
    ) : (
      'Someone to give access to. You own this metalake, so you have access already.'
    ),
    actions: (look) => (
      <Opens small look={look} icon={Plus} label="New user">
        <UserDialog />
      </Opens>
    ),
  };

  const tagged: Step = {
    title: 'Tag the table',
    isDone: done.tagged,
    text: done.tagged ? (
      <>It has the tag {onTable}.</>
    ) : (
      <>
        A <Term of="tag">tag</Term> is a label that policies look for.{' '}
        {tableTag.exists ? <>Put {onTable}</> : <>Put a new one, {onTable},</>} on {theTable}.
      </>
    ),
    actions: table && ((look) => <Tagging object={table} choice={tableTag} look={look} />),
  };

  const writeAllow = (look: Look): ReactNode => {
    const [value] = tableTag.values;
    const start = { called: allow.name, tag: tableTag.tag, value, user: person, scope: table?.schema };
    return (
      <PolicyLink look={look} start={{ start: 'allow', ...start }}>
        Write the policy
      </PolicyLink>
    );
  };
  const readable: Step = {
    title: 'Give access',
    isDone: done.readable,
    text: allow.exists ? (
      <>
        <Name>{allow.name}</Name> allows {thePerson} to read it{done.readable ? '.' : ', but they are still refused.'}
      </>
    ) : (
      <>
        Write a <Term of="policy">policy</Term> that lets {thePerson} read what is tagged {onTable}.
      </>
    ),
    actions: allow.exists ? explain : done.tagged && done.person ? writeAllow : undefined,
  };

  const sensitive: Step = {
    title: 'Tag a sensitive column',
    isDone: done.column,
    text: done.column ? (
      <>
        {theColumn} has the tag {onColumn}.
      </>
    ) : table && !column ? (
      <>{theTable} has no columns yet.</>
    ) : (
      <>
        {columnTag.exists ? <>Put {onColumn}</> : <>Put a new tag, {onColumn},</>} on a column that holds personal data
        {column && <>, such as {theColumn}</>}.
      </>
    ),
    actions:
      table &&
      ((look) =>
        column ? (
          <Tagging object={column} choice={columnTag} look={look} />
        ) : (
          <Opens small look={look} icon={Columns3} label="Add columns">
            <EditObjectDialog name={table.name} />
          </Opens>
        )),
  };

  const writeMask = (look: Look): ReactNode => (
    <PolicyLink look={look} start={{ start: 'mask', called: mask.name, tag: columnTag.tag }}>
      Write the mask
    </PolicyLink>
  );
  const masked: Step = {
    title: 'Mask the column',
    isDone: done.masked,
    text: mask.exists ? (
      <>
        <Name>{mask.name}</Name> applies to {theColumn}, but {thePerson}{' '}
        {done.readable ? 'does not get it masked' : 'cannot read the table yet'}.
      </>
    ) : (
      <>
        A <Term of="mask">mask</Term> hides the values of every column that is tagged {onColumn}.
      </>
    ),
    actions: mask.exists ? (done.readable ? explain : undefined) : done.column ? writeMask : undefined,
  };

  return [tables, people, tagged, readable, sensitive, masked];
}
