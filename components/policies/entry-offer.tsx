import { Fragment, type ReactNode, useState } from 'react';
import { Lacks } from '@/components/authority/lacks';
import { Name } from '@/components/console/name-link';
import { useValue } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { Term } from '@/components/help/term';
import { Card } from '@/components/ui/card';
import { count, lower, number, people } from '@/components/ui/format';
import { Checkbox } from '@/components/ui/inputs';
import type { Change } from '@/lib/model/change';
import type { Result } from '@/lib/model/faults';
import { groupBy } from '@/lib/model/maps';
import { inWords } from '@/lib/model/values';
import type { Caution, EntryOffer } from '@/lib/services/policies/entry';

const SHOWN = 4;

/** Each is a kind of thing and its name. */
function Things({ all }: { all: readonly (readonly [kind: string, name?: string])[] }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const shown = isWhole ? all : all.slice(0, SHOWN);
  return (
    <>
      {shown.map(([kind, name], at) => (
        <Fragment key={at}>
          {at > 0 && (at === all.length - 1 ? ' and ' : ', ')}
          {kind}
          {name !== undefined && (
            <>
              {' '}
              <Name>{name}</Name>
            </>
          )}
        </Fragment>
      ))}
      {shown.length < all.length && (
        <>
          {' and '}
          <button type="button" onClick={() => setWhole(true)} className="text-accent underline">
            {number(all.length - shown.length)} more
          </button>
        </>
      )}
    </>
  );
}

function RoleLine({ role, changes }: { role: string; changes: readonly Change[] }): ReactNode {
  const grants = changes.filter((change) => change.op === 'grant.add');
  const holders = changes.filter((change) => change.op === 'role.give');
  const places = grants.map(({ type, fullName, privileges }) => {
    if (type === 'METALAKE') return [privileges.includes('USE_SCHEMA') ? 'every schema' : 'every catalog'] as const;
    return [
      type === 'CATALOG' && privileges.includes('USE_SCHEMA') ? 'every schema of' : lower(type),
      fullName,
    ] as const;
  });
  return (
    <li>
      {changes.some(({ op }) => op === 'role.create') ? 'A new role' : 'Role'} <Name>{role}</Name>
      {places.length > 0 && (
        <>
          {' '}
          gets permission to enter <Things all={places} />
          {holders.length > 0 && '. It'}
        </>
      )}
      {holders.length > 0 && (
        <>
          {' '}
          goes to <Things all={holders.map(({ kind, name }) => [kind, name])} />
        </>
      )}
      .
    </li>
  );
}

function cautionText(caution: Caution): string {
  switch (caution.kind) {
    case 'opensMore':
      return `Once they are in, other rules also give them access to ${count(caution.objects, 'object')}. Tick it, and “Who gains and loses” shows which.`;
    case 'lackedBefore':
      return 'This policy already leaves people out, which may be on purpose.';
    case 'everywhere':
      return 'It would be for the whole metalake. For less, choose a scope, or leave it: tagging a table offers its schema.';
    case 'noGain':
      return `In ${caution.place} they would gain nothing today: another rule refuses them, or the policy has not started.`;
    case 'needsApproval':
      return 'With it, this change needs a second person’s approval.';
    case 'notWritten':
      return 'They may be kept out on purpose. Tick it only if they should get in.';
  }
}

const roleOf = (change: Change): string =>
  change.op === 'role.create' ? change.value.name : 'role' in change ? change.role : '';

interface OfferProps {
  readonly offer: EntryOffer;
  readonly isTaken: boolean;
  readonly onChoose: (isTaken: boolean) => void;
}

export function Offer({ offer, isTaken, onChoose }: OfferProps): ReactNode {
  const { changes, caution, lacks, denied, isAhead, outlasts } = offer;
  const places = offer.places.length > 2 ? `some of ${count(offer.places.length, 'schema')}` : inWords(offer.places);
  const who = offer.people > 0 ? people(offer.people) : 'Whoever comes under the policy';
  const isByName = changes.some((change) => change.op === 'role.give' && change.kind === 'user');
  const byRole = [...groupBy(changes, roleOf)];
  return (
    <Card title="Permission to enter" className="border-accent/40">
      <div className="space-y-2 px-4 py-3 wrap-anywhere">
        {changes.length > 0 && (
          <p>
            {who} {offer.people > 1 ? 'lack' : 'lacks'} <Term of="enter">permission to enter</Term> {places}, and would
            still be refused{isAhead ? ' once something is tagged.' : ' there.'}
          </p>
        )}
        {lacks.length > 0 && (
          <>
            <p className="font-medium">You cannot let them in.</p>
            <Lacks lacks={lacks} />
            <p className="text-xs text-muted">
              You can still save. Conflicts will list whom that keeps out, with a fix that one of these people can
              apply.
            </p>
          </>
        )}
        {changes.length > 0 && lacks.length === 0 && (
          <>
            <Checkbox className="font-medium" checked={isTaken} onChange={onChoose}>
              Let them in with this change
            </Checkbox>
            <div className="space-y-1.5 pl-5.5 text-xs leading-5 text-muted">
              {caution && <p className="text-warn">{cautionText(caution)}</p>}
              <ul className="space-y-1">
                {byRole.slice(0, SHOWN).map(([role, steps]) => (
                  <RoleLine key={role} role={role} changes={steps} />
                ))}
              </ul>
              {byRole.length > SHOWN && (
                <details>
                  <summary className="cursor-pointer">{count(byRole.length - SHOWN, 'more role')}</summary>
                  <ul className="space-y-1">
                    {byRole.slice(SHOWN).map(([role, steps]) => (
                      <RoleLine key={role} role={role} changes={steps} />
                    ))}
                  </ul>
                </details>
              )}
              {isByName && offer.isOpenEnded && <p>Someone who comes under the policy later needs that role too.</p>}
              {outlasts && <p>The permission to enter stays after the policy ends.</p>}
            </div>
          </>
        )}
        {denied > 0 && (
          <p className="text-xs text-warn">
            A grant denies {people(denied)} permission to enter, so they stay out. Only removing it from their role lets
            them in.
          </p>
        )}
      </div>
    </Card>
  );
}

function Choice({ offer }: { offer: EntryOffer }): ReactNode {
  const [isTaken, onChoose] = useValue<boolean>('isTaken');
  return <Offer {...{ offer, isTaken, onChoose }} />;
}

interface OfferDialogProps {
  readonly offer: EntryOffer;
  readonly submit: (isTaken: boolean) => Promise<Result<unknown>>;
}

/** For a form that was sent before it could show its offer. */
export function OfferDialog({ offer, submit }: OfferDialogProps): ReactNode {
  return (
    <FormDialog
      title="Let them in too?"
      verb="Continue"
      initial={{ isTaken: true }}
      submit={({ isTaken }) => submit(isTaken)}
    >
      <Choice offer={offer} />
    </FormDialog>
  );
}
