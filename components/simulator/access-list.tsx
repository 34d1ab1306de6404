import { Table2, User } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { type ListQuery, Paged, useUrlList } from '@/components/console/lists';
import { NamePicker } from '@/components/console/pickers';
import { Loaded } from '@/components/console/loaded';
import type { ViewQuery } from '@/components/console/use-view';
import { Card } from '@/components/ui/card';
import { count, number, people } from '@/components/ui/format';
import { Empty } from '@/components/ui/notice';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import { verbOf } from '@/lib/model/labels';
import { isDataAction, LEAF_TYPES, OBJECT_TYPES } from '@/lib/model/vocabulary';
import type { AccessList } from '@/lib/services/access/simulator';
import type { Status } from '@/lib/services/access/status';
import { AccessTable } from './access-table';
import { STATUS_LOOKS } from './status';
import { useSimulation } from './use-simulation';

const totalOf = ({ counts }: Pick<AccessList, 'counts'>): number =>
  Object.values(counts).reduce((sum, each) => sum + each);

const ON_OBJECT: Partial<Record<Status, string>> = { allowed: 'Allowed in full' };
const ON_COLUMN: typeof ON_OBJECT = { allowed: 'In clear', limited: 'Masked', denied: 'Hidden or denied' };

interface DecisionsProps {
  readonly query: ListQuery<AccessList>;
  readonly head: 'Person' | 'Object';
  readonly onExplain: (name: string) => void;
}

function Decisions({ query, head, onExplain }: DecisionsProps): ReactNode {
  const { url, set } = useSimulation();
  return (
    <Loaded query={query}>
      {({ counts, rows, readsColumn }) => (
        <>
          <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2">
            <Segmented<Status | 'all'>
              label="Outcome"
              value={url.status ?? 'all'}
              onChange={(status) => set({ status: status === 'all' ? null : status, page: null })}
              options={[
                { value: 'all', label: 'All', count: totalOf({ counts }) },
                ...(Object.keys(STATUS_LOOKS) as Status[]).map((value) => ({
                  value,
                  label: (readsColumn ? ON_COLUMN : ON_OBJECT)[value] ?? STATUS_LOOKS[value].word,
                  count: counts[value],
                })),
              ]}
            />
            <SearchBox label="Search names" className="w-44" of={query} />
          </div>
          <Paged page={rows} listing={query}>
            {(items) => <AccessTable rows={items} head={head} onExplain={onExplain} />}
          </Paged>
        </>
      )}
    </Loaded>
  );
}

/** The short answer, at the end of the question's line. */
function Tally({
  query: { data, error },
  of,
}: {
  query: ViewQuery<AccessList>;
  of: (total: number) => string;
}): ReactNode {
  if (!data || error) return null;
  return (
    <span className="ml-auto font-normal text-muted">
      <b className="font-semibold text-ink">{number(data.counts.allowed + data.counts.limited)}</b> of{' '}
      {of(totalOf(data))}
    </span>
  );
}

const QUESTION = 'flex flex-wrap items-center gap-2 border-b px-4 py-3 font-medium';

export function ByObject(): ReactNode {
  const { url, set, circumstances, statuses, explain } = useSimulation();
  const object = url.object ?? undefined;
  const query = useUrlList('objectAccess', object === undefined ? undefined : { object, statuses, ...circumstances });
  const types = url.action && !isDataAction(url.action) ? OBJECT_TYPES : [...LEAF_TYPES, 'COLUMN'];
  return (
    <Card>
      <div className={QUESTION}>
        Who can {verbOf(url.action)}
        <NamePicker
          aria-label="Object"
          className="w-[28rem] font-normal"
          kinds={['object']}
          types={types}
          placeholder="Choose a table, topic or column"
          value={object}
          onPick={({ name }) => set({ object: name, page: null })}
        />
        {object !== undefined && <Tally query={query} of={people} />}
      </div>
      {object === undefined ? (
        <Empty icon={Table2} title="Choose an object">
          You will see everyone’s decision on it, each with its reason.
        </Empty>
      ) : (
        <Decisions query={query} head="Person" onExplain={(user) => explain(user, object)} />
      )}
    </Card>
  );
}

export function ByPerson(): ReactNode {
  const { viewer } = useConsole();
  const { url, set, circumstances, statuses, explain } = useSimulation();
  const user = url.user ?? (viewer.overseesAny ? undefined : viewer.name);
  const under = url.under ?? undefined;
  const query = useUrlList(
    'personAccess',
    user === undefined ? undefined : { user, under, statuses, ...circumstances },
  );
  return (
    <Card>
      <div className={QUESTION}>
        What can
        <NamePicker
          aria-label="Person"
          className="w-56 font-normal"
          kinds={['user']}
          placeholder="Choose a person"
          value={user}
          onPick={({ name }) => set({ user: name, page: null })}
        />
        {verbOf(url.action)} in
        <NamePicker
          aria-label="Catalog or schema"
          className="w-72 font-normal"
          kinds={['object']}
          types={['CATALOG', 'SCHEMA']}
          placeholder="every catalog"
          value={under}
          onPick={({ name }) => set({ under: name, page: null })}
          onClear={() => set({ under: null })}
        />
        {user !== undefined && <Tally query={query} of={(total) => count(total, 'object')} />}
      </div>
      {user === undefined ? (
        <Empty icon={User} title="Choose a person">
          You will see their decision on every object, each with its reason.
        </Empty>
      ) : (
        <Decisions query={query} head="Object" onExplain={(object) => explain(user, object)} />
      )}
    </Card>
  );
}
