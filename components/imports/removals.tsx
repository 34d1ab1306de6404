import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { ListCard, Row, RowsCard, useList } from '@/components/console/lists';
import { KindIcon, Name } from '@/components/console/name-link';
import { messageOf } from '@/components/console/read';
import { number } from '@/components/ui/format';
import { Checkbox } from '@/components/ui/inputs';
import { Notice } from '@/components/ui/notice';
import type { ImportChoices, ImportHead } from '@/lib/sources/report';
import { NoteTable } from './report';

interface ListProps {
  readonly head: ImportHead;
  readonly actions: ReactNode;
}

function Kept({ head: { id, lifts }, actions }: ListProps): ReactNode {
  const query = useList('importNotes', { id, kind: 'kept' });
  const title = lifts ? 'Removed, lifting restrictions' : 'Kept, so that no restriction is lifted';
  const hint = lifts
    ? 'This import removes what it would otherwise keep for the reasons below.'
    : 'The source no longer lists these. Check that it is complete before you remove them.';
  return (
    <ListCard title={title} hint={hint} actions={actions} query={query}>
      {(notes) => <NoteTable notes={notes} />}
    </ListCard>
  );
}

function Gone({ head: { id, drops, lifts }, actions }: ListProps): ReactNode {
  const query = useList('importGone', { id });
  const hint = drops
    ? 'Dropped by this import, with all that is in them.'
    : 'The source no longer lists these. They stay in the catalog unless you drop them.';
  return (
    <RowsCard title="Gone from the source" hint={hint} actions={actions} query={query}>
      {({ fullName, type, keptBecause, isRestricted }) => {
        const stays = keptBecause !== undefined && !(lifts && isRestricted);
        return (
          <Row key={fullName}>
            <KindIcon of={{ kind: 'object', type }} />
            <span className={drops && !stays ? 'flex-1 text-muted line-through' : 'flex-1'}>
              <Name>{fullName}</Name>
            </span>
            {stays && (
              <span className="text-xs text-muted">
                Stays{isRestricted && ' unless restrictions are lifted'}: {keptBecause}
              </span>
            )}
          </Row>
        );
      }}
    </RowsCard>
  );
}

/** What an import leaves unless it is told otherwise. `onChanged`: this person has changed the plan, so the new one is no surprise. */
export function Removals({ head, onChanged }: { head: ImportHead; onChanged: () => void }): ReactNode {
  const { id, status, mayChange, summary } = head;
  const { metalake, actions, settle } = useConsole();
  const [refusal, setRefusal] = useState<string>();
  // Shown until the server's answer says the same.
  const [wanted, setWanted] = useState<ImportChoices>();
  if (wanted?.drops === head.drops && wanted.lifts === head.lifts) setWanted(undefined);
  const { drops, lifts } = wanted ?? head;
  const keeps = (summary.notes.kept ?? 0) > 0;
  const droppable = (isLifting: boolean): number => summary.droppable + (isLifting ? (summary.restricted ?? 0) : 0);

  const choose = async (choices: ImportChoices): Promise<void> => {
    setWanted(choices);
    const { failure } = await settle(actions.chooseRemovals(metalake, id, choices.drops, choices.lifts));
    setRefusal(failure && messageOf(failure));
    if (failure) setWanted(undefined);
    else onChanged();
  };
  const box = (label: string, checked: boolean, choices: (isTicked: boolean) => ImportChoices): ReactNode =>
    mayChange &&
    (status === 'draft' || status === 'unchanged') && (
      <Checkbox
        checked={checked}
        disabled={wanted !== undefined}
        onChange={(isTicked) => choose(choices(isTicked))}
        className="font-medium"
      >
        {label}
      </Checkbox>
    );
  // Where nothing is kept, lifting only adds to what is dropped.
  const liftBox = box(
    keeps ? 'Remove them, and lift restrictions' : 'Lift restrictions, and drop all',
    lifts,
    (isTicked) => ({
      lifts: isTicked,
      drops: isTicked ? drops || !keeps : drops && droppable(false) > 0,
    }),
  );
  const count = droppable(lifts && keeps);
  const dropBox = box(`Drop ${count === 1 ? 'it' : `these ${number(count)}`} too`, drops, (isTicked) => ({
    drops: isTicked,
    lifts: lifts && keeps,
  }));
  const goneActions = (
    <>
      {count > 0 && dropBox}
      {!keeps && Boolean(summary.restricted) && liftBox}
    </>
  );
  return (
    <>
      {keeps && <Kept head={head} actions={liftBox} />}
      {summary.gone > 0 && <Gone head={head} actions={goneActions} />}
      {refusal && <Notice>{refusal}</Notice>}
    </>
  );
}
