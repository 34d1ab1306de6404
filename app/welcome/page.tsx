import type { Metadata } from 'next';
import { redirect } from 'next/navigation';
import type { ReactNode } from 'react';
import { Welcome } from '@/components/lobby/welcome';
import { metalakesOf } from '@/lib/auth';
import { currentActor } from '@/lib/server/sign-in/current-actor';
import { createMetalake } from './actions';

export const metadata: Metadata = { title: 'New metalake' };

export default async function WelcomePage(): Promise<ReactNode> {
  const actor = (await currentActor()) ?? redirect('/signin');
  const taken = (await metalakesOf(actor)).map(({ name }) => name);
  return <Welcome isAdministrator={actor.isAdministrator} taken={taken} create={createMetalake} />;
}
