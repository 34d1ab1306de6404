import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Row, RowsCard, usePages } from '@/components/console/lists';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { count, moment } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import type { ImportHead } from '@/lib/sources/report';

function Status({ of: { status, appliedAs } }: { of: ImportHead }): ReactNode {
  if (status === 'applied') return <Badge tone="good">Applied as revision {appliedAs}</Badge>;
  if (status === 'draft') return <Badge tone="accent">Not applied</Badge>;
  return <Badge>{status === 'unchanged' ? 'No change' : 'Discarded'}</Badge>;
}

export function RecentImports(): ReactNode {
  const { pathTo } = useConsole();
  const query = usePages('imports', {}, { fresh: true });
  return (
    <RowsCard title="Recent imports" query={query} empty="None yet. Choose a file or a database to start.">
      {(head) => (
        <Row key={head.id}>
          <div className="min-w-0 flex-1 py-1">
            <Link
              href={pathTo('import', { import: head.id })}
              className="font-medium wrap-anywhere hover:text-accent hover:underline"
            >
              {head.name}
            </Link>
            <p className="text-xs text-muted">
              <span className="name">{head.author}</span> · {moment(head.at)}
            </p>
          </div>
          <Status of={head} />
        </Row>
      )}
    </RowsCard>
  );
}

export function Sources({ onPick }: { onPick?: (source: string) => void }): ReactNode {
  const query = usePages('sources', {});
  return (
    <RowsCard
      title="Sources"
      query={query}
      empty="Each file or database that you import is listed here, with what came from it."
    >
      {({ name, objects, tags, owners, values }) => (
        <Row key={name}>
          <div className="min-w-0 flex-1 py-1">
            <p className="name font-medium">{name}</p>
            <p className="text-xs text-muted">
              {count(objects, 'object')} · {count(tags, 'tag')} · {count(owners, 'owner')}
              {values > 0 && ` · ${count(values, 'attribute value')}`}
            </p>
          </div>
          {onPick && (
            <Button
              small
              look="quiet"
              aria-label={`Import as ${name}`}
              title="Import under this source’s name"
              onClick={() => onPick(name)}
            >
              Use name
            </Button>
          )}
        </Row>
      )}
    </RowsCard>
  );
}
