import { BadgeCheck, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { FormDialog } from '@/components/form/form-dialog';
import { Opens } from '@/components/form/opens';
import { Card } from '@/components/ui/card';
import { moment } from '@/components/ui/format';
import type { InvitationStatus } from '@/lib/model/accounts';
import { InviteDialog } from './dialogs';

function Strip({ title, action, children }: { title: string; action: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Card>
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
        <div className="min-w-0 flex-1 basis-64 wrap-anywhere">
          <p className="font-semibold">{title}</p>
          <p className="text-muted">{children}</p>
        </div>
        {action}
      </div>
    </Card>
  );
}

function ConfirmDialog({ user }: { user: string }): ReactNode {
  const { metalake, actions, settle } = useConsole();
  return (
    <FormDialog
      title={`Confirm the account of ${user}?`}
      verb="Confirm"
      submit={() => settle(actions.confirmAccount(metalake, user), `Confirmed the account of ${user}`)}
    >
      <p>
        Whoever invited them had the link, and could have used it. Ask <Name>{user}</Name> yourself whether they chose
        the password. If in doubt, reset it first. That also ends the account’s tokens, single sign-on and waiting
        proposals.
      </p>
      <p className="text-muted">Once confirmed, the account has every privilege that it was given.</p>
    </FormDialog>
  );
}

/** A user's first sign-in, where something is left to do about it. */
export function Invitation({ user, of: { newcomer, unconfirmed } }: { user: string; of: InvitationStatus }): ReactNode {
  const { viewer } = useConsole();
  if (unconfirmed) {
    const confirm = viewer.isAdministrator && (
      <Opens label="Confirm account" icon={BadgeCheck}>
        <ConfirmDialog user={user} />
      </Opens>
    );
    return (
      <Strip title={user === viewer.name ? 'Your account is not confirmed yet' : 'Not confirmed yet'} action={confirm}>
        Until the server’s administrator confirms it, this account can use only those of its privileges that{' '}
        {unconfirmed.inviter ? <Name>{unconfirmed.inviter}</Name> : 'the deleted user'}, who invited it, has too. Its
        access to data is not affected.
      </Strip>
    );
  }
  if (!newcomer) return null;
  const { obstacle, linkExpiresAt } = newcomer;
  const isInvited = linkExpiresAt !== undefined;
  const invite = !obstacle && (
    <Opens label={isInvited ? 'New link' : 'Invite to sign in'} icon={Send} look={isInvited ? 'plain' : 'primary'}>
      <InviteDialog user={user} isReset={false} />
    </Opens>
  );
  return (
    <Strip title={isInvited && !obstacle ? 'Invited' : 'Cannot sign in yet'} action={invite}>
      {obstacle ??
        (isInvited
          ? `Their link works until ${moment(linkExpiresAt)}.`
          : 'Policies apply to them already. To let them use this console too, send them a link.')}
    </Strip>
  );
}
