import clsx from 'clsx';
import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { Paged, SideLink } from '@/components/console/lists';
import { KindIcon, Name } from '@/components/console/name-link';
import { useUrlListing } from '@/components/console/use-url';
import { Loaded } from '@/components/console/loaded';
import { type Listing, useView } from '@/components/console/use-view';
import { number } from '@/components/ui/format';
import { Pager } from '@/components/ui/pager';
import { SearchBox } from '@/components/ui/search-box';
import { isWithin, shortName } from '@/lib/model/names';
import { OBJECT_TYPES } from '@/lib/model/vocabulary';
import type { AnswerOf } from '@/lib/services/console';
import { Tick } from './selection';

function Branch({ node, chosen }: { node: AnswerOf<'children'>['items'][number]; chosen: string }): ReactNode {
  const { pathOf } = useConsole();
  const leadsToChosen = isWithin(chosen, node.name);
  // A click on the arrow holds until the choice moves into this branch.
  const [toggle, setToggle] = useState<{ open: boolean; chosen: string }>();
  const open = toggle && (toggle.chosen === chosen || !leadsToChosen) ? toggle.open : leadsToChosen;
  const label = shortName(node.name);
  return (
    <li>
      <div className="flex items-center">
        <button
          type="button"
          aria-label={`${open ? 'Collapse' : 'Expand'} ${label}`}
          aria-expanded={open}
          onClick={() => setToggle({ open: !open, chosen })}
          className={clsx('rounded p-1 text-faint hover:text-ink', node.children === 0 && 'invisible')}
        >
          <ChevronRight className={clsx('size-3.5 transition-transform', open && 'rotate-90')} />
        </button>
        <SideLink href={pathOf(node)} current={node.name === chosen}>
          <KindIcon of={node} />
          <span title={node.name} className="name flex-1 truncate">
            {label}
          </span>
          {node.children > 0 && <span className="text-xs text-faint tabular-nums">{number(node.children)}</span>}
        </SideLink>
      </div>
      {open && node.children > 0 && (
        <div className="ml-2.5 border-l">
          <Level parent={node.name} chosen={chosen} />
        </div>
      )}
    </li>
  );
}

function Level({ parent, chosen }: { parent?: string; chosen: string }): ReactNode {
  const [page, turn] = useState<number>();
  // Until a page is asked for, it is the one that holds the chosen object.
  const around = page === undefined && (parent === undefined || isWithin(chosen, parent)) ? chosen : undefined;
  return (
    <Loaded query={useView('children', { parent, page, around })}>
      {(children) => (
        <>
          {children.total === 0 && <p className="p-2.5 text-muted">No catalogs yet.</p>}
          <ul>
            {children.items.map((node) => (
              <Branch key={node.name} node={node} chosen={chosen} />
            ))}
          </ul>
          <Pager of={children} onPage={turn} className="" />
        </>
      )}
    </Loaded>
  );
}

function Results({ listing, chosen }: { listing: Listing; chosen: string }): ReactNode {
  const { pathTo } = useConsole();
  const { q, page } = listing.params;
  return (
    <Loaded query={useView('names', { kinds: ['object'], types: [...OBJECT_TYPES], size: 50, q, page })}>
      {(found) => (
        <Paged page={found} listing={listing} empty="Nothing here.">
          {(refs) => (
            <nav aria-label="Search results" className="overflow-y-auto p-1.5">
              <div className="flex items-center gap-3 px-1.5 py-1 text-xs text-muted">
                <Tick refs={refs} label="Select all results on this page" />
                {found.similar ? 'No such name. Did you mean:' : `${number(found.total)} found`}
              </div>
              {refs.map((ref) => (
                <div key={ref.name} className="flex items-center gap-1 pl-1.5">
                  <Tick refs={[ref]} label={`Select ${ref.name}`} />
                  <SideLink href={pathTo('catalog', { object: ref.name, q, page })} current={ref.name === chosen}>
                    <KindIcon of={ref} />
                    <span className="py-1 text-xs">
                      <Name>{ref.name}</Name>
                    </span>
                  </SideLink>
                </div>
              ))}
            </nav>
          )}
        </Paged>
      )}
    </Loaded>
  );
}

export function Tree({ chosen = '' }: { chosen?: string }): ReactNode {
  const listing = useUrlListing();
  return (
    <>
      <div className="border-b p-2">
        <SearchBox label="Search objects and columns" of={listing} />
      </div>
      {listing.params.q ? (
        <Results listing={listing} chosen={chosen} />
      ) : (
        <nav aria-label="Catalog tree" className="overflow-y-auto p-1.5">
          <Level chosen={chosen} />
        </nav>
      )}
    </>
  );
}
