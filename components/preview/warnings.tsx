'use client';

import { type ReactNode, useState } from 'react';
import { ShiftRows } from '@/components/conflicts/finding-line';
import { useView } from '@/components/console/use-view';
import { Card } from '@/components/ui/card';
import { Pager } from '@/components/ui/pager';
import type { Change } from '@/lib/model/change';
import { NewColumnRows } from './new-columns';

/** `changes` is absent while the gains and losses are worked out, as those come first. The last answers then stay. */
interface Asked {
  readonly changes: Change[] | undefined;
}

function BrokenChecks({ changes }: Asked): ReactNode {
  const [page, turn] = useState(1);
  const { data } = useView('previewBroken', changes && { changes, page });
  if (!data?.total) return null;
  return (
    <Card title="Tests and guardrails that break">
      <ul className="divide-y">
        {data.items.map((sentence) => (
          <li key={sentence} className="px-4 py-2 text-xs leading-5 wrap-anywhere text-bad">
            {sentence}
          </li>
        ))}
      </ul>
      <Pager of={data} onPage={turn} />
    </Card>
  );
}

function NewColumns({ changes }: Asked): ReactNode {
  const [page, turn] = useState(1);
  const { data } = useView('previewNewColumns', changes && { changes, page });
  if (!data?.total) return null;
  return (
    <Card title="New columns that become readable">
      <NewColumnRows rows={data.items} />
      <Pager of={data} onPage={turn} />
    </Card>
  );
}

function Findings({ changes }: Asked): ReactNode {
  const [page, turn] = useState(1);
  const { data } = useView('previewFindings', changes && { changes, page });
  if (!data?.total) return null;
  return (
    <Card title="Findings that appear and go">
      <ShiftRows rows={data.items} />
      <Pager of={data} onPage={turn} />
    </Card>
  );
}

/** What a preview says first, and only when there is something to say. */
export function Warnings({ changes, hasNewColumns }: Asked & { hasNewColumns: boolean }): ReactNode {
  return (
    <>
      <BrokenChecks changes={changes} />
      {hasNewColumns && <NewColumns changes={changes} />}
      <Findings changes={changes} />
    </>
  );
}
