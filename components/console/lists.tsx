'use client';

import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Blank } from '@/components/ui/notice';
import { Pager } from '@/components/ui/pager';
import { SearchBox } from '@/components/ui/search-box';
import type { Page } from '@/lib/services/paging';
import { Name } from './name-link';
import { Loaded } from './loaded';
import { type Listing, type ViewQuery } from './use-view';

interface PagedProps<T> {
  readonly page: Page<T>;
  readonly listing: Listing;
  /** Shown when there is nothing, and nothing was searched for. */
  readonly empty: ReactNode;
  readonly children: (items: readonly T[]) => ReactNode;
}

/** One page with its pager, or what to try instead. */
export function Paged<T>({ page, listing, empty, children }: PagedProps<T>): ReactNode {
  if (page.total > 0) {
    return (
      <>
        {children(page.items)}
        <Pager of={page} onPage={listing.turn} />
      </>
    );
  }
  if (!listing.params.q) return typeof empty === 'string' ? <Blank>{empty}</Blank> : empty;
  return (
    <Blank>
      Nothing matches “{listing.params.q}”.
      {page.nearest?.map((name, at) => (
        <span key={name}>
          {at === 0 ? ' Did you mean ' : ' or '}
          <button type="button" onClick={() => listing.search(name)} className="text-accent hover:underline">
            <Name>{name}</Name>
          </button>
          {at + 1 === page.nearest?.length && '?'}
        </span>
      ))}
    </Blank>
  );
}

interface ListCardProps<T> extends Omit<PagedProps<T>, 'page'> {
  readonly title: string;
  readonly hint?: ReactNode;
  readonly actions?: ReactNode;
  readonly query: ViewQuery<Page<T>>;
  /** For views that take no search. */
  readonly unsearched?: boolean;
}

/** A card around a paged list. The search appears once there is more than a page. */
export function ListCard<T>({ title, hint, actions, query, unsearched, ...paged }: ListCardProps<T>): ReactNode {
  const { listing } = paged;
  const isLong = query.data !== undefined && query.data.total > query.data.size;
  const search = !unsearched && (isLong || listing.text || listing.params.q || query.isPlaceholderData) && (
    <SearchBox label="Search" className="w-32 2xl:w-48" value={listing.text} onChange={listing.search} />
  );
  return (
    <Card
      title={title}
      hint={hint}
      actions={
        <>
          {search}
          {actions}
        </>
      }
    >
      <Loaded query={query}>{(page) => <Paged page={page} {...paged} />}</Loaded>
    </Card>
  );
}

export function Rows({ children }: { children: ReactNode }): ReactNode {
  return <ul className="divide-y">{children}</ul>;
}

export function Row({ children }: { children: ReactNode }): ReactNode {
  return <li className="flex min-h-9 items-center gap-3 px-4 py-1">{children}</li>;
}

const SIDE_ITEM = 'flex min-h-7.5 items-center gap-2 rounded-md px-2 hover:bg-raised';

/** Scrolls the list, and never the page, to show the chosen item. */
function reveal(item: HTMLElement | null): void {
  const list = item?.closest('nav');
  if (!item || !list) return;
  const offset = item.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (offset < 0 || offset + item.offsetHeight > list.clientHeight) list.scrollTop += offset - list.clientHeight / 2;
}

/** A choice in the list beside a screen's details. */
export function SideLink({
  href,
  current,
  children,
}: {
  href: string;
  current: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <Link
      href={href}
      scroll={false}
      aria-current={current || undefined}
      ref={current ? reveal : undefined}
      className={clsx(SIDE_ITEM, 'min-w-0 flex-1 aria-[current]:bg-accent/10 aria-[current]:text-accent')}
    >
      {children}
    </Link>
  );
}
