import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { OwnTags } from '@/components/catalog/object-lists';
import { Selection, matchesColumn, ticksColumn } from '@/components/catalog/selection';
import { TagObjectsButton, UntagButton } from '@/components/catalog/tagging';
import { useConsole } from '@/components/console/context';
import { Paged } from '@/components/console/lists';
import { Loaded } from '@/components/console/loaded';
import { useUrlListing } from '@/components/console/use-url';
import { useView } from '@/components/console/use-view';
import { Card } from '@/components/ui/card';
import { TextLink } from '@/components/ui/link';
import { Blank } from '@/components/ui/notice';
import { SearchBox } from '@/components/ui/search-box';
import { actionsColumn, Table } from '@/components/ui/table';
import type { Ref } from '@/lib/services/refs';
import { ValueFilter } from './value-filter';

/** The objects and columns that a tag was put on, to be changed singly or together. */
export function Uses({ tag, takesValues }: { tag: string; takesValues: boolean }): ReactNode {
  const { pathTo } = useConsole();
  const listing = useUrlListing({ q: 'use', page: 'usePage' });
  const [value, setValue] = useQueryState('value', parseAsString);
  const filter = { list: 'uses', tag, value: value ?? undefined, q: listing.params.q } as const;
  const query = useView('catalogSearch', { ...filter, page: listing.params.page });
  const narrow = (next: string | null): void => {
    void setValue(next);
    listing.turn(1);
  };
  const together = (objects: Ref[], onDone: () => void): ReactNode => (
    <>
      {takesValues && <TagObjectsButton label="Change values" edits {...{ objects, tag, onDone }} />}
      <TagObjectsButton label="Remove the tag" mode="unassign" {...{ objects, tag, onDone }} />
    </>
  );
  const singly = ({ kind, name, type }: Ref): ReactNode => (
    <>
      {takesValues && (
        <TagObjectsButton iconOnly edits label={`Change ${name}`} objects={[{ kind, name, type }]} tag={tag} />
      )}
      <UntagButton label={`Remove ${name}`} object={name} tag={tag} />
    </>
  );
  const unused = (
    <Blank>
      Nothing has this tag yet. Choose Tag objects, or tick tables and columns in the{' '}
      <TextLink href={pathTo('catalog')}>Catalog</TextLink>.
    </Blank>
  );
  return (
    <Selection actions={together}>
      <Card
        title="Where it is used"
        hint={<TextLink href={pathTo('catalog', { tag, value: filter.value })}>Show what inherits it too</TextLink>}
        actions={
          <>
            <ValueFilter tag={tag} value={filter.value} onChange={narrow} />
            <SearchBox label="Search uses" className="w-36 2xl:w-48" of={listing} />
            <TagObjectsButton tag={tag} label="Tag objects" small />
          </>
        }
      >
        <Loaded query={query}>
          {(found) => (
            <Paged page={found} listing={listing} empty={value === null ? unused : 'Nothing has this value.'}>
              {(rows) => (
                <Table
                  rows={rows}
                  keyOf={({ name }) => name}
                  columns={[
                    ticksColumn(rows),
                    matchesColumn(filter, found),
                    { head: 'Tagged', className: 'w-1/3 min-w-46', cell: ({ tags }) => <OwnTags tags={tags} /> },
                    actionsColumn(singly),
                  ]}
                />
              )}
            </Paged>
          )}
        </Loaded>
      </Card>
    </Selection>
  );
}
