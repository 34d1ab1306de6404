import type { ReactNode } from 'react';
import { Name } from '@/components/console/name-link';
import { Term } from '@/components/help/term';
import { moment, number } from '@/components/ui/format';
import { joined } from '@/components/ui/joined';
import { Notice } from '@/components/ui/notice';
import { allInWords } from '@/lib/model/values';
import type { Approvers, Prospect } from '@/lib/services/proposals/prospect';

export function ApproverNames({ first, total }: Approvers): ReactNode {
  const names = first.map((name) => <Name key={name}>{name}</Name>);
  const more = total > first.length ? [`one of ${number(total - first.length)} more`] : [];
  return <span className="wrap-anywhere">{joined([...names, ...more], 'or')}</span>;
}

export function WhoCouldApprove({ prospect: { approvers, takesSecond, barred } }: { prospect: Prospect }): ReactNode {
  const whyNot = barred.map((sentence) => ` ${sentence}`).join('');
  if (approvers.total === 0) {
    return (
      <Notice tone="warn">
        Nobody could approve it today{takesSecond && ', as four eyes takes two people besides whoever sent it'}.{whyNot}{' '}
        It waits until somebody else has the right to.
      </Notice>
    );
  }
  return (
    <p>
      <ApproverNames {...approvers} /> could approve it.
      {takesSecond && (
        <>
          {' '}
          <Term of="fourEyes">Four eyes</Term> is on, so a second person must then approve it too.
        </>
      )}
      {whyNot}
    </p>
  );
}

/** What a request would not bring, even if it is granted. */
export function StillInTheWay({ prospect: { outlook, entryApprovers } }: { prospect: Prospect }): ReactNode {
  if (!outlook) return null;
  const { obstacles, limits } = outlook;
  const from = obstacles[0]?.from;
  return (
    <>
      {obstacles.length > 0 && (
        <Notice tone="warn">
          <p className="font-medium">
            {entryApprovers ? 'Without permission to enter' : 'Even if it is approved'}, the read will be refused
            {from !== undefined && ` from ${moment(from)}`}.
          </p>
          <p>{obstacles.map(({ sentence }) => sentence).join('\n')}</p>
          {entryApprovers && entryApprovers.total > 0 && (
            <p>
              <ApproverNames {...entryApprovers} /> can give the permission to enter along with their approval.
            </p>
          )}
        </Notice>
      )}
      {limits.length > 0 && <Notice tone="neutral">It will be read with {allInWords(limits)}.</Notice>}
    </>
  );
}
