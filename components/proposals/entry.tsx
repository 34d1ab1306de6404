/** A policy cannot give the permission to enter a catalog and a schema, so a request's approver is offered it apart. */
import { DoorOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { useView } from '@/components/console/use-view';
import { ChangeDialog } from '@/components/form/change-dialog';
import { Opens } from '@/components/form/opens';
import { Term } from '@/components/help/term';
import { count } from '@/components/ui/format';
import { Checkbox } from '@/components/ui/inputs';
import { joined } from '@/components/ui/joined';
import type { Change } from '@/lib/model/change';
import type { EntryOffer } from '@/lib/services/proposals/entry';

export function EntryTerms({ role }: { role: string | undefined }): ReactNode {
  return (
    <>
      The <Term of="enter">permission to enter</Term> comes with{' '}
      {role ? (
        <>
          the role <Name>{role}</Name>
        </>
      ) : (
        'a role'
      )}
      , which holds nothing else and has no end date.
    </>
  );
}

interface ChoiceProps {
  readonly user: string;
  readonly offer: EntryOffer;
  readonly chosen: boolean;
  readonly onChange: (chosen: boolean) => void;
}

export function EntryChoice({ user, offer: { role, alsoOpens }, chosen, onChange }: ChoiceProps): ReactNode {
  return (
    <div className="space-y-1 rounded-md border p-3 wrap-anywhere">
      <Checkbox checked={chosen} onChange={onChange}>
        <span className="font-medium">Also let {user} enter the catalog and schema</span>
      </Checkbox>
      <p className="text-xs text-muted">
        Without this, {user} still cannot read it. <EntryTerms role={role} />
      </p>
      {alsoOpens > 0 && (
        <p className="text-xs text-warn">
          It also gives {user} the access that other rules already allow on {count(alsoOpens, 'object')}, which does not
          end with the request. Tick it to see that in the plan.
        </p>
      )}
    </div>
  );
}

function WhomToAsk(): ReactNode {
  const on = { type: 'METALAKE', name: useConsole().metalake } as const;
  const names = useView('holders', { privilege: 'MANAGE_GRANTS', on }).data?.names;
  return (
    names && (
      <p>
        Send this page to{' '}
        {joined(
          names.map((name) => <Name key={name}>{name}</Name>),
          'or',
        )}
        , who can give that permission.
      </p>
    )
  );
}

interface LateEntryProps {
  readonly user: string;
  readonly object: string;
  readonly changes: Change[] | undefined;
}

/** For a request that was approved without the permission: the way to give it, or who can. */
export function LateEntry({ user, object, changes }: LateEntryProps): ReactNode {
  if (!useConsole().viewer.managesGrants) return <WhomToAsk />;
  if (!changes) return <p>A grant denies that permission. Look at {user}’s roles under People.</p>;
  return (
    <Opens label={`Let ${user} enter`} icon={DoorOpen} small look="primary">
      <ChangeDialog
        title={`Let ${user} enter the catalog and schema`}
        verb="Save"
        changes={() => changes}
        message={() => `Let ${user} enter the schema of ${object}`}
      >
        <p>
          <EntryTerms role={changes.find((change) => 'role' in change)?.role} /> It also opens whatever else the rules
          allow to {user} there: the preview lists all of it.
        </p>
      </ChangeDialog>
    </Opens>
  );
}
