'use client';

import { signIn } from 'next-auth/react';
import { type ReactNode, useEffect } from 'react';
import { useForm } from 'react-hook-form';
import { UNREACHABLE } from '@/components/console/read';
import { TextField } from '@/components/form/fields';
import { Form, FormFaults } from '@/components/form/form';
import { Submit } from '@/components/form/form-dialog';
import { Code } from '@/components/ui/card';
import { Logo } from '@/components/ui/logo';
import { Lobby } from '@/components/ui/screen';
import type { Result } from '@/lib/model/faults';

type Credentials = Record<'username' | 'password', string>;

/** Back to the page that was asked for, if it is one of ours. */
function destination(): URL {
  const wanted = new URLSearchParams(location.search).get('next') ?? '';
  return new URL(wanted.startsWith('/m/') ? wanted : '/', location.origin);
}

async function submit(credentials: Credentials): Promise<Result<void>> {
  const reply = await signIn('credentials', { ...credentials, redirect: false }).catch(() => undefined);
  if (!reply) return { failure: UNREACHABLE };
  if (!reply.error) return new Promise(() => location.assign(destination()));
  const message = reply.error === 'CredentialsSignin' ? 'The name or the password is wrong.' : reply.error;
  return { failure: { kind: 'unauthenticated', faults: [{ path: [], message }] } };
}

export function SignIn(): ReactNode {
  const form = useForm<Credentials>({ defaultValues: { username: '', password: '' } });
  return (
    <Lobby>
      <Logo />
      <Form
        form={form}
        submit={submit}
        className="grid w-full max-w-sm gap-4 rounded-xl border bg-surface p-6 shadow-xs"
      >
        <h1 className="text-lg font-semibold tracking-tight">Sign in</h1>
        <TextField name="username" label="Name" autoComplete="username" autoFocus />
        <TextField name="password" label="Password" type="password" autoComplete="current-password" />
        <FormFaults />
        <Submit verb="Sign in" />
      </Form>
      <p className="max-w-xs text-center text-xs leading-5 text-muted">
        First time here? Sign in as <Code>admin</Code> with the password that the server printed when it first started.
      </p>
    </Lobby>
  );
}

/** Sends a visitor to sign in, and remembers where they were going. A layout cannot: it does not see the query. */
export function SignInRedirect(): ReactNode {
  useEffect(
    () => location.replace(`/signin?${new URLSearchParams({ next: location.pathname + location.search })}`),
    [],
  );
  return null;
}
