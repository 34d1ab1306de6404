import { EyeOff, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { GrantSentence } from '@/components/conflicts/finding-details';
import { useConsole } from '@/components/console/context';
import { ListCard, Row, RowsCard, useList, usePages } from '@/components/console/lists';
import { kindLabel, Name, NameLink, TagChips } from '@/components/console/name-link';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
import { PolicyLine } from '@/components/policies/badges';
import { TextLink } from '@/components/ui/link';
import { Blank } from '@/components/ui/notice';
import { actionsColumn, Table, type TableColumn } from '@/components/ui/table';
import { distinct } from '@/lib/model/values';
import type { SourcedTag } from '@/lib/services/catalog/objects';
import type { Ref } from '@/lib/services/refs';
import { EditObjectDialog, NewObjectDialog } from './object-dialog';
import { originText } from './origin';
import { ticksColumn } from './selection';
import { TagObjectsButton } from './tagging';

const named: TableColumn<Ref & { comment?: string }> = {
  head: 'Name',
  className: 'min-w-32',
  cell: (row) => (
    <>
      <span className="flex">
        <NameLink to={row} short />
      </span>
      {row.comment && <p className="pl-5 text-xs wrap-anywhere text-faint">{row.comment}</p>}
    </>
  ),
};

/** `tag` is chosen at first. */
export const tagButtonColumn = (tag?: string): TableColumn<Ref> =>
  actionsColumn<Ref>(({ kind, name, type }) => (
    <TagObjectsButton iconOnly label={`Tag ${name}`} objects={[{ kind, name, type }]} tag={tag} />
  ));

export function OwnTags({ tags }: { tags: readonly SourcedTag[] }): ReactNode {
  const sources = distinct(tags.flatMap(({ origins }) => origins.flatMap((origin) => origin.sources)));
  const byHand = tags.some(({ origins }) => origins.length === 0 || origins.some((origin) => origin.byHand));
  return (
    <>
      <TagChips tags={tags} />
      {sources.length > 0 && (
        <p className="w-0 min-w-full text-xs wrap-anywhere text-faint">{originText([{ sources, byHand }])}</p>
      )}
    </>
  );
}

type Item = Ref & { comment?: string; tags: readonly SourcedTag[] };

/** Objects or columns that can be ticked and tagged. `kind` stands after the name, and `more` below the tags. */
function Taggable<T extends Item>({
  rows,
  kind,
  more,
}: {
  rows: readonly T[];
  kind: TableColumn<T>;
  more?: (row: T) => ReactNode;
}): ReactNode {
  const ownTags: TableColumn<T> = {
    head: more ? 'Own tags and masks' : 'Own tags',
    className: 'min-w-36',
    cell: (row) => (
      <>
        <OwnTags tags={row.tags} />
        {more?.(row)}
      </>
    ),
  };
  return (
    <Table
      rows={rows}
      keyOf={({ name }) => name}
      columns={[ticksColumn(rows), named, kind, ownTags, tagButtonColumn()]}
    />
  );
}

export function Contents({ parent }: { parent?: Ref }): ReactNode {
  const query = useList('children', { parent: parent?.name, size: 15 });
  const add = parent && (
    <Opens intent={{ to: 'object.create', name: parent.name }} label="Add" small icon={Plus}>
      <NewObjectDialog parent={parent} />
    </Opens>
  );
  return (
    <ListCard
      title={parent ? 'Contents' : 'Catalogs'}
      actions={add}
      query={query}
      empty="Nothing is in here yet. Choose Add, or import your tables."
    >
      {(rows) => (
        <Taggable
          rows={rows}
          kind={{ head: 'Type', cell: (row) => <span className="text-muted">{kindLabel(row)}</span> }}
        />
      )}
    </ListCard>
  );
}

export function Columns({ object }: { object: string }): ReactNode {
  const query = useList('columns', { object });
  return (
    <ListCard
      title="Columns"
      query={query}
      actions={
        <Opens intent={{ to: 'object.update', name: object }} label="Edit columns" small icon={Pencil}>
          <EditObjectDialog name={object} />
        </Opens>
      }
      empty="No columns are listed yet. Add them with Edit columns, to tag and mask them. Until then, anyone whom a mask applies to is refused the whole table."
    >
      {(rows) => (
        <Taggable
          rows={rows}
          kind={{
            head: 'Data type',
            className: 'min-w-30 text-muted',
            cell: ({ dataType = '' }) => <Name>{dataType}</Name>,
          }}
          more={({ masks }) =>
            masks.map((name) => (
              <span key={name} className="mt-1 flex items-center gap-1.5 text-xs">
                <EyeOff role="img" aria-label="Masked by" className="size-3 shrink-0 text-warn" />
                <NameLink to={{ kind: 'policy', name }} bare />
              </span>
            ))
          }
        />
      )}
    </ListCard>
  );
}

export function PoliciesInForce({ object }: { object: string }): ReactNode {
  const { pathTo, abilities } = useConsole();
  const query = usePages('policiesInForce', { object });
  const none = (
    <Blank>
      No policy applies to it yet.{' '}
      {abilities.edits && (
        <>
          Tag it, then <TextLink href={pathTo('policies/edit')}>write a policy</TextLink> for that tag.
        </>
      )}
    </Blank>
  );
  return (
    <RowsCard title="Policies that apply" query={query} empty={none}>
      {(row) => <PolicyLine key={row.definition.name} {...row} />}
    </RowsCard>
  );
}

export function GrantsOn({ object }: { object: string }): ReactNode {
  const query = usePages('grantsOn', { object });
  return (
    <RowsCard
      title="Grants here and above"
      hint={
        <>
          What roles may do through a <Term of="grant">grant</Term>, whatever the tags are.
        </>
      }
      query={query}
      empty="No role has a grant that reaches it."
    >
      {(grant) => (
        <Row key={JSON.stringify(grant)}>
          <GrantSentence grant={grant} />
        </Row>
      )}
    </RowsCard>
  );
}
