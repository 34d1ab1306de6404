import { Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Plan } from '@/components/changes/plan/plan';
import { PlanMoved, useSeenPlan } from '@/components/changes/plan/seen';
import { useConsole } from '@/components/console/context';
import { usePages } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import type { Listing } from '@/components/console/use-view';
import { FormDialog } from '@/components/form/form-dialog';
import { Opens } from '@/components/form/opens';
import { Card, Facts } from '@/components/ui/card';
import { moment } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Pager } from '@/components/ui/pager';
import { Screen } from '@/components/ui/screen';
import { privilegeLabel } from '@/lib/model/labels';
import type { AnswerOf } from '@/lib/services/console';
import type { Prospect } from '@/lib/services/proposals/prospect';
import { Decision } from './decision';
import { Decisions } from './decisions';
import { EntryChoice, EntryTerms, LateEntry } from './entry';
import { StillInTheWay, WhoCouldApprove } from './prospect';
import { accessSentence, STAGE_LOOKS, StatusBadge } from './status';

type Shown = AnswerOf<'proposal'>;

function WithdrawButton({ id }: { id: number }): ReactNode {
  const { metalake, actions, settle } = useConsole();
  return (
    <Opens label="Withdraw" icon={Undo2}>
      <FormDialog
        title="Withdraw this?"
        verb="Withdraw"
        danger
        submit={() => settle(actions.withdrawProposal(metalake, id))}
      >
        <p>Nobody can approve it afterwards. You can send it again.</p>
      </FormDialog>
    </Opens>
  );
}

function Needs({ needs, listing }: Pick<Prospect, 'needs'> & { listing: Listing }): ReactNode {
  return (
    <div className="w-full">
      <ul className="space-y-1">
        {needs.items.map(({ privilege, on, toDo }, at) => (
          <li key={at} className="wrap-anywhere">
            Permission to {privilegeLabel(privilege)} on <Name>{on.name}</Name>
            <span className="text-muted">, to {toDo}</span>
          </li>
        ))}
      </ul>
      <Pager of={needs} onPage={listing.turn} />
    </div>
  );
}

const Words = ({ children }: { children: string }): ReactNode => (
  <p className="wrap-anywhere whitespace-pre-line">{children}</p>
);

function Details({ shown, listing }: { shown: Shown; listing: Listing }): ReactNode {
  const { pathTo, viewer } = useConsole();
  const { stage, reason, breakReason, request, leaf, decisions, prospect, outcome, lapsed } = shown;
  const access = accessSentence(shown, viewer.name);
  return (
    <Card title={request ? 'The request' : 'The proposal'} actions={<StatusBadge of={shown} />} padded>
      {lapsed !== undefined && <Notice tone="warn">This no longer applies. {lapsed}</Notice>}
      {access && (
        <Notice tone={STAGE_LOOKS[stage].tone}>
          <p>{access}</p>
          {leaf && shown.access?.reason === 'NO_TRAVERSAL' && (
            <LateEntry user={shown.proposer} object={leaf.name} changes={shown.lateEntry} />
          )}
        </Notice>
      )}
      <Facts
        of={{
          'To read': leaf && <NameLink to={leaf} />,
          Reason: <Words>{reason}</Words>,
          'Why it may break tests': breakReason && <Words>{breakReason}</Words>,
          'Also gives': shown.entryRole !== undefined && (
            <p>
              <EntryTerms role={shown.entryRole} />
            </p>
          ),
          'An approver needs': prospect && <Needs needs={prospect.needs} listing={listing} />,
          Decisions: decisions.length > 0 && <Decisions of={decisions} />,
          'In the history': outcome?.revision !== undefined && viewer.seesEveryone && (
            <Link href={pathTo('changes', { revision: outcome.revision })} className="text-accent hover:underline">
              Revision {outcome.revision}
            </Link>
          ),
        }}
      />
      {prospect && <StillInTheWay prospect={prospect} />}
      {prospect && <WhoCouldApprove prospect={prospect} />}
    </Card>
  );
}

function Body({ shown, listing }: { shown: Shown; listing: Listing }): ReactNode {
  const { id, part, proposer, entryOffer } = shown;
  const [chosen, choose] = useState<boolean>();
  // It is ticked unasked only where it opens nothing but what was asked for.
  const entry = entryOffer !== undefined && (chosen ?? entryOffer.alsoOpens === 0);
  const prospect = entry ? entryOffer.prospect : shown.prospect;
  const source = prospect && { proposal: id, ...(entry && { entry }) };
  const plan = useSeenPlan(source);
  const staysRefused = prospect?.outlook?.obstacles.some(({ from }) => from === undefined) ?? false;
  const decides = part === 'approver';
  return (
    <>
      {source && decides && <PlanMoved plan={plan} because="what is live" />}
      <div
        className={
          decides
            ? 'grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_19rem] 2xl:grid-cols-[minmax(0,1fr)_28rem]'
            : undefined
        }
      >
        <Details shown={{ ...shown, prospect }} listing={listing} />
        {decides && (
          <Decision {...{ id, entry, staysRefused }} token={source && !plan.moved ? plan.summary?.token : undefined}>
            {entryOffer && (
              <EntryChoice
                user={proposer}
                offer={entryOffer}
                chosen={entry}
                onChange={(on) => {
                  choose(on);
                  plan.markSeen();
                }}
              />
            )}
          </Decision>
        )}
      </div>
      {source && <Plan source={source} />}
    </>
  );
}

export function ProposalScreen({ id }: { id: number }): ReactNode {
  const { pathTo } = useConsole();
  const query = usePages('proposal', { id }, { fresh: true });
  const shown = query.data;
  return (
    <Screen
      title={shown?.title ?? 'Proposal'}
      lead={
        shown && `${shown.request ? 'Request' : 'Proposal'} ${id} · sent by ${shown.proposer} · ${moment(shown.sentAt)}`
      }
      back={{ label: 'Proposals', href: pathTo('changes', { tab: 'proposals' }) }}
      actions={shown?.part === 'proposer' && !shown.outcome && <WithdrawButton id={id} />}
    >
      <Loaded query={query} framed>
        {(loaded) => <Body shown={loaded} listing={query} />}
      </Loaded>
    </Screen>
  );
}
