import type { ReactNode } from 'react';
import { Listed, ListedTable, useList, useUrlPages } from '@/components/console/lists';
import { KindIcon, Name, NameLink } from '@/components/console/name-link';
import { CHANGE_LOOKS } from '@/components/preview/preview';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Chip } from '@/components/ui/chips';
import { Select } from '@/components/ui/inputs';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import { actionsColumn } from '@/components/ui/table';
import type { AnswerOf, ParamsOf } from '@/lib/services/console';
import type { PlanSource } from '@/lib/services/plans/source';
import { ShortTotals } from './totals';
import { usePlanUrl } from './use-plan-url';

type Narrowing = Omit<ParamsOf<'planPairs'>, 'page'>;
type Pair = AnswerOf<'planPairs'>['items'][number];

interface FacetProps {
  readonly narrowing: Narrowing;
  readonly by: ParamsOf<'planFacet'>['by'];
  readonly heading: ReactNode;
  readonly chosen: string | null;
  readonly onChoose: (name: string | null) => void;
}

/** The plan summed up one way. Choosing a row narrows the other list, and the pairs below. */
function Facet({ narrowing, by, heading, chosen, onChoose }: FacetProps): ReactNode {
  const query = useList('planFacet', { ...narrowing, by });
  return (
    <section aria-label={`By ${by}`} className="flex min-w-0 flex-col">
      <header className="flex min-h-11 flex-wrap items-center justify-between gap-x-2 gap-y-1 px-4 py-1.5">
        {heading}
        <SearchBox label="Search" className="w-28 2xl:w-44" of={query} />
      </header>
      <Listed query={query} empty="Nothing changes here.">
        {(rows) => (
          <div className="flex-1 px-2 pb-2">
            {rows.map(({ ref, totals }) => (
              <button
                key={ref.name}
                type="button"
                aria-pressed={ref.name === chosen}
                onClick={() => onChoose(ref.name === chosen ? null : ref.name)}
                className="flex w-full items-start gap-2 rounded-md px-2 py-1.5 text-left hover:bg-raised aria-pressed:bg-accent/10"
              >
                <KindIcon of={ref} className="mt-[3px]" />
                <span className="min-w-0 flex-1">
                  {ref.name ? <Name>{ref.name}</Name> : <span className="text-muted">People with no {by}</span>}
                </span>
                <ShortTotals totals={totals} />
              </button>
            ))}
          </div>
        )}
      </Listed>
    </section>
  );
}

function Change({ pair: { kind, right, differences } }: { pair: Pair }): ReactNode {
  const { Icon, colour, word } = CHANGE_LOOKS[kind];
  return (
    <>
      <span className={`flex items-center gap-1 font-medium whitespace-nowrap ${colour}`}>
        <Icon className="size-3" /> {word} {right}
      </span>
      {differences.map((difference) => (
        <span key={difference} className="block wrap-anywhere text-xs text-muted">
          {difference}
        </span>
      ))}
    </>
  );
}

const WHO = { group: 'Groups', role: 'Roles', user: 'People' };

const KINDS = { '': 'Every change', GAINED: 'Gained', LOST: 'Lost', CHANGED: 'Changed' };

const ACTIONS = { data: 'Using data', stewardship: 'Editing and managing' };

interface EntriesProps {
  readonly source: PlanSource;
  readonly hasData: boolean;
  readonly hasStewardship: boolean;
}

export function Entries({ source, hasData, hasStewardship }: EntriesProps): ReactNode {
  const { url, narrow, compare } = usePlanUrl();
  const { by, among, where, kind } = url;
  const stewardship = hasStewardship && (!hasData || url.stewardship === true);
  const narrowing: Narrowing = {
    source,
    stewardship,
    kind: kind ?? undefined,
    where: where ?? undefined,
    who: among === null ? undefined : { kind: by, name: among },
  };
  const pairs = useUrlPages('planPairs', narrowing);
  const filters = (
    <>
      {among !== null && <Chip label={among || `no ${by}`} onRemove={() => narrow({ among: null })} />}
      {where !== null && <Chip label={where} onRemove={() => narrow({ where: null })} />}
      {hasData && hasStewardship && (
        <Segmented
          label="Actions"
          value={stewardship ? 'stewardship' : 'data'}
          options={ACTIONS}
          onChange={(next) => narrow({ stewardship: next === 'stewardship' })}
        />
      )}
      <Select
        aria-label="Kind of change"
        className="w-34"
        value={kind ?? ''}
        options={KINDS}
        onChange={(next) => narrow({ kind: next || null })}
      />
    </>
  );
  return (
    <Card id="entries" className="scroll-mt-14" title="Who, and where" actions={filters}>
      <div className="grid border-b max-xl:divide-y xl:grid-cols-2 xl:divide-x">
        <Facet
          key={by}
          narrowing={narrowing}
          by={by}
          chosen={among}
          onChoose={(name) => narrow({ among: name })}
          heading={
            <Segmented
              label="Sum up by"
              value={by}
              options={WHO}
              onChange={(next) => narrow({ by: next, among: null })}
            />
          }
        />
        <Facet
          narrowing={narrowing}
          by="schema"
          chosen={where}
          onChoose={(name) => narrow({ where: name })}
          heading={<h3 className="font-medium text-muted">Schemas</h3>}
        />
      </div>
      <ListedTable
        query={pairs}
        empty="Nothing changes for this choice."
        keyOf={(_, at) => at}
        columns={[
          { head: 'Person', className: 'min-w-32', cell: ({ user }) => <NameLink to={{ kind: 'user', name: user }} /> },
          { head: 'Change', cell: (pair) => <Change pair={pair} /> },
          { head: 'Object', className: 'min-w-32', cell: ({ object }) => <NameLink to={object} /> },
          actionsColumn<Pair>(({ user, object, action }) => (
            <Button
              look="quiet"
              small
              aria-label={`Why, for ${user} on ${object.name}?`}
              onClick={() => compare({ who: user, what: object.name, action })}
            >
              Why?
            </Button>
          )),
        ]}
      />
    </Card>
  );
}
