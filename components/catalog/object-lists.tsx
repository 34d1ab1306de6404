import { EyeOff, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { GrantSentence } from '@/components/conflicts/finding-details';
import { ListCard, Row, RowsCard, useList, usePages } from '@/components/console/lists';
import { kindLabel, NameLink, TagChips } from '@/components/console/name-link';
import { Opens } from '@/components/form/opens';
import { PolicyLine } from '@/components/policies/badges';
import { actionsColumn, Table, type TableColumn } from '@/components/ui/table';
import { distinct } from '@/lib/model/values';
import type { SourcedTag } from '@/lib/services/catalog/objects';
import type { Ref } from '@/lib/services/refs';
import { NewObjectDialog } from './object-dialog';
import { originText } from './origin';
import { Tick } from './selection';
import { TagObjectsButton } from './tagging';

const ticks = <T extends Ref>(rows: readonly T[]): TableColumn<T> => ({
  head: <Tick refs={rows} label="Select all on this page" />,
  className: 'w-0',
  cell: (row) => <Tick refs={[row]} label={`Select ${row.name}`} />,
});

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

const tagButton = actionsColumn<Ref>(({ kind, name, type }) => (
  <TagObjectsButton iconOnly label={`Tag ${name}`} objects={[{ kind, name, type }]} />
));

function OwnTags({ tags }: { tags: readonly SourcedTag[] }): ReactNode {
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

/** Objects or columns that can be ticked and tagged. `kind` stands after the name, and `more` after the tags. */
function Taggable<T extends Item>({
  rows,
  kind,
  more,
}: {
  rows: readonly T[];
  kind: TableColumn<T>;
  more?: TableColumn<T>;
}): ReactNode {
  const ownTags: TableColumn<T> = { head: 'Own tags', cell: ({ tags }) => <OwnTags tags={tags} /> };
  return (
    <Table
      rows={rows}
      keyOf={({ name }) => name}
      columns={[ticks(rows), named, kind, ownTags, more ?? false, tagButton]}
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
    <ListCard title={parent ? 'Contents' : 'Catalogs'} actions={add} query={query} empty="Nothing is in here yet.">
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
      empty="No columns are listed. Where a mask would cover them, reading is refused until they are."
    >
      {(rows) => (
        <Taggable
          rows={rows}
          kind={{ head: 'Data type', cell: ({ dataType }) => <span className="name text-muted">{dataType}</span> }}
          more={{
            head: 'Masks',
            cell: ({ masks }) =>
              masks.map((name) => (
                <span key={name} className="flex items-center gap-1.5 text-xs">
                  <EyeOff className="size-3 shrink-0 text-warn" />
                  <NameLink to={{ kind: 'policy', name }} bare />
                </span>
              )),
          }}
        />
      )}
    </ListCard>
  );
}

export function PoliciesInForce({ object }: { object: string }): ReactNode {
  const query = usePages('policiesInForce', { object });
  return (
    <RowsCard title="Policies in force" query={query} empty="No policy matches it.">
      {(row) => <PolicyLine key={row.definition.name} {...row} />}
    </RowsCard>
  );
}

export function GrantsOn({ object }: { object: string }): ReactNode {
  const query = usePages('grantsOn', { object });
  return (
    <RowsCard title="Grants here and above" query={query} empty="No role has a grant that reaches it.">
      {(grant) => (
        <Row key={JSON.stringify(grant)}>
          <GrantSentence grant={grant} />
        </Row>
      )}
    </RowsCard>
  );
}
