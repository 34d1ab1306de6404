import { Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useConsole } from '@/components/console/context';
import { Name } from '@/components/console/name-link';
import { SelectField, TextField } from '@/components/form/fields';
import { FormDialog } from '@/components/form/form-dialog';
import { Opens } from '@/components/form/opens';
import { Badge } from '@/components/ui/badge';
import { Card, Code, Nothing } from '@/components/ui/card';
import { count, moment } from '@/components/ui/format';
import { Blank } from '@/components/ui/notice';
import { actionsColumn, Table } from '@/components/ui/table';
import type { CredentialsSummary, TokenSummary } from '@/lib/model/accounts';
import { LIMITS } from '@/lib/model/limits';
import { DAY_MS, formatTime } from '@/lib/model/time';
import { SecretDialog } from './secret-dialog';

const LIFETIMES = [1, 7, 30, LIMITS.tokenDays, 365].map((days) => ({ value: String(days), label: count(days, 'day') }));

function NewTokenDialog({ user }: { user: string }): ReactNode {
  const { metalake, actions, settle } = useConsole();
  return (
    <SecretDialog
      title={`New token for ${user}`}
      verb="Create token"
      initial={{ name: '', days: String(LIMITS.tokenDays) }}
      submit={({ name, days }) =>
        settle(actions.createToken(metalake, user, { name, expiresAt: formatTime(Date.now() + Number(days) * DAY_MS) }))
      }
      secretOf={({ token, expiresAt }) => ({
        label: 'Token',
        text: token,
        advice: (
          <>
            Send it as <Code>Authorization: Bearer TOKEN</Code>, or set <Code>TAGWARDEN_TOKEN</Code> for the command. It
            works in <Code>{metalake}</Code> until {moment(expiresAt)}.
          </>
        ),
      })}
    >
      <div className="grid gap-3 sm:grid-cols-[2fr_1fr]">
        <TextField name="name" label="Name" hint="What will use it, such as nightly-import." />
        <SelectField name="days" label="Expires after" options={LIFETIMES} />
      </div>
    </SecretDialog>
  );
}

function RevokeDialog({ user, token }: { user: string; token: TokenSummary }): ReactNode {
  const { metalake, actions, settle } = useConsole();
  return (
    <FormDialog
      title={`Revoke the token ${token.name}?`}
      verb="Revoke"
      danger
      submit={() =>
        settle(actions.revokeToken(metalake, user, token.id), (revoked) =>
          revoked ? `Revoked the token ${token.name}` : `The token ${token.name} was gone already`,
        )
      }
    >
      <p>Whatever uses it is refused from its next request, and so is any token that it made.</p>
    </FormDialog>
  );
}

export function TokensCard({ user, of: { tokens, enabled } }: { user: string; of: CredentialsSummary }): ReactNode {
  const [now] = useState(() => Date.now());
  const create = (
    <Opens label="New token" icon={Plus} small disabled={!enabled}>
      <NewTokenDialog user={user} />
    </Opens>
  );
  return (
    <Card
      title="Tokens"
      hint="A token lets a script or a program act as this user, in this metalake only."
      actions={create}
    >
      {tokens.length === 0 ? (
        <Blank>
          {enabled
            ? 'No tokens. Signing in to the console does not need one.'
            : 'A user who is disabled, or past their end date, has no tokens.'}
        </Blank>
      ) : (
        <Table
          rows={tokens}
          keyOf={({ id }) => id}
          columns={[
            { head: 'Name', cell: ({ name }) => <Name>{name}</Name> },
            { head: 'Made by', cell: ({ createdBy }) => <Name>{createdBy}</Name> },
            {
              head: 'Last used',
              className: 'text-muted',
              cell: ({ lastUsedAt }) => (lastUsedAt ? moment(lastUsedAt) : <Nothing>Never</Nothing>),
            },
            {
              head: 'Expires',
              className: 'text-muted',
              cell: ({ expiresAt }) => (expiresAt > now ? moment(expiresAt) : <Badge tone="bad">Expired</Badge>),
            },
            actionsColumn((token: TokenSummary) => (
              <Opens label={`Revoke ${token.name}`} icon={Trash2} iconOnly>
                <RevokeDialog user={user} token={token} />
              </Opens>
            )),
          ]}
        />
      )}
    </Card>
  );
}
