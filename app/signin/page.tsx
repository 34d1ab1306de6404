import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { SignIn } from '@/components/lobby/sign-in';
import { signInSetup } from '@/lib/auth/setup';

export const metadata: Metadata = { title: 'Sign in' };

export default async function SignInPage({
  searchParams,
}: {
  searchParams: Promise<{ error?: unknown }>;
}): Promise<ReactNode> {
  const { error } = await searchParams;
  return <SignIn provider={signInSetup().provider?.label} fault={typeof error === 'string' ? error : undefined} />;
}
