'use server';

// The only actions that need no sign-in: the link's secret stands in for one.
import { asSecret } from '@/lib/server/request';
import { attempt } from '@/lib/server/failure';
import * as auth from '@/lib/auth';
import type { Result } from '@/lib/model/faults';
import { currentBrowser } from '@/lib/server/sign-in/current-browser';

export async function readInvitation(secret: string): Promise<Result<{ user: string; metalake: string }>> {
  return attempt(async () => auth.readInvitation(asSecret(secret)));
}

export async function acceptInvitation(secret: string, password: string): Promise<Result<string>> {
  return attempt(async () => auth.acceptInvitation(asSecret(secret), asSecret(password), await currentBrowser()));
}
