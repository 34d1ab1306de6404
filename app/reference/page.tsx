import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { Reference } from '@/components/reference/reference';
import { currentActor } from '@/lib/server/sign-in/current-actor';

export const metadata: Metadata = { title: 'API reference' };

export default async function ReferencePage(): Promise<ReactNode> {
  if (!(await currentActor())) redirect('/signin');
  return <Reference />;
}
