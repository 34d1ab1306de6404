'use client';

import { Plus, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { GuardedButton } from '@/components/authority/guarded-button';
import { useLacks } from '@/components/authority/lacks';
import { useConsole } from '@/components/console/context';
import { ListedTable, useUrlList } from '@/components/console/lists';
import { useUrlSorting } from '@/components/console/use-url';
import { Term } from '@/components/help/term';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import type { PolicyType } from '@/lib/model/vocabulary';
import { TWO_LINES, usePolicyColumns } from './columns';
import { FilterFields, useFilters } from './filters';

const TYPES: Readonly<Record<PolicyType | 'all', string>> = {
  all: 'All',
  system_access_control: 'Allow and deny',
  system_row_filter: 'Row filters',
  system_column_mask: 'Masks',
  custom: 'Custom',
};

const SORTS = ['name', 'tag', 'subject', 'objects', 'changed'] as const;

export function Policies(): ReactNode {
  const { pathTo, viewer } = useConsole();
  const filters = useFilters();
  const sorting = useUrlSorting(viewer.knows.holders ? [...SORTS, 'people'] : SORTS);
  const query = useUrlList('policies', { ...filters.params, ...sorting.params });
  const columns = usePolicyColumns(query.data?.items);
  const lacks = useLacks({ to: 'policy.create' });
  const create =
    lacks?.length === 0 ? (
      <ButtonLink look="primary" icon={Plus} href={pathTo('policies/edit')}>
        New policy
      </ButtonLink>
    ) : (
      <GuardedButton label="New policy" icon={Plus} lacks={lacks} />
    );
  const empty = filters.isFiltered ? (
    <Empty
      icon={ScrollText}
      title="No policy fits these filters"
      action={<Button onClick={() => filters.clear()}>Show all policies</Button>}
    />
  ) : (
    <Empty icon={ScrollText} title="No policies yet">
      A policy says who may do what with the objects that have a tag, such as “analysts may read tables tagged
      certified”. Choose New policy to write one.
    </Empty>
  );
  const lead = (
    <>
      Rules for who may see what. Each applies to everything that has its <Term of="tag">tag</Term>.
    </>
  );
  return (
    <Screen title="Policies" lead={lead} actions={create}>
      <Card className={TWO_LINES}>
        <div className="space-y-2 border-b px-4 py-2">
          <div className="flex flex-wrap items-center justify-between gap-2">
            <Segmented
              label="Type"
              value={filters.chosen.type ?? 'all'}
              options={TYPES}
              onChange={(next) => filters.set({ type: next === 'all' ? null : next })}
            />
            <SearchBox label="Search policies" className="w-60" of={query} />
          </div>
          <FilterFields of={filters} />
        </div>
        <ListedTable
          query={query}
          empty={empty}
          sorting={sorting}
          columns={columns}
          keyOf={({ definition }) => definition.name}
        />
      </Card>
    </Screen>
  );
}
