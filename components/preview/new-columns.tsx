import type { ReactNode } from 'react';
import { KindIcon, Name } from '@/components/console/name-link';
import { Badge } from '@/components/ui/badge';
import { number } from '@/components/ui/format';
import type { NewColumnRow } from '@/lib/services/plans/new-columns';

/** The names are no links, since the columns do not exist until the change is made. */
export function newColumnRow({ column, dataType, looksLike, first, users }: NewColumnRow): ReactNode {
  return (
    <li key={column.name} className="px-4 py-2">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="flex min-w-0 items-start gap-1.5">
          <KindIcon of={column} className="mt-[3px]" />
          <Name>{column.name}</Name>
        </span>
        {dataType !== undefined && <span className="name text-xs text-faint">{dataType}</span>}
        {looksLike !== undefined && <Badge tone="warn">Looks like: {looksLike}</Badge>}
      </p>
      <p className="pl-5 text-xs text-muted">
        In clear for <Name>{first}</Name>
        {users > 1 && ` and ${number(users - 1)} more`}
      </p>
    </li>
  );
}
