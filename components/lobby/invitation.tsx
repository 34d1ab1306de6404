'use client';

import { useQuery } from '@tanstack/react-query';
import { Link2Off } from 'lucide-react';
import type { ReactNode } from 'react';
import { useForm } from 'react-hook-form';
import { type NewPassword, NewPasswordFields, unlessMistyped } from '@/components/account/new-password';
import { messageOf, reaching } from '@/components/console/read';
import { Form, FormFaults } from '@/components/form/form';
import { Submit } from '@/components/form/form-dialog';
import { ButtonLink } from '@/components/ui/button';
import { Code } from '@/components/ui/card';
import { Logo } from '@/components/ui/logo';
import { Empty, Skeleton } from '@/components/ui/notice';
import { Lobby } from '@/components/ui/screen';
import { useWindow } from '@/components/ui/use-window';
import type { Result } from '@/lib/model/faults';
import { enter, PANEL } from './sign-in';

interface InvitationProps {
  readonly read: (secret: string) => Promise<Result<{ user: string; metalake: string }>>;
  readonly accept: (secret: string, password: string) => Promise<Result<string>>;
}

/** The secret is in the URL's fragment, which reaches no log of a server or proxy. */
export function Invitation({ read, accept }: InvitationProps): ReactNode {
  const secret = useWindow('hashchange', () => location.hash.slice(1), undefined);
  const { data } = useQuery({
    queryKey: ['invitation', secret],
    queryFn: () => reaching(read(secret ?? '')),
    enabled: secret !== undefined,
  });
  const form = useForm<NewPassword>({ defaultValues: { password: '', again: '' } });
  const submit = unlessMistyped(async ({ password }) => {
    const accepted = await reaching(accept(secret ?? '', password));
    return accepted.failure ? accepted : enter({ username: accepted.value, password });
  });
  return (
    <Lobby>
      <Logo />
      {!data && (
        <div className="w-full max-w-sm">
          <Skeleton />
        </div>
      )}
      {data?.failure && (
        <Empty
          isPage
          icon={Link2Off}
          title="This link does not work"
          action={<ButtonLink href="/signin">Sign in</ButtonLink>}
        >
          {messageOf(data.failure)}
        </Empty>
      )}
      {data && !data.failure && (
        <Form form={form} submit={submit} className={PANEL}>
          <div className="space-y-1">
            <h1 className="text-lg font-semibold tracking-tight">Choose a password</h1>
            <p className="leading-6 text-muted">
              You will sign in to <Code>{data.value.metalake}</Code> as <Code>{data.value.user}</Code>.
            </p>
          </div>
          <input hidden readOnly autoComplete="username" value={data.value.user} />
          <NewPasswordFields />
          <FormFaults />
          <Submit verb="Set password and sign in" />
        </Form>
      )}
    </Lobby>
  );
}
