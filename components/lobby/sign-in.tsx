'use client';

import { KeyRound } from 'lucide-react';
import { signIn } from 'next-auth/react';
import { type ReactNode, useEffect } from 'react';
import { useForm } from 'react-hook-form';
import { UNREACHABLE } from '@/components/console/read';
import { TextField } from '@/components/form/fields';
import { Form, FormFaults } from '@/components/form/form';
import { Submit } from '@/components/form/form-dialog';
import { Button } from '@/components/ui/button';
import { Code } from '@/components/ui/card';
import { Logo } from '@/components/ui/logo';
import { Notice } from '@/components/ui/notice';
import { Lobby } from '@/components/ui/screen';
import { SIGN_ON_PROVIDER, type SignOnFault } from '@/lib/model/accounts';
import type { Result } from '@/lib/model/faults';

type Credentials = Record<'username' | 'password', string>;

/** Back to the page that was asked for, if it is one of ours. */
function destination(): URL {
  const wanted = new URLSearchParams(location.search).get('next') ?? '';
  return new URL(wanted.startsWith('/m/') ? wanted : '/', location.origin);
}

/** next-auth reads the outcome from the callback URL, by default this page's, which may hold an earlier `error`. */
export const QUIETLY = { redirect: false, callbackUrl: '/' };

export const PANEL = 'grid w-full max-w-sm gap-4 rounded-xl border bg-surface p-6 shadow-xs';

const ASK = "Ask the server's administrator.";
const FAILED = "Single sign-on did not go through. Try again, or ask the server's administrator.";

/** The URL carries only a code, so that no link can put its own words on this page. */
const FAULTS = new Map<string, string>(
  Object.entries({
    NoUser: `You signed in with your organization, but have no user in Tagwarden yet. ${ASK}`,
    NoName: `Your organization’s sign-in gave no name for your new user. ${ASK}`,
    NameTaken: `There is a user of your name already. If that is you, sign in with your password and choose Link under Account, or ask the server's administrator to link you.`,
    Disabled: 'Your user is disabled. Ask whoever manages people here to enable it.',
    LinkedElsewhere: `That account is linked to another user. ${ASK}`,
    OtherDomain: 'That account belongs to no organization that may sign in here. Choose your work account.',
    BadClaims: `Tagwarden cannot read what your organization’s sign-in says about you. ${ASK}`,
    Failed: FAILED,
  } satisfies Record<SignOnFault, string>),
);

/** Signs in, and goes on to the console. */
export async function enter(credentials: Credentials): Promise<Result<void>> {
  // The fragment holds the secret of an unlock link, if the browser came by one.
  const unlock = location.pathname === '/signin' ? location.hash.slice(1) : '';
  const reply = await signIn('credentials', { ...credentials, unlock, ...QUIETLY }).catch(() => undefined);
  if (!reply) return { failure: UNREACHABLE };
  if (!reply.error) return new Promise(() => location.assign(destination()));
  const message = reply.error === 'CredentialsSignin' ? 'The name or the password is wrong.' : reply.error;
  return { failure: { kind: 'unauthenticated', faults: [{ path: [], message }] } };
}

/** `provider` is the label of single sign-on, if there is any, and `fault` why it has just failed. */
export function SignIn({ provider, fault }: { provider?: string; fault?: string }): ReactNode {
  const form = useForm<Credentials>({ defaultValues: { username: '', password: '' } });
  return (
    <Lobby>
      <Logo />
      <Form form={form} submit={enter} className={PANEL}>
        <h1 className="text-lg font-semibold tracking-tight">Sign in</h1>
        {provider && (
          <>
            {fault && <Notice>{FAULTS.get(fault) ?? FAILED}</Notice>}
            <Button icon={KeyRound} onClick={() => signIn(SIGN_ON_PROVIDER, { callbackUrl: destination().href })}>
              Continue with {provider}
            </Button>
            <p className="flex items-center gap-3 text-xs text-muted before:flex-1 before:border-t after:flex-1 after:border-t">
              or with a password
            </p>
          </>
        )}
        <TextField name="username" label="Name" autoComplete="username" autoFocus />
        <TextField name="password" label="Password" type="password" autoComplete="current-password" />
        <FormFaults />
        <Submit verb="Sign in" />
      </Form>
      {!provider && (
        <p className="max-w-xs text-center text-xs leading-5 text-muted">
          First time here? If you were invited, open your link. If you run this server, sign in as <Code>admin</Code>{' '}
          with the password that it printed when it first started.
        </p>
      )}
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
