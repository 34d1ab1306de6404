import { redirect } from 'next/navigation';
import { metalakePath } from '@/components/console/paths';
import { metalakesOf } from '@/lib/auth';
import { currentActor } from '@/lib/server/sign-in/current-actor';

export default async function HomePage(): Promise<never> {
  const [first] = await metalakesOf((await currentActor()) ?? redirect('/signin'));
  redirect(first ? metalakePath(first.name) : '/welcome');
}
