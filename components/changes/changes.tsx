'use client';

import { parseAsInteger, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { Term } from '@/components/help/term';
import { Proposals } from '@/components/proposals/lists';
import { ProposalScreen } from '@/components/proposals/proposal-screen';
import { useInbox } from '@/components/proposals/use-inbox';
import { moment as when } from '@/components/ui/format';
import { Screen } from '@/components/ui/screen';
import { Segmented } from '@/components/ui/segmented';
import { BundleButtons } from './bundle-buttons';
import { DraftScreen } from './draft-screen';
import { Drafts } from './drafts';
import { Future } from './future';
import { History } from './history';
import { Plan } from './plan/plan';
import { ComparisonScreen, RevisionScreen } from './revision-screen';

const TABS = [
  { value: 'drafts', label: 'Drafts' },
  { value: 'proposals', label: 'Proposals' },
  { value: 'history', label: 'History' },
  { value: 'future', label: 'Future' },
] as const;

const PARSERS = {
  tab: parseAsStringLiteral(['drafts', 'proposals', 'history', 'future']).withDefault('drafts'),
  draft: parseAsInteger,
  proposal: parseAsInteger,
  revision: parseAsInteger,
  from: parseAsInteger,
  to: parseAsInteger,
  moment: parseAsInteger,
};

export function Changes(): ReactNode {
  const [{ tab, draft, proposal, revision, from, to, moment }] = useQueryStates(PARSERS);
  const { pathTo, goTo, viewer } = useConsole();
  const toDecide = useInbox()?.toDecide || undefined;
  if (moment !== null) {
    return (
      <Screen
        title={`What changes on ${when(moment)}`}
        lead="This happens by itself, because policies start or end on that date."
        back={{ label: 'Future', href: pathTo('changes', { tab: 'future' }) }}
      >
        <Plan source={{ moment }} />
      </Screen>
    );
  }

  const detail =
    draft !== null ? (
      <DraftScreen key={draft} id={draft} />
    ) : proposal !== null ? (
      <ProposalScreen key={proposal} id={proposal} />
    ) : revision !== null ? (
      <RevisionScreen key={revision} revision={revision} />
    ) : (
      from !== null && to !== null && <ComparisonScreen from={from} to={to} />
    );
  if (detail) return <LensContext value={LIVE}>{detail}</LensContext>;

  const tabs = TABS.filter(({ value }) => value !== 'history' || value === tab || viewer.seesEveryone);
  return (
    <Screen
      title="Changes"
      lead={
        <>
          <Term of="draft">Drafts</Term> that are not live yet, <Term of="proposal">proposals</Term> that wait for
          approval, every past <Term of="revision">revision</Term>, and what dates will change.
        </>
      }
      actions={viewer.seesEveryone && <BundleButtons />}
    >
      <Segmented
        label="List"
        value={tab}
        options={tabs.map((each) => (each.value === 'proposals' ? { ...each, count: toDecide } : each))}
        onChange={(next) => goTo('changes', { tab: next })}
      />
      {tab === 'future' ? (
        <Future />
      ) : (
        <LensContext value={LIVE}>
          {tab === 'drafts' ? <Drafts /> : tab === 'proposals' ? <Proposals /> : <History />}
        </LensContext>
      )}
    </Screen>
  );
}
