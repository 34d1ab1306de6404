import { Table2 } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ReactNode, use, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { useView } from '@/components/console/use-view';
import { Term } from '@/components/help/term';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Dialog } from '@/components/ui/dialog';
import { count, moment, number, people } from '@/components/ui/format';
import { Link } from '@/components/ui/link';
import { Table } from '@/components/ui/table';
import type { Point, Trends as Answer } from '@/lib/services/overview/trends';
import type { Series } from './chart';

const Chart = dynamic(() => import('./chart'), { ssr: false, loading: () => <div aria-busy /> });

const share = (label: string, field: 'tagged' | 'own'): Series => ({
  label,
  valueOf: (point) => (point.leaves === 0 ? 0 : (100 * point[field]) / point.leaves),
  textOf: (point) => `${number(point[field])} of ${count(point.leaves, 'object')}`,
});

const IN_CLEAR: Series = {
  label: 'Reading in clear',
  valueOf: (point) => point.people,
  textOf: (point) => `${people(point.people)}, in ${count(point.columns, 'column')}`,
};
const TAGGED = share('Tagged or inheriting', 'tagged');
const OWN = share('Tagged directly', 'own');

interface TrendProps {
  readonly title: string;
  readonly series: readonly [Series, ...Series[]];
  readonly isShare?: boolean;
  /** What is counted. */
  readonly note?: string;
  readonly answer: Answer | undefined;
}

function Trend({ title, series, isShare, note, answer }: TrendProps): ReactNode {
  const latest = answer?.points.at(-1);
  return (
    <figure className="min-w-0 px-4 pt-3 pb-2">
      <figcaption>
        <span className="block text-xs font-medium text-muted">{title}</span>
        <span className="block h-6 text-[15px] font-semibold tracking-tight tabular-nums">
          {latest && series[0].textOf(latest)}
        </span>
      </figcaption>
      <div aria-hidden className="h-28 **:outline-none">
        {answer && (
          <Chart
            points={answer.points}
            series={series}
            isShare={isShare}
            isWhole={answer.step === 1 && answer.missing === 0}
          />
        )}
      </div>
      {note && <p className="pt-1 text-xs text-muted">{note}</p>}
      {series.length > 1 && (
        <p aria-hidden className="flex gap-4 pt-1 text-xs text-muted">
          {series.map(({ label }, at) => (
            <span key={label} className="flex items-center gap-1.5">
              <span className={`w-3.5 border-t-2 ${at === 0 ? 'border-accent' : 'border-dotted border-muted'}`} />
              {label}
            </span>
          ))}
        </p>
      )}
    </figure>
  );
}

function PointsTable({ points }: { points: readonly Point[] }): ReactNode {
  const { pathTo } = useConsole();
  const link = ({ revision }: Point): ReactNode => (
    <Link href={pathTo('changes', { revision })} className="text-accent hover:underline">
      Revision {revision}
    </Link>
  );
  return (
    <div className="overflow-y-auto">
      <Table
        rows={points.toReversed()}
        keyOf={({ revision }) => String(revision)}
        columns={[
          { head: 'Revision', cell: link },
          { head: 'Made', cell: ({ at }) => moment(at) },
          ...[IN_CLEAR, TAGGED, OWN].map(({ label, textOf }) => ({ head: label, cell: textOf })),
        ]}
      />
    </div>
  );
}

/** Which revisions are drawn, and why not all. */
function extentOf({ points, step, missing, because }: Answer): string {
  const lacking = count(missing, 'earlier revision');
  if (because === 'working') return `Working out ${lacking}…`;
  if (because === 'large') return `Not drawn yet: ${lacking}. That can take minutes.`;
  if (because === 'broken') return `Not drawn: ${lacking}, which the history cannot rebuild.`;
  if (points.length === 1) return 'One revision so far. Each change adds a point.';
  return step === 1
    ? 'Every revision is drawn. A point opens its revision.'
    : `One revision in ${number(step)} is drawn, with the first and the latest. A point opens its revision.`;
}

function Charts({ isDraftShown }: { isDraftShown: boolean }): ReactNode {
  const [rebuild, setRebuild] = useState(false);
  const [showsTable, showTable] = useState(false);
  const { data, error } = useView(
    'trends',
    { rebuild },
    { background: true, prefetch: false, isUnfinished: ({ because }) => because === 'working' },
  );
  return (
    <Card
      title="Over time"
      hint={
        <>
          By <Term of="revision">revision</Term>, {isDraftShown ? 'without the draft' : 'up to now'}.
        </>
      }
      actions={
        <Button
          small
          look="quiet"
          icon={Table2}
          aria-haspopup="dialog"
          disabled={!data}
          onClick={() => showTable(true)}
        >
          As a table
        </Button>
      }
    >
      <div aria-busy={!data && !error} className="grid grid-cols-2 max-xl:divide-x xl:grid-cols-1 xl:divide-y">
        <Trend
          title="People who read sensitive data in clear"
          series={[IN_CLEAR]}
          note="Columns tagged pii, or with a tag that has a mask or a deny."
          answer={data}
        />
        <Trend title="Tag coverage" series={[TAGGED, OWN]} isShare answer={data} />
      </div>
      <div className="flex min-h-11 items-center gap-3 border-t px-4 py-1 text-xs text-muted">
        <p className="flex-1">{error ? error.message : data ? extentOf(data) : 'Working it out…'}</p>
        {data?.because === 'large' && (
          <Button small className="text-ink" busy={rebuild} onClick={() => setRebuild(true)}>
            Draw them
          </Button>
        )}
      </div>
      {showsTable && data && (
        <Dialog title="The figures of the charts" shape="wide" onClose={() => showTable(false)}>
          <PointsTable points={data.points} />
        </Dialog>
      )}
    </Card>
  );
}

/** A draft has no revision, so the charts stay on the live state. */
export function Trends(): ReactNode {
  const isDraftShown = use(LensContext) !== LIVE;
  return (
    <LensContext value={LIVE}>
      <Charts isDraftShown={isDraftShown} />
    </LensContext>
  );
}
