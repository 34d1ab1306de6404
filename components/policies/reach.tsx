import clsx from 'clsx';
import { Crown, Globe } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Listed, Row, Rows, useList } from '@/components/console/lists';
import { Loaded } from '@/components/console/loaded';
import { NameLink, TagChip } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { StopArrow, StopBox } from '@/components/simulator/stop';
import { Card } from '@/components/ui/card';
import { Dialog } from '@/components/ui/dialog';
import { count, lower, number, people } from '@/components/ui/format';
import { SearchBox } from '@/components/ui/search-box';
import type { BindingDef, PolicyDef, SystemContentDef } from '@/lib/model/definitions';
import { matchingPhrase, scopeName, subjectsPhrase } from '@/lib/model/sentence';
import { allInWords } from '@/lib/model/values';
import type { AnswerOf } from '@/lib/services/console';
import type { PolicyStatus } from '@/lib/services/catalog/policies';
import type { PeopleBox, TypeCounts } from '@/lib/services/policies/reach';
import { POLICY_KINDS } from './badges';
import { kindOf, type PolicyKind } from './draft';
import { drawn } from './sentence';

const BOXES = 3;

const typesText = (counts: TypeCounts): string =>
  counts.length > 2
    ? count(
        counts.reduce((sum, each) => sum + each.count, 0),
        'object',
      )
    : allInWords(counts.map((each) => count(each.count, lower(each.type))));

interface StageProps {
  readonly heading: ReactNode;
  readonly boxes: readonly ReactNode[];
  /** Under the boxes: what they leave out. */
  readonly foot?: ReactNode;
  readonly joins: readonly ('left' | 'right')[];
}

/** One column of the picture. A line joins its boxes on each side that has an arrow. */
function Stage({ heading, boxes, foot, joins }: StageProps): ReactNode {
  return (
    <div className="row-span-3 grid min-w-0 grid-rows-subgrid">
      <h3 className={clsx('text-xs leading-6 font-medium', joins.includes('left') && 'pl-2')}>{heading}</h3>
      <ul className="flex min-w-0 flex-col justify-center">
        {boxes.map((box, at) => (
          <li key={at} className="group flex items-center">
            {joins.includes('left') && <Join side="left" />}
            <div className="min-w-0 flex-1 py-[3px]">{box}</div>
            {joins.includes('right') && <Join side="right" />}
          </li>
        ))}
      </ul>
      <p className={clsx('min-h-5 text-xs leading-5 text-muted', joins.includes('left') && 'pl-2')}>{foot}</p>
    </div>
  );
}

function Join({ side }: { side: 'left' | 'right' }): ReactNode {
  const edge = side === 'left' ? 'border-l' : 'border-r';
  return (
    <span aria-hidden className="flex w-2 shrink-0 flex-col self-stretch *:flex-1 *:border-line-strong">
      <span className={clsx(edge, 'border-b group-first:border-x-0')} />
      <span className={clsx(edge, 'group-last:border-x-0')} />
    </span>
  );
}

function tagBox({ tag, selector }: BindingDef, at: number): ReactNode {
  const only = selector?.type === 'OBJECT_TYPE' ? `, only ${lower(selector.value)}s` : '';
  const caption = `${at === 0 ? 'tag' : 'or tag'}${selector?.type === 'EXPRESSION' ? ', under conditions' : only}`;
  return (
    <StopBox caption={caption}>
      <TagChip tag={tag} values={selector?.type === 'TAG_VALUE' ? [selector.value] : []} />
    </StopBox>
  );
}

function peopleBox({ who, people: size, isRemainder }: PeopleBox, kind: PolicyKind): ReactNode {
  const isWords = typeof who === 'string';
  const counted = size === undefined ? '' : isRemainder ? count(size, 'other person', 'other people') : people(size);
  if (!isWords && 'matching' in who) {
    const varies = who.matching.attributes?.some(({ tag }) => tag !== undefined);
    return (
      <StopBox
        caption={`${counted || 'people'}${varies ? ' · each where it matches' : ''}`}
        tone={POLICY_KINDS[kind].tone}
        dashed={size === 0}
      >
        <span className="min-w-0">{drawn(matchingPhrase(who.matching))}</span>
      </StopBox>
    );
  }
  const isOwners = isWords && who !== 'everyone';
  const Icon = isOwners ? Crown : Globe;
  const caption = isWords
    ? [counted || 'people', isOwners && 'each for their own']
    : [who.kind, (who.kind !== 'user' || size === 0) && counted];
  return (
    <StopBox caption={caption.filter(Boolean).join(' · ')} tone={POLICY_KINDS[kind].tone} dashed={size === 0}>
      {isWords ? (
        <span className="flex min-w-0 items-center gap-1.5">
          <Icon aria-hidden className="size-3.5 shrink-0 text-faint" />
          {who}
        </span>
      ) : (
        <NameLink to={who} />
      )}
    </StopBox>
  );
}

function effectOn(kind: PolicyKind, matched: TypeCounts): string {
  if (kind !== 'DENY')
    return { ALLOW: 'Allowed for', FILTER: 'Rows filtered for', MASK: 'Masked for', CUSTOM: '' }[kind];
  const columns = matched.filter(({ type }) => type === 'COLUMN').length;
  return columns === 0 ? 'Denied to' : columns === matched.length ? 'Hidden from' : 'Denied or hidden for';
}

interface ListDialogProps {
  readonly title: string;
  readonly view: 'coverage' | 'policyPeople';
  readonly policy: string;
  readonly onClose: () => void;
}

function ListDialog({ title, view, policy, onClose }: ListDialogProps): ReactNode {
  const query = useList(view, { policy });
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="border-b px-4 py-2">
        <SearchBox label="Search" of={query} />
      </div>
      <div className="min-h-60 overflow-y-auto">
        <Listed query={query}>
          {(refs) => (
            <Rows>
              {refs.map((ref) => (
                <Row key={ref.name}>
                  <NameLink to={ref} />
                </Row>
              ))}
            </Rows>
          )}
        </Listed>
      </div>
    </Dialog>
  );
}

/** A count that opens the whole list. */
function Count({ children, ...list }: Omit<ListDialogProps, 'onClose'> & { children: string }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button type="button" aria-haspopup="dialog" onClick={() => setOpen(true)} className="text-accent underline">
        {children}
      </button>
      {isOpen && <ListDialog {...list} onClose={() => setOpen(false)} />}
    </>
  );
}

function Picture({ policy, reach }: { policy: PolicyDef; reach: AnswerOf<'policyReach'> }): ReactNode {
  const { name, bindings = [] } = policy;
  const { scope, except } = policy.content as SystemContentDef;
  const spared = subjectsPhrase(except);
  const { objects, people: users } = reach;
  const kind = kindOf(policy);
  const none = (caption: string, text: string): ReactNode[] => [
    <StopBox key="none" caption={caption} dashed>
      <span className="text-muted">{text}</span>
    </StopBox>,
  ];
  const arrow = (
    <span className="row-span-3 grid grid-rows-subgrid items-center *:row-start-2 *:mx-0">
      <StopArrow />
    </span>
  );
  return (
    <div className="grid min-h-full grid-flow-col grid-cols-[minmax(0,4fr)_auto_minmax(0,5fr)_auto_minmax(0,4fr)] grid-rows-[auto_1fr_auto] px-4 py-2">
      <Stage
        joins={['right']}
        heading="Bound to"
        boxes={bindings.length > 0 ? bindings.slice(0, BOXES).map(tagBox) : none('tag', 'None yet')}
        foot={
          <>
            {bindings.length > BOXES && `or ${count(bindings.length - BOXES, 'more tag')} `}
            {scope && (
              <>
                only in <NameLink to={{ kind: 'object', name: scopeName(scope) }} bare />
              </>
            )}
          </>
        }
      />
      {arrow}
      <Stage
        joins={['left', 'right']}
        heading={
          <>
            Applies to{' '}
            {objects.total.length === 0 ? (
              'nothing yet'
            ) : (
              <Count title={`What ${name} applies to`} view="coverage" policy={name}>
                {typesText(objects.total)}
              </Count>
            )}
          </>
        }
        boxes={
          objects.boxes.length === 0
            ? none(kind === 'MASK' ? 'columns' : 'objects', 'None matches yet')
            : objects.boxes.map(({ ref, within }) => (
                <StopBox key={ref.name} caption={`${within ? `${typesText(within)} in ` : ''}${lower(ref.type ?? '')}`}>
                  <NameLink to={ref} />
                </StopBox>
              ))
        }
        foot={objects.rest.length > 0 && `and ${typesText(objects.rest)} elsewhere`}
      />
      {arrow}
      <Stage
        joins={['left']}
        heading={
          <>
            {effectOn(kind, objects.total)} {users.total === 0 && 'nobody yet'}
            {!!users.total && (
              <Count title={`Whom ${name} applies to`} view="policyPeople" policy={name}>
                {people(users.total)}
              </Count>
            )}
          </>
        }
        boxes={users.boxes.length > 0 ? users.boxes.map((box) => peopleBox(box, kind)) : none('people', 'None chosen')}
        foot={
          <>
            {users.rest > 0 && `and ${number(users.rest)} more${spared.length > 0 ? ', ' : ''}`}
            {spared.length > 0 && <>except {drawn(spared)}</>}
          </>
        }
      />
    </div>
  );
}

const NOT_IN_FORCE: Partial<Record<PolicyStatus, string>> = {
  disabled: 'It is disabled. This is what it would reach.',
  expired: 'It has expired. This is what it would reach.',
  scheduled: 'It has not started. This is what it would reach today.',
};

/** A saved policy, from its tags to its objects to its people. Its height is fixed, so that the form below stays put. */
export function ReachCard({ policy }: { policy: PolicyDef }): ReactNode {
  const query = useView('policyReach', { policy: policy.name }, { background: true });
  return (
    <Card
      title="Reach"
      hint={
        (query.data && NOT_IN_FORCE[query.data.status]) ??
        'As saved, and by itself. The Simulator shows what all the rules give together.'
      }
    >
      <div className="h-60 overflow-y-auto">
        <Loaded query={query}>{(reach) => <Picture policy={policy} reach={reach} />}</Loaded>
      </div>
    </Card>
  );
}
