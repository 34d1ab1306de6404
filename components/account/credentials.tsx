import { KeyRound, Link2, Link2Off, LockOpen, RotateCcw, Send } from 'lucide-react';
import type { ReactNode } from 'react';
import { useConsole } from '@/components/console/context';
import { LensContext, LIVE } from '@/components/console/lens';
import { Name } from '@/components/console/name-link';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { Opens } from '@/components/form/opens';
import { Badge } from '@/components/ui/badge';
import { Card, Code, Nothing } from '@/components/ui/card';
import { moment } from '@/components/ui/format';
import type { CredentialsSummary } from '@/lib/model/accounts';
import {
  ChangePasswordDialog,
  InviteDialog,
  LinkDialog,
  LinkSelfDialog,
  SetPasswordDialog,
  UnlinkDialog,
  UnlockDialog,
} from './dialogs';
import { TokensCard } from './tokens';

interface WayProps {
  readonly user: string;
  readonly of: CredentialsSummary;
}

function Way({ label, status, children }: { label: string; status: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="flex min-h-12 flex-wrap items-center gap-x-4 gap-y-2 px-4 py-2">
      <span className="w-28 shrink-0 text-muted">{label}</span>
      <span className="flex min-w-0 flex-1 basis-48 flex-wrap items-center gap-x-2">{status}</span>
      <span className="flex flex-wrap gap-2">{children}</span>
    </div>
  );
}

function passwordStatus({ hasPassword, isPasswordFixed, linkExpiresAt }: CredentialsSummary): ReactNode {
  if (isPasswordFixed)
    return (
      <span>
        Set by <Code>TAGWARDEN_ADMIN_PASSWORD</Code>
      </span>
    );
  if (hasPassword) return 'Set';
  if (linkExpiresAt === undefined) return <Nothing />;
  return (
    <>
      <Badge tone="accent">Invited</Badge>
      <span className="text-muted">The link works until {moment(linkExpiresAt)}</span>
    </>
  );
}

function Password({ user, of }: WayProps): ReactNode {
  const { viewer } = useConsole();
  const isOwn = user === viewer.name;
  return (
    <Way label="Password" status={passwordStatus(of)}>
      {of.hasPassword && of.enabled && (
        <Opens label="Unlock a browser" icon={LockOpen} small>
          <UnlockDialog user={user} />
        </Opens>
      )}
      {isOwn && of.hasPassword && !of.isPasswordFixed && (
        <Opens label="Change password" icon={KeyRound} small>
          <ChangePasswordDialog user={user} />
        </Opens>
      )}
      {!isOwn && (
        <>
          <Opens
            label={of.hasPassword ? 'Reset password' : 'Invite'}
            icon={of.hasPassword ? RotateCcw : Send}
            small
            disabled={!of.enabled}
          >
            <InviteDialog user={user} isReset={of.hasPassword} />
          </Opens>
          <Opens label="Set password" icon={KeyRound} small>
            <SetPasswordDialog user={user} />
          </Opens>
        </>
      )}
    </Way>
  );
}

function SignOn({ user, of: { provider, identity, hasPassword, enabled } }: WayProps): ReactNode {
  const { isAdministrator } = useConsole().viewer;
  if (!provider && !identity) return null;
  const status = identity ? (
    <>
      <Name>{identity.subject}</Name>
      <span className="wrap-anywhere text-muted">at {identity.issuer}</span>
    </>
  ) : (
    <Nothing>Not linked</Nothing>
  );
  return (
    <Way label="Single sign-on" status={status}>
      {identity && (isAdministrator || hasPassword) && (
        <Opens label="Unlink" icon={Link2Off} small>
          <UnlinkDialog user={user} />
        </Opens>
      )}
      {!identity && provider && (
        <Opens label="Link" icon={Link2} small disabled={!enabled}>
          {isAdministrator ? <LinkDialog user={user} /> : <LinkSelfDialog provider={provider} />}
        </Opens>
      )}
    </Way>
  );
}

function Cards({ user }: { user: string }): ReactNode {
  return (
    <Loaded query={useView('credentials', { user }, { fresh: true })} framed>
      {(of) => (
        <>
          {of.kind !== 'service' && (
            <Card title="Signing in">
              <div className="divide-y">
                <Password user={user} of={of} />
                {of.kind === 'person' && <SignOn user={user} of={of} />}
              </div>
            </Card>
          )}
          <TokensCard user={user} of={of} />
        </>
      )}
    </Loaded>
  );
}

/** A user's ways in, for someone who may manage them. No draft holds them, so they are always the live ones. */
export function Credentials({ user }: { user: string }): ReactNode {
  return (
    <LensContext value={LIVE}>
      <Cards user={user} />
    </LensContext>
  );
}
