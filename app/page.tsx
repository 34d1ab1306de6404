import { redirect } from 'next/navigation';
import { metalakePath } from '@/components/console/paths';
import { currentActor, metalakesOf } from '@/lib/auth';

export default async function HomePage(): Promise<never> {
  const [first] = await metalakesOf((await currentActor()) ?? redirect('/signin'));
  redirect(first ? metalakePath(first.name) : '/welcome');
}
