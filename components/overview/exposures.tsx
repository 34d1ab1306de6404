import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { useConsole } from '@/components/console/context';
import { ListedTable } from '@/components/console/lists';
import { NameLink, TagChips } from '@/components/console/name-link';
import { useUrlListing } from '@/components/console/use-url';
import { useView } from '@/components/console/use-view';
import { Term } from '@/components/help/term';
import { ButtonLink } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { people } from '@/components/ui/format';
import { SearchBox } from '@/components/ui/search-box';

const PARSERS = { show: parseAsString, columnQ: parseAsString, columnPage: parseAsString };

function Columns(): ReactNode {
  const { pathTo } = useConsole();
  const listing = useUrlListing({ q: 'columnQ', page: 'columnPage' });
  const query = { ...useView('exposures', listing.params), ...listing, takesSearch: true };
  return (
    <div className="overflow-y-auto">
      <div className="flex items-center gap-6 border-b px-4 py-3">
        <div className="flex-1 space-y-1 text-muted">
          <p>
            Each is tagged pii, or has a tag with a mask or a deny. Some people read it <Term of="clear">in clear</Term>
            , even if only in some rows.
          </p>
          <PartialNote />
        </div>
        <SearchBox label="Search by column or tag" className="w-60 shrink-0" of={listing} />
      </div>
      <ListedTable
        query={query}
        empty="Nobody reads a sensitive column in clear."
        keyOf={({ name }) => name}
        columns={[
          { head: 'Column', cell: ({ name }) => <NameLink to={{ kind: 'object', name, type: 'COLUMN' }} /> },
          { head: 'Tags', cell: ({ tags }) => <TagChips tags={tags} /> },
          {
            head: 'Read in clear by',
            className: 'w-36',
            cell: (row) => (
              <ButtonLink small href={pathTo('simulator', { view: 'object', object: row.name, status: 'allowed' })}>
                {people(row.people)}
              </ButtonLink>
            ),
          },
        ]}
      />
    </div>
  );
}

/** The columns behind the list's row and the chart. It is open while the address says so. */
export function ExposuresDialog(): ReactNode {
  const { viewer } = useConsole();
  const [{ show }, set] = useQueryStates(PARSERS);
  if (show !== 'clear' || !viewer.overseesAny) return null;
  return (
    <Dialog title="Sensitive columns that are read in clear" shape="wide" onClose={() => void set(null)}>
      <Columns />
    </Dialog>
  );
}
