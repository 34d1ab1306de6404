import clsx from 'clsx';
import { Minus, Pencil, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PartialNote } from '@/components/authority/partial';
import { Paged, Rows, useList } from '@/components/console/lists';
import { KindIcon, Name } from '@/components/console/name-link';
import type { ViewQuery } from '@/components/console/use-view';
import { Card } from '@/components/ui/card';
import { Chip } from '@/components/ui/chips';
import { count, moment, number, people } from '@/components/ui/format';
import { Blank, Notice, Skeleton } from '@/components/ui/notice';
import { SearchBox } from '@/components/ui/search-box';
import { Segmented } from '@/components/ui/segmented';
import { useDebounced } from '@/components/ui/use-debounced';
import type { Change } from '@/lib/model/change';
import { allInWords, isEqual } from '@/lib/model/values';
import type { AnswerOf } from '@/lib/services/console';
import type { EditEffect } from '@/lib/services/plans/effects';
import { Warnings } from './warnings';

export const CHANGE_LOOKS = {
  GAINED: { Icon: Plus, colour: 'text-good', one: 'gains access to', many: 'gain access to', word: 'Gains' },
  LOST: { Icon: Minus, colour: 'text-bad', one: 'loses access to', many: 'lose access to', word: 'Loses' },
  CHANGED: {
    Icon: Pencil,
    colour: 'text-warn',
    one: 'has different masks or filters on',
    many: 'have different masks or filters on',
    word: 'Changed',
  },
};

type List = 'users' | 'objects';

/** The changes to ask the server about: those typed, once typing pauses. */
export function useSettled(changes: readonly Change[] | undefined): { settled: Change[] | undefined; behind: boolean } {
  const settled = useDebounced(changes && [...changes], 250);
  return { settled, behind: !isEqual(settled, changes) };
}

/** Who would gain and lose, and the findings that would appear and go. No changes: the form is not filled in yet. */
export function Preview({ changes }: { changes: readonly Change[] | undefined }): ReactNode {
  const { settled, behind } = useSettled(changes);
  const [{ list, focus }, show] = useState<{ list: List; focus?: string }>({ list: 'users' });
  const query = useList('preview', settled && { changes: settled, list, focus });
  const turnTo = (next: List, on?: string): void => {
    show({ list: next, focus: on });
    query.search('');
  };

  return (
    <>
      {settled && query.data?.needsApproval && !query.error && (
        <Notice tone="accent">
          This needs approval. When you save it, you can send it to those who could approve.
        </Notice>
      )}
      {settled && query.data && !query.error && (
        <Warnings changes={query.isPlaceholderData ? undefined : settled} hasNewColumns={query.data.newColumns > 0} />
      )}
      <Card title="Who gains and loses">
        <Pending query={query} idle={!settled} behind={behind}>
          {(answer) => (
            <>
              <Totals {...answer} />
              <PartialNote className="px-4 pb-3" />
              {answer.totals.length > 0 && (
                <>
                  <div className="flex flex-wrap items-center gap-2 border-y px-4 py-2">
                    <Segmented
                      label="List by"
                      value={list}
                      onChange={(next) => turnTo(next)}
                      options={{ users: 'People', objects: 'Objects' }}
                    />
                    <SearchBox label="Search" className="min-w-24 flex-1" of={query} />
                    {focus !== undefined && <Chip label={focus} onRemove={() => turnTo(list)} />}
                  </div>
                  <Paged page={answer.rows} listing={query} empty="No change here.">
                    {(rows) => (
                      <Rows>
                        {rows.map(({ ref, effects }) => (
                          <li key={ref.name} className="px-4 py-1.5">
                            <span className="flex items-start gap-1.5">
                              <KindIcon of={ref} className="mt-[3px]" />
                              <Name>{ref.name}</Name>
                            </span>
                            {effects.map((effect, at) => (
                              <EffectLine
                                key={at}
                                effect={effect}
                                list={answer.list}
                                onMore={() => turnTo(answer.list === 'users' ? 'objects' : 'users', ref.name)}
                              />
                            ))}
                          </li>
                        ))}
                      </Rows>
                    )}
                  </Paged>
                </>
              )}
            </>
          )}
        </Pending>
      </Card>
    </>
  );
}

interface PendingProps<T> {
  readonly query: ViewQuery<T>;
  readonly idle: boolean;
  readonly behind: boolean;
  readonly children: (answer: T) => ReactNode;
}

/** An answer about a form that is being typed in: dimmed while it is out of date, and calm about faults. */
export function Pending<T>({ query, idle, behind, children }: PendingProps<T>): ReactNode {
  const stale = behind || (!idle && query.isPlaceholderData);
  return (
    <div aria-busy={stale} className={clsx('transition-opacity', stale && 'opacity-50')}>
      {idle ? (
        <Blank>This shows as you fill in the form.</Blank>
      ) : query.error?.failure.missing ? (
        <Blank>This shows once you have the privileges for the change.</Blank>
      ) : query.error ? (
        <p className="px-4 py-4 wrap-anywhere whitespace-pre-line text-warn">{query.error.message}</p>
      ) : query.data === undefined ? (
        <Skeleton rows={2} />
      ) : (
        children(query.data)
      )}
    </div>
  );
}

function Totals({ changesNothing, later, totals, newColumns, partial }: AnswerOf<'preview'>): ReactNode {
  if (changesNothing) return <Blank>So far this changes nothing.</Blank>;
  if (totals.length + newColumns === 0) {
    const none = partial ? 'No access that you may see changes' : 'Nobody’s access changes';
    return (
      <Blank>{later === undefined ? `${none}.` : `${none} now. This changes what happens on ${moment(later)}.`}</Blank>
    );
  }
  return (
    <ul className="space-y-1 px-4 py-3">
      {totals.map(({ kind, users, objects }) => {
        const { Icon, colour, one, many } = CHANGE_LOOKS[kind];
        return (
          <li key={kind} className={clsx('flex gap-1.5 font-medium', colour)}>
            <Icon className="mt-[3px] size-3.5 shrink-0" />
            {people(users)} {users === 1 ? one : many} {count(objects, 'object')}
          </li>
        );
      })}
      {newColumns > 0 && (
        <li className="flex gap-1.5 font-medium text-warn">
          <Plus className="mt-[3px] size-3.5 shrink-0" />
          {count(newColumns, 'new column becomes', 'new columns become')} readable
        </li>
      )}
    </ul>
  );
}

function EffectLine({ effect, list, onMore }: { effect: EditEffect; list: List; onMore: () => void }): ReactNode {
  const { colour, word } = CHANGE_LOOKS[effect.kind];
  const more = effect.count - 1;
  const label = list === 'users' ? word : { GAINED: 'Opens', LOST: 'Closes', CHANGED: 'Changed' }[effect.kind];
  return (
    <p className="pl-5 text-xs text-muted">
      <span className={clsx('font-medium', colour)}>
        {label} {allInWords(effect.rights)}
      </span>{' '}
      {list === 'users' ? 'on' : 'for'} <Name>{effect.first}</Name>
      {more > 0 && (
        <>
          {' and '}
          <button type="button" onClick={onMore} className="text-accent hover:underline">
            {number(more)} more
          </button>{' '}
        </>
      )}
      {effect.differences.map((difference) => (
        <span key={difference} className="block wrap-anywhere">
          {difference}
        </span>
      ))}
    </p>
  );
}
