import { Pencil, Plus, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { originText } from '@/components/catalog/origin';
import { useConsole } from '@/components/console/context';
import { ListedTable, useList } from '@/components/console/lists';
import { Name, NameLink, NameLinks } from '@/components/console/name-link';
import { ConfirmButton } from '@/components/form/confirm';
import { Opens } from '@/components/form/opens';
import { Card } from '@/components/ui/card';
import { number } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { SearchBox } from '@/components/ui/search-box';
import { actionsColumn } from '@/components/ui/table';
import { distinct, inWords } from '@/lib/model/values';
import type { AnswerOf } from '@/lib/services/console';
import type { HeldValues } from '@/lib/services/people/held-attributes';
import { AttributeDialog, type AttributeHolder, FEW_VALUES, settingValues } from './attribute-dialog';

type HeldRow = AnswerOf<'heldAttributes'>['rows']['items'][number];

interface AttributeLinkProps {
  readonly attribute: string;
  readonly value?: string;
  readonly className?: string;
}

/** Leads to those who have it. It is plain text for a viewer who may not see them. */
function AttributeLink({ attribute, value, className = '' }: AttributeLinkProps): ReactNode {
  const { pathTo, viewer } = useConsole();
  const text = <Name>{value ?? attribute}</Name>;
  if (!viewer.knows.attributes) return <span className={className}>{text}</span>;
  return (
    <Link
      href={pathTo('people', { kind: 'attribute', name: attribute, value })}
      className={`${className} hover:text-accent hover:underline`}
    >
      {text}
    </Link>
  );
}

function Values({ attribute, of: { values, group, origin } }: { attribute: string; of: HeldValues }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <div className="flex flex-wrap items-center gap-1">
      {(isOpen ? values : values.slice(0, FEW_VALUES)).map((value) => (
        <AttributeLink key={value} {...{ attribute, value }} className="max-w-full rounded bg-raised px-1.5 py-0.5" />
      ))}
      {values.length > FEW_VALUES && (
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
          className="min-h-6 px-1 text-xs text-accent hover:underline"
        >
          {isOpen ? 'Show fewer' : `Show all ${number(values.length)}`}
        </button>
      )}
      {(group !== undefined || origin) && (
        <span className="px-1 text-xs wrap-anywhere text-muted">
          {group !== undefined && (
            <>
              through group <NameLink to={{ kind: 'group', name: group }} bare />
              {origin && ', '}
            </>
          )}
          {origin && originText([origin])}
        </span>
      )}
    </div>
  );
}

function Buttons({ of, row: { name, parts } }: { of: AttributeHolder; row: HeldRow }): ReactNode {
  const own = parts.filter(({ group }) => group === undefined);
  if (own.length === 0) return null;
  const intent = { to: `${of.kind}.update` } as const;
  const sources = distinct(own.flatMap(({ origin }) => origin?.sources ?? []));
  const note =
    sources.length > 0 ? `A value from ${inWords(sources)} comes back unless you also remove it there.` : undefined;
  const what = `${name} from ${of.kind} ${of.editing.definition.name}`;
  return (
    <>
      <Opens intent={intent} iconOnly icon={Pencil} label={`Edit ${name}`}>
        <AttributeDialog of={of} attribute={name} note={note} />
      </Opens>
      <ConfirmButton
        intent={intent}
        iconOnly
        icon={X}
        label={`Remove ${name}`}
        title={`Remove ${what}?`}
        verb="Remove"
        message={`Removed ${what}`}
        note={note}
        changes={[settingValues(of, name, [])]}
      />
    </>
  );
}

interface AttributesCardProps {
  readonly kind: AttributeHolder['kind'];
  readonly name: string;
  /** The viewer's own attributes, which are only shown, and only if they have any. */
  readonly isMine?: boolean;
}

export function AttributesCard({ kind, name, isMine }: AttributesCardProps): ReactNode {
  const query = useList('heldAttributes', { kind, name });
  const { rows, valueCount = 0, seesGroups = true, editing } = query.data ?? {};
  if (isMine && valueCount === 0) return null;
  const of = editing && !isMine ? { kind, editing } : undefined;
  const actions = (
    <>
      {(valueCount > FEW_VALUES || query.text) && (
        <SearchBox label="Search values" className="w-36 2xl:w-48" of={query} />
      )}
      {of && (
        <Opens intent={{ to: `${kind}.update` }} label="Add attribute" small icon={Plus}>
          <AttributeDialog of={of} />
        </Opens>
      )}
    </>
  );
  const hint = isMine
    ? 'Policies can use these to decide what you read.'
    : kind === 'group'
      ? 'Every member has these values too, at any depth.'
      : !seesGroups && 'Values from their groups are not shown to you.';
  return (
    <Card title={isMine ? 'My attributes' : 'Attributes'} hint={hint} actions={actions}>
      <ListedTable
        query={{ ...query, data: rows }}
        empty="None. An attribute, such as region, lets one policy give each person their own rows."
        keyOf={(row) => row.name}
        columns={[
          { head: 'Attribute', className: 'w-1/6', cell: (row) => <AttributeLink attribute={row.name} /> },
          {
            head: 'Values',
            cell: (row) => (
              <div className="space-y-1.5">
                {row.parts.map((part) => (
                  <Values key={JSON.stringify([part.group, part.origin])} attribute={row.name} of={part} />
                ))}
              </div>
            ),
          },
          {
            head: 'Read by policies',
            className: 'w-1/4',
            cell: ({ policies }) => (
              <span className="flex flex-wrap gap-x-3 gap-y-1">
                <NameLinks to={policies} />
              </span>
            ),
          },
          !!of && actionsColumn((row: HeldRow) => <Buttons of={of} row={row} />),
        ]}
      />
    </Card>
  );
}
