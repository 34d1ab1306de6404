import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { Paged } from '@/components/console/lists';
import { Loaded } from '@/components/console/loaded';
import { TagChip } from '@/components/console/name-link';
import { NamePicker } from '@/components/console/pickers';
import { useUrlListing } from '@/components/console/use-url';
import { type Listing, useView } from '@/components/console/use-view';
import { ValueFilter } from '@/components/tags/value-filter';
import { Card } from '@/components/ui/card';
import { Checkbox } from '@/components/ui/inputs';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import { Table } from '@/components/ui/table';
import { shortName } from '@/lib/model/names';
import { tagText } from '@/lib/model/tagging';
import type { TagRow } from '@/lib/services/catalog/objects';
import { tagButtonColumn } from './object-lists';
import { matchesColumn, ticksColumn } from './selection';

const LISTS = ['objects', 'columns'] as const;
const PARSERS = {
  tag: parseAsString,
  value: parseAsString,
  own: parseAsBoolean.withDefault(false),
  list: parseAsStringLiteral(LISTS),
  page: parseAsString,
};

interface Narrowing {
  readonly tag?: string;
  readonly value?: string;
  readonly own: boolean;
  readonly list?: (typeof LISTS)[number];
}

export interface CatalogFilter extends Narrowing {
  readonly listing: Listing;
  readonly isSet: boolean;
  /** Null clears. It turns to the first page. */
  set(values: { [Key in keyof Narrowing]?: Narrowing[Key] | null }): void;
}

/** The search and the filters of the Catalog, kept in its URL. */
export function useCatalogFilter(): CatalogFilter {
  const listing = useUrlListing();
  const [{ tag, value, own, list }, set] = useQueryStates(PARSERS);
  const search = (text: string): void => {
    listing.search(text);
    void set({ list: null });
  };
  return {
    tag: tag ?? undefined,
    value: value ?? undefined,
    list: list ?? undefined,
    own,
    listing: { ...listing, search },
    isSet: tag !== null || (listing.text.trim() !== '' && listing.params.q.trim() !== ''),
    set: (values) => void set({ ...values, page: null }),
  };
}

export function FilterFields({ filter: { listing, tag, set } }: { filter: CatalogFilter }): ReactNode {
  const choose = (next: string | null): void => set({ tag: next, value: null, own: null, list: null });
  return (
    <div className="space-y-2 border-b p-2">
      <SearchBox label="Search names and tags" of={listing} />
      <NamePicker
        aria-label="Filter by tag"
        kinds={['tag']}
        placeholder="Filter by tag"
        value={tag}
        onPick={({ name }) => choose(name)}
        onClear={() => choose(null)}
      />
    </div>
  );
}

function AllTags({ tags }: { tags: readonly TagRow[] }): ReactNode {
  return (
    <span className="flex flex-wrap gap-x-2 gap-y-1">
      {tags.map(({ tag, values, standing, from }) => (
        <span key={JSON.stringify([tag, from.name])}>
          <TagChip tag={tag} values={values} struck={standing === 'overridden'} />
          {standing !== 'own' && (
            <span title={from.name} className="text-xs text-faint">
              {` ${standing === 'overridden' ? 'overridden, ' : ''}from ${shortName(from.name)}`}
            </span>
          )}
        </span>
      ))}
    </span>
  );
}

export function Results({ filter: { listing, tag, value, own, list, set } }: { filter: CatalogFilter }): ReactNode {
  const asked = { q: listing.params.q, tag, value, own };
  return (
    <Loaded query={useView('catalogSearch', { ...asked, list, page: listing.params.page })} framed>
      {(found) => (
        <Card
          title="Search results"
          actions={
            <>
              {tag !== undefined && (
                <>
                  <Checkbox checked={own} onChange={(on) => set({ own: on })}>
                    Hide inherited
                  </Checkbox>
                  <ValueFilter tag={tag} value={value} onChange={(next) => set({ value: next })} />
                </>
              )}
              <Segmented
                label="What to list"
                value={found.list === 'columns' ? 'columns' : 'objects'}
                options={[
                  { value: 'objects', label: 'Objects', count: found.counts.objects },
                  { value: 'columns', label: 'Columns', count: found.counts.columns },
                ]}
                onChange={(next) => set({ list: next })}
              />
            </>
          }
        >
          <Paged
            page={found}
            listing={listing}
            empty={`No ${found.list} have ${tagText({ tag: tag ?? '', values: value ? [value] : [] })}${own ? ' themselves' : ''}.`}
          >
            {(rows) => (
              <Table
                rows={rows}
                keyOf={({ name }) => name}
                columns={[
                  ticksColumn(rows),
                  matchesColumn({ ...asked, list: found.list }, found),
                  { head: 'Tags', className: 'w-2/5 min-w-36', cell: ({ tags }) => <AllTags tags={tags} /> },
                  tagButtonColumn(tag),
                ]}
              />
            )}
          </Paged>
        </Card>
      )}
    </Loaded>
  );
}
