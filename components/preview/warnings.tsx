import type { ReactNode } from 'react';
import { shiftRow } from '@/components/conflicts/finding-line';
import { RowsCard, usePages } from '@/components/console/lists';
import type { Change } from '@/lib/model/change';
import { newColumnRow } from './new-columns';

/** `changes` is absent while the gains and losses are worked out, as those come first. The last answers then stay. */
interface Asked {
  readonly changes: Change[] | undefined;
}

function NewColumns({ changes }: Asked): ReactNode {
  const query = usePages('previewNewColumns', changes && { changes });
  return (
    <RowsCard title="New columns that become readable" query={query} onlyIfAny>
      {newColumnRow}
    </RowsCard>
  );
}

/** What a preview says first, and only when there is something to say. */
export function Warnings({ changes, hasNewColumns }: Asked & { hasNewColumns: boolean }): ReactNode {
  const broken = usePages('previewBroken', changes && { changes });
  const findings = usePages('previewFindings', changes && { changes });
  return (
    <>
      <RowsCard title="Tests and guardrails that break" query={broken} onlyIfAny>
        {(sentence) => (
          <li key={sentence} className="px-4 py-2 text-xs leading-5 wrap-anywhere text-bad">
            {sentence}
          </li>
        )}
      </RowsCard>
      {hasNewColumns && <NewColumns changes={changes} />}
      <RowsCard title="Findings that appear and go" query={findings} onlyIfAny>
        {shiftRow}
      </RowsCard>
    </>
  );
}
