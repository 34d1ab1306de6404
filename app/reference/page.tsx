import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { Reference } from '@/components/reference/reference';
import { apiDocument } from '@/lib/server/rest/table';
import { currentActor } from '@/lib/auth';

export const metadata: Metadata = { title: 'API reference' };

export default async function ReferencePage({
  searchParams,
}: {
  searchParams: Promise<Record<string, unknown>>;
}): Promise<ReactNode> {
  if (!(await currentActor())) redirect('/signin');
  const { section, q } = await searchParams;
  const text = (value: unknown): string => (typeof value === 'string' ? value.trim() : '');
  return <Reference document={apiDocument()} section={text(section)} search={text(q)} />;
}
