import { signIn } from 'next-auth/react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { TextField } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { QUIETLY } from '@/components/lobby/sign-in';
import { moment } from '@/components/ui/format';
import { SIGN_ON_PROVIDER, unlockPath } from '@/lib/model/accounts';
import { LIMITS } from '@/lib/model/limits';
import { type NewPassword, NewPasswordField, NewPasswordFields, unlessMistyped } from './new-password';
import { SecretDialog } from './secret-dialog';

const UNDER_FOUR_EYES = `If changes here need a second person’s approval (four eyes), they then cannot approve for ${LIMITS.resetHours} hours.`;

function CurrentPassword(): ReactNode {
  return <TextField name="current" label="Current password" type="password" autoComplete="current-password" />;
}

export function ChangePasswordDialog({ user }: { user: string }): ReactNode {
  const { actions, settle } = useConsole();
  const submit = unlessMistyped<NewPassword & { current: string }>(async ({ current, password }) => {
    const result = await actions.changePassword(current, password);
    // The change has ended this session too. If signing in fails, the shell says that it has.
    if (!result.failure)
      await signIn('credentials', { username: user, password, unlock: result.value, ...QUIETLY }).catch(() => {});
    return settle(Promise.resolve(result), 'Changed your password');
  });
  return (
    <FormDialog
      title="Change your password"
      verb="Change password"
      initial={{ current: '', password: '', again: '' }}
      submit={submit}
    >
      <CurrentPassword />
      <NewPasswordFields />
      <p className="text-muted">Other browsers that used the old one are signed out. Your tokens stay.</p>
    </FormDialog>
  );
}

export function SetPasswordDialog({ user }: { user: string }): ReactNode {
  const { metalake, actions, settle } = useConsole();
  return (
    <FormDialog
      title={`Set the password of ${user}`}
      verb="Set password"
      initial={{ password: '' }}
      submit={({ password }) => settle(actions.setPassword(metalake, user, password), `Set the password of ${user}`)}
    >
      <NewPasswordField />
      <p className="text-muted">
        If they have one already, the sessions that it began and their tokens end. {UNDER_FOUR_EYES}
      </p>
    </FormDialog>
  );
}

export function InviteDialog({ user, ...props }: { user: string; isReset: boolean }): ReactNode {
  const { metalake, actions, settle, viewer } = useConsole();
  const [isReset] = useState(props.isReset);
  return (
    <SecretDialog
      title={isReset ? `Reset the password of ${user}` : `Invite ${user}`}
      verb={isReset ? 'Reset password' : 'Create link'}
      danger={isReset}
      submit={() => settle(actions.invite(metalake, user))}
      secretOf={({ secret, expiresAt }) => ({
        label: 'Link',
        text: `${location.origin}/invitation#${secret}`,
        advice: `Send it to ${user} privately: whoever opens it chooses their password. It works once, until ${moment(expiresAt)}.`,
      })}
    >
      <p>
        {isReset && 'Their password, the sessions that it began and their tokens end now. '}
        You get a link to send them. It lets them choose a password, once, within {LIMITS.invitationHours} hours, and
        replaces any earlier link.
      </p>
      {isReset && <p className="text-muted">{UNDER_FOUR_EYES}</p>}
      {!viewer.isAdministrator && (
        <p className="text-muted">
          As you hold the link, they can use only privileges that you have too, until the server’s administrator
          confirms their account. If they are given more than you have before they open it, the link stops working.
        </p>
      )}
    </SecretDialog>
  );
}

export function UnlockDialog({ user }: { user: string }): ReactNode {
  const { metalake, actions } = useConsole();
  return (
    <SecretDialog
      title={`Unlock a new browser for ${user}`}
      verb="Create link"
      submit={() => actions.makeUnlockLink(metalake, user)}
      secretOf={({ secret, expiresAt }) => ({
        label: 'Link',
        text: location.origin + unlockPath(secret),
        advice: `Open it in the new browser, and sign in as ${user} with the password. It works until ${moment(expiresAt)}.`,
      })}
    >
      <p>
        When too many sign-ins under a name have failed, a browser that has never signed in must wait. With this link it
        need not. Signing in still takes the password.
      </p>
    </SecretDialog>
  );
}

export function LinkSelfDialog({ provider }: { provider: string }): ReactNode {
  const { actions, pathTo } = useConsole();
  return (
    <FormDialog
      title={`Link to ${provider}`}
      verb="Continue"
      initial={{ current: '' }}
      submit={async ({ current }) => {
        const result = await actions.startLinking(current);
        if (!result.failure) await signIn(SIGN_ON_PROVIDER, { callbackUrl: pathTo('account') }, { prompt: 'login' });
        return result;
      }}
    >
      <p>Confirm your password, then sign in at the provider. From then on, either way signs you in here.</p>
      <CurrentPassword />
    </FormDialog>
  );
}

export function LinkDialog({ user }: { user: string }): ReactNode {
  const { metalake, actions, settle } = useConsole();
  return (
    <FormDialog
      title={`Link ${user} to an identity`}
      verb="Link"
      initial={{ subject: '' }}
      submit={({ subject }) => settle(actions.linkIdentity(metalake, user, subject), `Linked ${user}`)}
    >
      <TextField
        name="subject"
        label="Subject"
        hint="Their id at the identity provider (the “sub” claim). After they have tried to sign in, the security log shows it."
      />
    </FormDialog>
  );
}

export function UnlinkDialog({ user }: { user: string }): ReactNode {
  const { metalake, actions, settle } = useConsole();
  return (
    <FormDialog
      title={`Unlink ${user}?`}
      verb="Unlink"
      danger
      submit={() =>
        settle(actions.unlinkIdentity(metalake, user), (wasLinked) =>
          wasLinked ? `Unlinked ${user}` : `${user} was unlinked already`,
        )
      }
    >
      <p>
        The sessions that single sign-on began end now. Groups stay as they are, and no longer follow those at the
        identity provider.
      </p>
    </FormDialog>
  );
}
