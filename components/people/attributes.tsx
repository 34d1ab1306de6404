import { ListFilter } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { ListCard, Listed, RowsCard, SideLink, useList, useUrlList } from '@/components/console/lists';
import { Name, NameLinks } from '@/components/console/name-link';
import { RelatedLine } from '@/components/console/related-card';
import { useChosen } from '@/components/console/use-chosen';
import { useView } from '@/components/console/use-view';
import { ButtonLink } from '@/components/ui/button';
import { Card, Facts } from '@/components/ui/card';
import { number, people } from '@/components/ui/format';
import { Empty } from '@/components/ui/notice';
import { Split } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import { Loaded } from '@/components/console/loaded';

function Counted({ name, size }: { name: string; size?: number }): ReactNode {
  return (
    <>
      <span title={name} className="name flex-1 truncate">
        {name}
      </span>
      {size !== undefined && (
        <span title={people(size)} className="text-xs text-muted tabular-nums">
          {number(size)}
        </span>
      )}
    </>
  );
}

function AttributeDetails({ attribute }: { attribute: string }): ReactNode {
  const { pathTo, viewer } = useConsole();
  const url = useSearchParams();
  const chosen = url.get('value') ?? undefined;
  const pathOf = (value?: string): string => pathTo('people', { ...Object.fromEntries(url), name: attribute, value });
  const values = useList('attributeValues', { attribute, size: 12 });
  const holders = useList('attributeHolders', { attribute, value: chosen });
  return (
    <Loaded query={useView('attribute', { attribute })} framed>
      {({ people: size = 0, policies }) => (
        <>
          <Card padded>
            <div className="flex flex-wrap items-center gap-2">
              <ListFilter aria-hidden className="size-4.5 text-faint" />
              <h2 className="text-base font-semibold">
                <Name>{attribute}</Name>
              </h2>
              <span className="text-muted">Attribute</span>
            </div>
            <Facts
              of={{
                'Held by': people(size) + (viewer.knows.members ? '' : ', not counting values from groups'),
                'Read by policies': <NameLinks to={policies} />,
              }}
            />
          </Card>
          <div className="grid items-start gap-4 md:grid-cols-2">
            <ListCard title="Values" query={values} empty="Nobody has a value yet.">
              {(items) => (
                <nav aria-label="values" className="p-1.5">
                  {items.map(({ value, people: size }) => (
                    <SideLink key={value} href={pathOf(value)} current={value === chosen}>
                      <Counted name={value} size={size} />
                    </SideLink>
                  ))}
                </nav>
              )}
            </ListCard>
            <RowsCard
              title={chosen === undefined ? 'Who has it' : `Who has ${chosen}`}
              actions={
                chosen !== undefined && (
                  <ButtonLink small href={pathOf()}>
                    Any value
                  </ButtonLink>
                )
              }
              query={holders}
              empty="Nobody."
            >
              {(row) => <RelatedLine key={`${row.ref.kind} ${row.ref.name}`} of={row} />}
            </RowsCard>
          </div>
        </>
      )}
    </Loaded>
  );
}

/** Finds people by their attributes. */
export function Attributes({ above }: { above: ReactNode }): ReactNode {
  const { pathTo } = useConsole();
  const query = useUrlList('attributes', { size: 50 });
  const chosen = useChosen('name', query, query.data?.items[0]?.name, 'attribute');
  const kept = { q: query.text || undefined, page: query.params.page > 1 ? query.params.page : undefined };
  const list = (
    <>
      <div className="space-y-2 border-b p-2">
        {above}
        <SearchBox label="Search attributes" of={query} />
      </div>
      <Listed query={query} empty="No attributes yet.">
        {(items) => (
          <nav aria-label="attributes" className="overflow-y-auto p-1.5">
            {items.map(({ name, people: size }) => (
              <SideLink
                key={name}
                href={pathTo('people', { kind: 'attribute', name, ...kept })}
                current={name === chosen}
              >
                <Counted name={name} size={size} />
              </SideLink>
            ))}
          </nav>
        )}
      </Listed>
    </>
  );
  return (
    <Split list={list}>
      {chosen !== undefined && <AttributeDetails key={chosen} attribute={chosen} />}
      {chosen === undefined && query.data?.total === 0 && !query.params.q && (
        <Card>
          <Empty icon={ListFilter} title="No attributes yet">
            An attribute, such as region, lets one policy give each person their own rows. Add one on the page of a user
            or a group, or import a sheet of people.
          </Empty>
        </Card>
      )}
    </Split>
  );
}
