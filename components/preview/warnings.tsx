'use client';

import type { ReactNode } from 'react';
import { ShiftRows } from '@/components/conflicts/finding-line';
import { type ListQuery, Rows, usePages } from '@/components/console/lists';
import { Card } from '@/components/ui/card';
import { Pager } from '@/components/ui/pager';
import type { Change } from '@/lib/model/change';
import type { Page } from '@/lib/services/paging';
import { NewColumnRows } from './new-columns';

/** `changes` is absent while the gains and losses are worked out, as those come first. The last answers then stay. */
interface Asked {
  readonly changes: Change[] | undefined;
}

interface WarningProps<T> {
  readonly title: string;
  readonly query: ListQuery<Page<T>>;
  readonly children: (items: readonly T[]) => ReactNode;
}

function Warning<T>({ title, query: { data, turn }, children }: WarningProps<T>): ReactNode {
  if (!data?.total) return null;
  return (
    <Card title={title}>
      {children(data.items)}
      <Pager of={data} onPage={turn} />
    </Card>
  );
}

function NewColumns({ changes }: Asked): ReactNode {
  return (
    <Warning title="New columns that become readable" query={usePages('previewNewColumns', changes && { changes })}>
      {(rows) => <NewColumnRows rows={rows} />}
    </Warning>
  );
}

/** What a preview says first, and only when there is something to say. */
export function Warnings({ changes, hasNewColumns }: Asked & { hasNewColumns: boolean }): ReactNode {
  return (
    <>
      <Warning title="Tests and guardrails that break" query={usePages('previewBroken', changes && { changes })}>
        {(sentences) => (
          <Rows>
            {sentences.map((sentence) => (
              <li key={sentence} className="px-4 py-2 text-xs leading-5 wrap-anywhere text-bad">
                {sentence}
              </li>
            ))}
          </Rows>
        )}
      </Warning>
      {hasNewColumns && <NewColumns changes={changes} />}
      <Warning title="Findings that appear and go" query={usePages('previewFindings', changes && { changes })}>
        {(rows) => <ShiftRows rows={rows} />}
      </Warning>
    </>
  );
}
