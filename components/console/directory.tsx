import { Plus } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Opens } from '@/components/form/opens';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/notice';
import { Screen, Split } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import type { EntityKind } from '@/lib/model/change';
import type { Ref } from '@/lib/services/refs';
import { useConsole } from './context';
import { Listed, SideLink, useUrlList } from './lists';
import { KIND_ICONS, KindIcon, kindLabel, Name } from './name-link';
import { useChosen } from './use-chosen';

interface DirectoryProps {
  readonly kind: Exclude<EntityKind, 'policy'>;
  readonly title: string;
  readonly lead: ReactNode;
  /** The dialog that creates one. */
  readonly creator: ReactNode;
  readonly actions?: ReactNode;
  readonly above?: ReactNode;
  /** What to do first, while there are none. */
  readonly empty: ReactNode;
  readonly children: (name: string) => ReactNode;
}

/** A screen with all the names of one kind, beside the details of the one in the URL, or else of the first. */
export function Directory({ kind, creator, actions, above, empty, children, ...screen }: DirectoryProps): ReactNode {
  const { pathOf } = useConsole();
  const query = useUrlList('names', { kinds: [kind], size: 50 });
  const first = query.data?.items.find((ref) => ref.kind === kind);
  const chosen = useChosen('name', query, first?.name, kind);
  const kept = new URLSearchParams({
    ...(query.text && { q: query.text }),
    ...(query.params.page > 1 && { page: String(query.params.page) }),
  });

  const list = (
    <>
      <div className="space-y-2 border-b p-2">
        {above}
        <SearchBox label={`Search ${kind}s`} of={query} />
      </div>
      <Listed query={query} empty={`No ${kind}s yet.`}>
        {(items) => (
          <nav aria-label={`${kind}s`} className="overflow-y-auto p-1.5">
            {query.data?.similar && <p className="p-2 text-xs text-muted">No such name. Did you mean:</p>}
            {items.map((ref) => (
              <SideLink
                key={ref.name}
                href={pathOf(ref) + (kept.size > 0 ? `&${kept}` : '')}
                current={ref.name === chosen}
              >
                <KindIcon of={ref} />
                <span title={ref.name} className="name truncate">
                  {ref.name}
                </span>
              </SideLink>
            ))}
          </nav>
        )}
      </Listed>
    </>
  );

  const create = (label: string, look?: 'primary'): ReactNode => (
    <Opens intent={{ to: `${kind}.create` }} label={label} look={look} icon={Plus}>
      {creator}
    </Opens>
  );
  const buttons = (
    <>
      {actions}
      {create(`New ${kind}`, 'primary')}
    </>
  );
  return (
    <Screen {...screen} actions={buttons}>
      <Split list={list}>
        {chosen !== undefined && <Fragment key={`${kind} ${chosen}`}>{children(chosen)}</Fragment>}
        {chosen === undefined && query.data?.total === 0 && !query.params.q && (
          <Card>
            <Empty icon={KIND_ICONS[kind]} title={`No ${kind}s yet`} action={create(`Create the first ${kind}`)}>
              {empty}
            </Empty>
          </Card>
        )}
      </Split>
    </Screen>
  );
}

interface HeadlineProps {
  readonly of: Ref;
  readonly label?: string;
  readonly above?: ReactNode;
  readonly badges?: ReactNode;
  readonly comment?: string;
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

/** The first card of a thing's details. */
export function Headline({ of, label = of.name, above, badges, comment, actions, children }: HeadlineProps): ReactNode {
  return (
    <Card padded>
      <div className="flex flex-wrap items-start gap-3">
        <div className="min-w-0 flex-1 basis-48 space-y-1">
          {above && <div className="flex flex-wrap items-center gap-x-2">{above}</div>}
          <div className="flex flex-wrap items-center gap-2">
            <KindIcon of={of} className="size-4.5" />
            <h2 className="text-base font-semibold">
              <Name>{label}</Name>
            </h2>
            <span className="text-muted">{kindLabel(of)}</span>
            {badges}
          </div>
          {comment && <p className="wrap-anywhere whitespace-pre-line text-muted">{comment}</p>}
        </div>
        <div className="flex flex-wrap gap-2">{actions}</div>
      </div>
      {children}
    </Card>
  );
}
