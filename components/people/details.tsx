import { Bot, Clock, Grid3x3, Pencil, RefreshCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Credentials } from '@/components/account/credentials';
import { Invitation } from '@/components/account/invitation';
import { useConsole } from '@/components/console/context';
import { Headline } from '@/components/console/directory';
import { Name } from '@/components/console/name-link';
import { RelatedCard } from '@/components/console/related-card';
import { Loaded } from '@/components/console/loaded';
import { useView } from '@/components/console/use-view';
import { DeleteButton } from '@/components/form/confirm';
import { Opens } from '@/components/form/opens';
import { Badge } from '@/components/ui/badge';
import { ButtonLink } from '@/components/ui/button';
import { moment } from '@/components/ui/format';
import { Notice } from '@/components/ui/notice';
import { claimedAs } from '@/lib/model/claim-value';
import { DAY_MS } from '@/lib/model/time';
import { AccessCard } from './access-card';
import { AttributesCard } from './attributes-card';
import { GroupDialog, RoleDialog, UserDialog } from './dialogs';
import { GrantsCard } from './grants';
import { type PersonKind, TiesCard, useKnows } from './ties';

interface Someone {
  readonly kind: PersonKind;
  readonly name: string;
}

interface ProfileProps {
  readonly of: Someone;
  readonly comment?: string;
  readonly badges?: ReactNode;
  readonly editor: ReactNode;
  /** Spans the width, above the smaller cards. */
  readonly wide?: ReactNode;
  readonly last?: ReactNode;
  readonly children: ReactNode;
}

function Profile({ of, comment, badges, editor, wide, last, children }: ProfileProps): ReactNode {
  const { pathTo } = useConsole();
  const { kind, name } = of;
  const seesAccess = useKnows(of, 'holders');
  const actions = (
    <>
      {seesAccess && kind !== 'user' && (
        <ButtonLink icon={Grid3x3} href={pathTo('simulator', { by: 'user', [kind]: name })}>
          What they can read
        </ButtonLink>
      )}
      <Opens intent={{ to: `${kind}.update` }} label="Edit" icon={Pencil}>
        {editor}
      </Opens>
      <DeleteButton of={of} then={pathTo('people', { kind })} />
    </>
  );
  return (
    <>
      <Headline of={of} comment={comment} badges={badges} actions={actions} />
      {wide}
      <div className="grid items-start gap-4 *:only:col-span-full empty:hidden xl:grid-cols-2">{children}</div>
      {seesAccess && (
        <RelatedCard
          {...of}
          relation="policies"
          title="Policies that name them"
          empty="No policy names them, though one for everyone or for owners may apply."
        />
      )}
      {kind !== 'role' && <RelatedCard {...of} relation="owned" title="Owns" empty="Nothing." />}
      {last}
    </>
  );
}

/** A sheet gives the last day with access, which is the day before an end at midnight. */
function endText(end: string): string {
  const time = Date.parse(end);
  return time % DAY_MS === 0 ? `${moment(end)} · last day ${moment(time - DAY_MS)}` : moment(end);
}

export function UserDetails({ name }: { name: string }): ReactNode {
  const of = { kind: 'user', name } as const;
  const seesAttributes = useKnows(of, 'attributes');
  return (
    <Loaded query={useView('user', { name })} framed>
      {(user) => (
        <Profile
          of={of}
          comment={user.definition.comment}
          badges={
            <>
              {user.definition.service && <Badge icon={Bot}>Service user</Badge>}
              {user.definition.enabled ? (
                user.hasPassword && !user.hasEnded && <Badge>Can sign in</Badge>
              ) : (
                <Badge tone="bad">Disabled</Badge>
              )}
              {user.definition.enabled && user.definition.validUntil && (
                <Badge tone={user.hasEnded ? 'bad' : 'warn'} icon={Clock}>
                  {user.hasEnded ? 'Ended' : 'Ends'} {endText(user.definition.validUntil)}
                </Badge>
              )}
            </>
          }
          wide={
            <>
              <AccessCard user={name} />
              <Invitation user={name} of={user.invitation} />
              {seesAttributes && <AttributesCard {...of} />}
            </>
          }
          last={user.managesCredentials && <Credentials user={name} />}
          editor={<UserDialog editing={user} />}
        >
          <TiesCard of={of} relation="groups" />
          <TiesCard of={of} relation="roles" />
        </Profile>
      )}
    </Loaded>
  );
}

export function GroupDetails({ name }: { name: string }): ReactNode {
  const of = { kind: 'group', name } as const;
  return (
    <Loaded query={useView('group', { name })} framed>
      {(group) => (
        <Profile
          of={of}
          comment={group.definition.comment}
          editor={<GroupDialog editing={group} />}
          badges={
            group.definition.synced && (
              <Badge tone="accent" icon={RefreshCw}>
                Synced
              </Badge>
            )
          }
          wide={
            <>
              {group.isHeldBack && (
                <Notice tone="warn">Its members own the metalake, so single sign-on leaves it alone.</Notice>
              )}
              {group.definition.synced && !group.isHeldBack && (
                <p className="wrap-anywhere text-muted">
                  Single sign-on puts people in this group by the claim value{' '}
                  <Name>{claimedAs(group.definition) ?? name}</Name>.
                </p>
              )}
              <TiesCard of={of} relation="members" />
              <AttributesCard {...of} />
            </>
          }
        >
          <TiesCard of={of} relation="groups" />
          <TiesCard of={of} relation="roles" />
        </Profile>
      )}
    </Loaded>
  );
}

export function RoleDetails({ name }: { name: string }): ReactNode {
  const of = { kind: 'role', name } as const;
  return (
    <Loaded query={useView('role', { name })} framed>
      {(role) => (
        <Profile
          of={of}
          comment={role.definition.comment}
          editor={<RoleDialog editing={role} />}
          wide={<GrantsCard role={role} />}
        >
          <div className="col-span-full">
            <TiesCard of={of} relation="holders" />
          </div>
        </Profile>
      )}
    </Loaded>
  );
}
