'use client';

import { Database, Import, Plus } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { useView } from '@/components/console/use-view';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/notice';
import { Screen, Split } from '@/components/ui/screen';
import type { Ref } from '@/lib/services/refs';
import { ObjectDetails } from './object-details';
import { NewObjectDialog } from './object-dialog';
import { Contents } from './object-lists';
import { FilterFields, Results, useCatalogFilter } from './results';
import { Selection } from './selection';
import { TagObjectsButton } from './tagging';
import { Tree } from './tree';

function Top(): ReactNode {
  const { pathTo } = useConsole();
  if (useView('children', { size: 1 }).data?.total !== 0) return <Contents />;
  return (
    <Card>
      <Empty
        icon={Database}
        title="The catalog is empty"
        action={
          <>
            <ButtonLink look="primary" icon={Import} href={pathTo('import')}>
              Import your tables
            </ButtonLink>
            <Opens intent={{ to: 'object.create' }} label="Add a table by hand" icon={Plus}>
              <NewObjectDialog />
            </Opens>
          </>
        }
      >
        Start with the tables that you want to govern. Import them from a sheet, dbt, DataHub, PostgreSQL or Trino, or
        type one in with its columns.
      </Empty>
    </Card>
  );
}

export function Catalog(): ReactNode {
  const chosen = useSearchParams().get('object') ?? undefined;
  const filter = useCatalogFilter();
  const tagTogether = (objects: Ref[], onDone: () => void): ReactNode => (
    <TagObjectsButton label="Tag the selection" look="primary" tag={filter.tag} {...{ objects, onDone }} />
  );
  const list = (
    <>
      <FilterFields filter={filter} />
      <Tree chosen={chosen} />
    </>
  );
  const create = (
    <Opens intent={{ to: 'object.create' }} label="New object" look="primary" icon={Plus}>
      <NewObjectDialog />
    </Opens>
  );
  return (
    <Screen
      title="Catalog"
      lead={
        <>
          Your tables and other <Term of="object">objects</Term>, with their <Term of="tag">tags</Term> and owners. Tick
          rows to tag many at once.
        </>
      }
      actions={create}
    >
      <Selection actions={tagTogether}>
        <Split list={list}>
          {filter.isSet ? (
            <Results filter={filter} />
          ) : chosen === undefined ? (
            <Top />
          ) : (
            <ObjectDetails key={chosen} name={chosen} />
          )}
        </Split>
      </Selection>
    </Screen>
  );
}
