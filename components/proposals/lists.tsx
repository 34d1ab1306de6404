import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { RowsCard, usePages } from '@/components/console/lists';
import { Name } from '@/components/console/name-link';
import { moment } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Empty } from '@/components/ui/notice';
import type { ParamsOf } from '@/lib/services/console';
import type { ProposalRow } from '@/lib/services/proposals/views';
import { StatusBadge, titleOf } from './status';

function ProposalLine({ row }: { row: ProposalRow }): ReactNode {
  const { id, proposer, sentAt, reason, status, outcome } = row;
  return (
    <li>
      <Link
        href={useConsole().pathTo('changes', { proposal: id })}
        className="flex items-start gap-3 px-4 py-2.5 hover:bg-raised/50"
      >
        <span className="min-w-0 flex-1 wrap-anywhere">
          <span className="block font-medium">{titleOf(row)}</span>
          <span className="line-clamp-2 text-xs text-muted">
            <Name>{outcome?.by ?? proposer}</Name> · {moment(outcome?.at ?? sentAt)}
            {outcome ? outcome.comment && ` · ${outcome.comment}` : ` · ${reason}`}
          </span>
        </span>
        <StatusBadge status={status} />
      </Link>
    </li>
  );
}

interface BoxProps extends Pick<ParamsOf<'proposals'>, 'box'> {
  readonly title: string;
  readonly empty: ReactNode;
}

function Box({ title, empty, ...params }: BoxProps): ReactNode {
  const query = usePages('proposals', params, { fresh: true });
  return (
    <RowsCard title={title} query={query} empty={empty}>
      {(row) => <ProposalLine key={row.id} row={row} />}
    </RowsCard>
  );
}

export function Proposals(): ReactNode {
  const empty = (
    <Empty icon={Inbox} title="Nothing is waiting for you">
      A write that would widen access beyond its author’s authority, or a request to read something, arrives here if you
      could approve it.
    </Empty>
  );
  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      <Box box="toDecide" title="Waiting for you" empty={empty} />
      <div className="space-y-4">
        <Box box="waiting" title="Waiting for someone else" empty="You have nothing waiting for approval." />
        <Box box="closed" title="Closed" empty="What you sent or decided stays here, with its outcome." />
      </div>
    </div>
  );
}
