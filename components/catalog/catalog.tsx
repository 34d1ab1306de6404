'use client';

import { Database, Import, Plus } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { useView } from '@/components/console/use-view';
import { Opens } from '@/components/form/opens';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/notice';
import { Screen, Split } from '@/components/ui/screen';
import { ObjectDetails } from './object-details';
import { NewObjectDialog } from './object-dialog';
import { Contents } from './object-lists';
import { Selection } from './selection';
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
          <ButtonLink look="primary" icon={Import} href={pathTo('import')}>
            Import your tables
          </ButtonLink>
        }
      >
        Import them from a sheet, dbt, DataHub, PostgreSQL or Trino. Or choose New object and give a table’s full name,
        such as lakehouse.finance.orders. Its catalog and schema come with it.
      </Empty>
    </Card>
  );
}

export function Catalog(): ReactNode {
  const chosen = useSearchParams().get('object') ?? undefined;
  const create = (
    <Opens intent={{ to: 'object.create' }} label="New object" look="primary" icon={Plus}>
      <NewObjectDialog />
    </Opens>
  );
  return (
    <Screen
      title="Catalog"
      lead="The data, its tags and its owners. Tick objects or columns to tag many at once."
      actions={create}
    >
      <Selection>
        <Split list={<Tree chosen={chosen} />}>
          {chosen === undefined ? <Top /> : <ObjectDetails key={chosen} name={chosen} />}
        </Split>
      </Selection>
    </Screen>
  );
}
