import clsx from 'clsx';
import type { PropsWithChildren, ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Blank } from '@/components/ui/notice';
import { Pager } from '@/components/ui/pager';
import { SearchBox } from '@/components/ui/search-box';
import { Table, type TableProps } from '@/components/ui/table';
import type { AnswerOf, ParamsOf, ViewName } from '@/lib/services/console';
import type { Page } from '@/lib/services/paging';
import { Name } from './name-link';
import { Loaded } from './loaded';
import { useUrlListing } from './use-url';
import { type Listing, useListing, useView, type ViewOptions, type ViewQuery } from './use-view';

/** A view's answer, with the search and the page that it was asked for. */
export interface ListQuery<T> extends ViewQuery<T>, Listing {
  readonly takesSearch: boolean;
}

type Asked<Name extends ViewName> = [
  view: Name,
  params: Omit<ParamsOf<Name>, 'q' | 'page'> | undefined,
  options?: ViewOptions,
];
type UseList = <Name extends ViewName>(...asked: Asked<Name>) => ListQuery<AnswerOf<Name>>;

function useListed<Name extends ViewName>(
  listing: Listing,
  takesSearch: boolean,
  [view, params, options]: Asked<Name>,
): ListQuery<AnswerOf<Name>> {
  const asked = params && { ...params, ...(takesSearch ? listing.params : { page: listing.params.page }) };
  return { ...useView(view, asked as ParamsOf<Name> | undefined, options), ...listing, takesSearch };
}

/** Reads a view that is searched and paged. */
export const useList: UseList = (...asked) => useListed(useListing(), true, asked);
/** Reads a view that is paged, and takes no search. */
export const usePages: UseList = (...asked) => useListed(useListing(), false, asked);
/** The same two for a screen's main list, whose search and page are kept in the URL. */
export const useUrlList: UseList = (...asked) => useListed(useUrlListing(), true, asked);
export const useUrlPages: UseList = (...asked) => useListed(useUrlListing(), false, asked);

interface PagedProps<T> {
  readonly page: Page<T>;
  readonly listing: Listing;
  /** Shown when there is nothing, and nothing was searched for. */
  readonly empty?: ReactNode;
  readonly children: (items: readonly T[]) => ReactNode;
}

/** One page with its pager, or what to try instead. */
export function Paged<T>({ page, listing, empty = 'None.', children }: PagedProps<T>): ReactNode {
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

interface ListedProps<T> extends Pick<PagedProps<T>, 'empty' | 'children'> {
  readonly query: ListQuery<Page<T>>;
}

export function Listed<T>({ query, ...paged }: ListedProps<T>): ReactNode {
  return <Loaded query={query}>{(page) => <Paged page={page} listing={query} {...paged} />}</Loaded>;
}

type TableOf<T> = Omit<ListedProps<T>, 'children'> & Omit<TableProps<T>, 'rows'>;

export function ListedTable<T>({ query, empty, ...table }: TableOf<T>): ReactNode {
  return <Listed {...{ query, empty }}>{(rows) => <Table rows={rows} {...table} />}</Listed>;
}

interface ListCardProps<T> extends ListedProps<T> {
  readonly title: string;
  readonly hint?: ReactNode;
  readonly actions?: ReactNode;
  /** There is no card until the list is known to hold something. */
  readonly onlyIfAny?: boolean;
}

/** A card around a paged list. The search appears once there is more than a page. */
export function ListCard<T>({ title, hint, actions, onlyIfAny, ...listed }: ListCardProps<T>): ReactNode {
  const { data, takesSearch, text, params, isPlaceholderData } = listed.query;
  if (onlyIfAny && !data?.total && !text) return null;
  const isLong = data !== undefined && data.total > data.size;
  const controls = (
    <>
      {takesSearch && (isLong || text || params.q || isPlaceholderData) && (
        <SearchBox label="Search" className="w-32 2xl:w-48" of={listed.query} />
      )}
      {actions}
    </>
  );
  return (
    <Card title={title} hint={hint} actions={controls}>
      <Listed {...listed} />
    </Card>
  );
}

type CardOf<T, Content> = Omit<ListCardProps<T>, 'children'> & Content;

/** `children` draws one item, with its key. */
export function RowsCard<T>(props: CardOf<T, { children: (item: T, at: number) => ReactNode }>): ReactNode {
  return <ListCard {...props}>{(items) => <Rows>{items.map(props.children)}</Rows>}</ListCard>;
}

export function TableCard<T>({ keyOf, columns, sorting, ...card }: CardOf<T, TableOf<T>>): ReactNode {
  return <ListCard {...card}>{(rows) => <Table {...{ rows, keyOf, columns, sorting }} />}</ListCard>;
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
}: PropsWithChildren<{ href: string; current: boolean }>): ReactNode {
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
