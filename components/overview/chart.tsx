import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { Area, AreaChart, CartesianGrid, ReferenceLine, Tooltip, XAxis, YAxis } from 'recharts';
import { useConsole } from '@/components/console/context';
import { moment } from '@/components/ui/format';
import type { Point } from '@/lib/services/overview/trends';

export interface Series {
  readonly label: string;
  readonly valueOf: (point: Point) => number;
  /** The value with its unit, and with what it is a share of. */
  readonly textOf: (point: Point) => string;
}

interface ChartProps {
  readonly points: readonly Point[];
  /** The first is filled. A second one is dashed. */
  readonly series: readonly Series[];
  readonly isShare?: boolean;
  /** Every revision is drawn, so a value holds until the next point. */
  readonly isWhole: boolean;
}

const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--faint)', fontSize: 11 } } as const;
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact' });

const lineOf = (at: number): { stroke: string; strokeWidth: number; strokeDasharray?: string } =>
  at === 0
    ? { stroke: 'var(--accent)', strokeWidth: 1.5 }
    : { stroke: 'var(--muted)', strokeWidth: 1.5, strokeDasharray: '3 3' };

/** A picture only. The same figures and links are in a table, for keyboards and screen readers. */
export default function Chart({ points, series, isShare, isWhole }: ChartProps): ReactNode {
  const { pathTo } = useConsole();
  const router = useRouter();
  const pointAt = (label: unknown): Point | undefined => points.find(({ revision }) => revision === Number(label));
  const latest = points.at(-1)?.revision ?? 1;
  const first = points[0]?.revision ?? 1;

  const lone = points.length === 1 ? points[0] : undefined;

  const tip = ({ label }: { label?: unknown }): ReactNode => {
    const point = pointAt(label);
    if (!point) return null;
    return (
      <div className="rounded-md border border-line-strong bg-surface px-2.5 py-1.5 text-xs shadow-lg">
        <p className="font-medium">Revision {point.revision}</p>
        <p className="text-faint">{moment(point.at)}</p>
        {series.map(({ label, textOf }) => (
          <p key={label}>
            <span className="text-muted">{label}:</span> {textOf(point)}
          </p>
        ))}
      </div>
    );
  };
  return (
    <AreaChart
      responsive
      accessibilityLayer={false}
      data={points}
      margin={{ top: 8, right: 12, bottom: 0, left: 0 }}
      style={{ width: '100%', height: '100%', cursor: 'pointer' }}
      onClick={({ activeLabel }) => {
        const point = pointAt(activeLabel);
        if (point) router.push(pathTo('changes', { revision: point.revision }));
      }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis
        {...AXIS}
        dataKey="revision"
        type="number"
        height={20}
        domain={lone ? [first - 1, first + 1] : [first, latest]}
        ticks={points.map(({ revision }) => revision)}
        interval="preserveStartEnd"
        minTickGap={24}
        tickFormatter={(revision) => (lone ? `Revision ${revision}` : String(revision))}
      />
      <YAxis
        {...AXIS}
        width={38}
        tickCount={3}
        allowDecimals={false}
        domain={[0, isShare ? 100 : 'auto']}
        tickFormatter={(value) => (isShare ? `${value}%` : COMPACT.format(value))}
      />
      <Tooltip content={tip} cursor={{ stroke: 'var(--line-strong)' }} isAnimationActive={false} />
      {/* A lone point has no line of its own, so its level is drawn across. */}
      {lone && series.map(({ label, valueOf }, at) => <ReferenceLine key={label} y={valueOf(lone)} {...lineOf(at)} />)}
      {series.map(({ label, valueOf }, at) => {
        const dot = { fill: lineOf(at).stroke, fillOpacity: 1, strokeWidth: 0 };
        return (
          <Area
            key={label}
            dataKey={valueOf}
            type={isWhole ? 'stepAfter' : 'linear'}
            {...lineOf(at)}
            fill={dot.fill}
            fillOpacity={at === 0 ? 0.1 : 0}
            dot={{ ...dot, r: lone ? 4 : 2 }}
            activeDot={{ ...dot, r: 4.5 }}
            isAnimationActive={false}
          />
        );
      })}
    </AreaChart>
  );
}
