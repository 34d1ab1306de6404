'use client';

import { GitPullRequestArrow, Import, ScanSearch, SlidersHorizontal } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import { type ReactNode, useState } from 'react';
import { toast } from 'sonner';
import { GuardedButton } from '@/components/authority/guarded-button';
import { useLacks } from '@/components/authority/lacks';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { Paged } from '@/components/console/lists';
import { Name, NameLink } from '@/components/console/name-link';
import { NamePicker } from '@/components/console/pickers';
import { messageOf } from '@/components/console/read';
import { useUrlListing } from '@/components/console/use-url';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { count, number } from '@/components/ui/format';
import { Select } from '@/components/ui/inputs';
import { Empty, Notice } from '@/components/ui/notice';
import { Screen } from '@/components/ui/screen';
import { SearchBox } from '@/components/ui/search-box';
import { listed } from '@/lib/model/values';
import type { AnswerOf } from '@/lib/services/console';
import { SuggestionList } from './list';
import { PatternsDialog } from './patterns-dialog';
import { usePicks } from './use-picks';

function Notices({ answer: { tag, lacking, beyond, rows } }: { answer: AnswerOf<'suggestions'> }): ReactNode {
  return (
    <>
      {!tag.exists && rows.total > 0 && (
        <Notice tone="neutral">
          <p>
            There is no tag <Name>{tag.name}</Name> yet, so the draft creates it. It protects nothing until a policy
            applies to it.
          </p>
        </Notice>
      )}
      {lacking.length > 0 && (
        <Notice tone="warn">
          <p>
            The tag <NameLink bare to={{ kind: 'tag', name: tag.name }} /> does not allow <Name>{listed(lacking)}</Name>
            . To keep those suggestions, add to its values, or give the pattern one that it allows.
          </p>
        </Notice>
      )}
      {beyond > 0 && (
        <Notice tone="neutral">Not listed: {count(beyond, 'suggestion')} on tables that you may not tag.</Notice>
      )}
    </>
  );
}

function Suggested(): ReactNode {
  const { metalake, actions, pathTo, goTo } = useConsole();
  const listing = useUrlListing();
  const [{ scope, label }, set] = useQueryStates({ scope: parseAsString, label: parseAsString });
  const filter = { scope: scope ?? undefined, label: label ?? undefined, q: listing.params.q };
  const query = useView('suggestions', { ...filter, page: listing.params.page });
  const { tag, kinds = [], fitting = 0 } = query.data ?? {};
  const picks = usePicks(filter);
  const { allOf, columns } = picks.picked;
  const kept = allOf ? Math.max(0, fitting - columns.length) : columns.length;
  const lacks = useLacks(tag && (tag.exists ? { to: 'tag.assign', tag: tag.name } : { to: 'tag.create' }));
  const [busy, setBusy] = useState(false);

  const narrow = (values: { scope?: string | null; label?: string | null }): void => {
    void set(values);
    listing.turn(1);
  };
  const makeDraft = async (): Promise<void> => {
    setBusy(true);
    const result = await actions.draftSuggestions(metalake, picks.picked);
    if (!result.failure) return goTo('changes', { draft: result.value });
    setBusy(false);
    toast.error(messageOf(result.failure));
  };
  const labels = kinds.some((kind) => kind.label === label) || !label ? kinds : [...kinds, { label, count: 0 }];
  return (
    <Screen
      title="Suggested tags"
      back={{ label: 'Tags', href: pathTo('tags') }}
      lead={
        <>
          Columns whose name and type look like personal data. Tick those that are, and make a{' '}
          <Term of="draft">draft</Term>. Nothing is tagged until you apply it.
        </>
      }
      actions={
        <>
          <Opens intent={{ to: 'tag.create' }} label="Edit patterns" icon={SlidersHorizontal}>
            <PatternsDialog />
          </Opens>
          <GuardedButton
            label={kept > 0 ? `Make a draft of ${number(kept)}` : 'Make a draft'}
            look="primary"
            icon={GitPullRequestArrow}
            lacks={lacks}
            disabled={kept === 0}
            busy={busy}
            onClick={makeDraft}
          />
        </>
      }
    >
      {query.data && <Notices answer={query.data} />}
      <Card>
        <div className="flex flex-wrap items-center gap-2 border-b px-4 py-2">
          <NamePicker
            aria-label="Scope"
            className="w-64"
            kinds={['object']}
            placeholder="All catalogs and schemas"
            value={filter.scope}
            onPick={({ name }) => narrow({ scope: name })}
            onClear={() => narrow({ scope: null })}
          />
          <Select
            aria-label="Kind"
            className="w-48"
            value={label ?? ''}
            options={[
              { value: '', label: 'All kinds' },
              ...labels.map((kind) => ({ value: kind.label, label: `${kind.label} (${number(kind.count)})` })),
            ]}
            onChange={(next) => narrow({ label: next || null })}
          />
          {kept > 0 && (
            <Button look="quiet" small onClick={() => picks.setAll(false)}>
              Clear the selection
            </Button>
          )}
          <SearchBox label="Search" className="ml-auto w-60" of={listing} />
        </div>
        <Loaded query={query}>
          {(answer) => (
            <Paged
              page={answer.rows}
              listing={listing}
              empty={
                <Empty
                  icon={ScanSearch}
                  title="Nothing to suggest"
                  action={
                    <ButtonLink icon={Import} href={pathTo('import')}>
                      Import your tables
                    </ButtonLink>
                  }
                >
                  No untagged column has a name that looks like personal data, such as email or birth_date. Import more
                  columns, or add your own words with Edit patterns.
                </Empty>
              }
            >
              {() => <SuggestionList answer={answer} picks={picks} />}
            </Paged>
          )}
        </Loaded>
      </Card>
    </Screen>
  );
}

/** Of what is live, as they make a draft of their own. */
export function Suggestions(): ReactNode {
  return (
    <LensContext value={LIVE}>
      <Suggested />
    </LensContext>
  );
}
