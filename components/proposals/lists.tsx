import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { RowsCard, useList } from '@/components/console/lists';
import { Name } from '@/components/console/name-link';
import { moment } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Empty } from '@/components/ui/notice';
import type { ParamsOf } from '@/lib/services/console';
import type { WordedRow } from '@/lib/services/proposals/wording';
import { StatusBadge } from './status';

function ProposalLine({ row }: { row: WordedRow }): ReactNode {
  const { id, title, proposer, sentAt, reason, outcome } = row;
  return (
    <li>
      <Link
        href={useConsole().pathTo('changes', { proposal: id })}
        className="flex flex-wrap items-start gap-x-3 gap-y-1 px-4 py-2.5 hover:bg-raised/50"
      >
        <span className="min-w-0 flex-1 basis-56 wrap-anywhere">
          <span className="block font-medium">{title}</span>
          <span className="line-clamp-2 text-xs text-muted">
            <Name>{outcome?.by ?? proposer}</Name> · {moment(outcome?.at ?? sentAt)}
            {outcome ? outcome.comment && ` · ${outcome.comment}` : ` · ${reason}`}
          </span>
        </span>
        <StatusBadge of={row} />
      </Link>
    </li>
  );
}

interface BoxProps extends Pick<ParamsOf<'proposals'>, 'box'> {
  readonly title: string;
  readonly empty: ReactNode;
}

function Box({ title, empty, ...params }: BoxProps): ReactNode {
  const query = useList('proposals', params, { fresh: true });
  return (
    <RowsCard title={title} query={query} empty={empty}>
      {(row) => <ProposalLine key={row.id} row={row} />}
    </RowsCard>
  );
}

export function Proposals(): ReactNode {
  const empty = (
    <Empty icon={Inbox} title="Nothing is waiting for you">
      When someone asks to read a table, or makes a change that gives more access than they may give, it appears here if
      you can approve it.
    </Empty>
  );
  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      <Box box="toDecide" title="Waiting for you" empty={empty} />
      <div className="space-y-4">
        <Box
          box="waiting"
          title="Waiting for someone else"
          empty="Nothing of yours is waiting. To read a table, ask for it under My access."
        />
        <Box box="closed" title="Closed" empty="What you sent or decided stays here, with its outcome." />
      </div>
    </div>
  );
}
