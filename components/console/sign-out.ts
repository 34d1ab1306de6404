import { signOut } from 'next-auth/react';
import { toast } from 'sonner';

/** Leaves for the sign-in screen only once the server has ended the session. */
export async function leave(): Promise<void> {
  // next-auth answers with whatever the server sent: an error has no `url`, and a refused form one that ends in `csrf=true`.
  const reply: { url?: string } | undefined = await signOut({ redirect: false }).catch(() => undefined);
  if (!reply?.url || reply.url.endsWith('csrf=true')) {
    toast.error('You are still signed in, because the server did not confirm the sign-out. Try again.', {
      id: 'sign-out',
      duration: Infinity,
      closeButton: true,
    });
    return;
  }
  // A full load, so that nothing that this person could see stays in the tab's memory.
  location.assign(new URL('/signin', location.href));
}
