import {
  CircleCheck,
  Clock,
  Eye,
  Inbox,
  type LucideIcon,
  OctagonAlert,
  ServerCrash,
  ShieldX,
  TriangleAlert,
} from 'lucide-react';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import { type ReactNode, useId } from 'react';
import { useConsole } from '@/components/console/context';
import { Listed, Rows, useUrlList } from '@/components/console/lists';
import { Name } from '@/components/console/name-link';
import { type Tone, TONES } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Empty } from '@/components/ui/notice';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import type { AnswerOf } from '@/lib/services/console';
import type { Topic } from '@/lib/services/overview/rows';

const TOPICS: Readonly<Record<Topic, { label: string; Icon: LucideIcon; tone: Tone }>> = {
  errors: { label: 'Errors', Icon: OctagonAlert, tone: 'bad' },
  rollout: { label: 'Rollout', Icon: ServerCrash, tone: 'bad' },
  checks: { label: 'Tests', Icon: ShieldX, tone: 'bad' },
  approvals: { label: 'To approve', Icon: Inbox, tone: 'accent' },
  ending: { label: 'Ending soon', Icon: Clock, tone: 'warn' },
  sensitive: { label: 'Sensitive data', Icon: Eye, tone: 'warn' },
  warnings: { label: 'Warnings', Icon: TriangleAlert, tone: 'neutral' },
};
const NAMES = Object.keys(TOPICS) as Topic[];

function Item({ row }: { row: AnswerOf<'attention'>['items'][number] }): ReactNode {
  const { topic, title, detail, touches, action } = row;
  const { label, Icon, tone } = TOPICS[topic];
  const id = useId();
  return (
    <li aria-labelledby={id} className="flex items-center gap-3 px-4 py-2.5">
      <span title={label} className={`grid size-7 shrink-0 place-items-center self-start rounded-md ${TONES[tone]}`}>
        <Icon aria-label={label} className="size-4" />
      </span>
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p id={id} className="font-medium">
          {title.map((part, at) => (typeof part === 'string' ? part : <Name key={at}>{part.name}</Name>))}
        </p>
        <p className="text-xs text-muted">{detail}</p>
      </div>
      <p className="w-34 shrink-0 text-right text-balance text-xs text-muted tabular-nums">
        {touches.map((text) => (
          <span key={text} className="block">
            {text}{' '}
          </span>
        ))}
      </p>
      <ButtonLink
        small
        className="w-16"
        aria-describedby={id}
        // A link within the Overview opens a dialog over the list, which stays where it is.
        scroll={action.screen !== ''}
        href={useConsole().pathTo(action.screen, action.query)}
      >
        {action.label}
      </ButtonLink>
    </li>
  );
}

export function Attention(): ReactNode {
  const { viewer } = useConsole();
  const [topic, setTopic] = useQueryState('topic', parseAsStringLiteral(NAMES));
  const query = useUrlList('attention', { topic: topic ?? undefined }, { ages: true });
  const counts = query.data?.counts;
  const options = NAMES.filter((name) => name === topic || counts?.[name]).map((value) => ({
    value,
    label: TOPICS[value].label,
    count: counts?.[value],
  }));
  const all = options.reduce((sum, { count = 0 }) => sum + count, 0);
  const isNarrowed = Boolean(topic ?? (query.text || query.params.q)) || query.isPlaceholderData;
  const isLong = all > (query.data?.size ?? 0);

  const empty = (
    <Empty icon={CircleCheck} title={topic ? 'Nothing of this kind needs you' : 'Nothing needs you'}>
      {viewer.overseesAny
        ? 'Conflicts between policies, requests to approve and access that is about to end will show here.'
        : 'If some of your access is about to end, it will show here.'}
    </Empty>
  );
  return (
    <Card
      title="Needs you"
      hint="The most urgent first."
      actions={(isLong || isNarrowed) && <SearchBox label="Search" className="w-48" of={query} />}
    >
      {(options.length > 1 || isNarrowed) && (
        <div className="border-b px-4 py-2">
          <Segmented<Topic | 'all'>
            label="Show"
            value={topic ?? 'all'}
            options={[{ value: 'all', label: 'All', count: all }, ...options]}
            onChange={(next) => {
              void setTopic(next === 'all' ? null : next);
              query.turn(1);
            }}
          />
        </div>
      )}
      <Listed query={query} empty={empty}>
        {(rows) => (
          <Rows>
            {rows.map((row) => (
              <Item key={row.key} row={row} />
            ))}
          </Rows>
        )}
      </Listed>
    </Card>
  );
}
