'use server';

import { asId, asSecret, asText } from '@/lib/server/request';
import { action } from '@/lib/server/action';
import * as auth from '@/lib/auth';
import type { Invitation } from '@/lib/model/accounts';
import type { Result } from '@/lib/model/faults';
import { currentProof } from '@/lib/server/sign-in/current-actor';

export async function changePassword(current: string, password: string): Promise<Result<string>> {
  return action((actor) => auth.changePassword(actor, asSecret(current), asSecret(password)));
}

export async function setPassword(metalake: string, user: string, password: string): Promise<Result<void>> {
  return action((actor) => auth.setPassword(actor, asText(metalake), asText(user), asSecret(password)));
}

export async function invite(metalake: string, user: string): Promise<Result<Invitation>> {
  return action((actor) => auth.invite(actor, asText(metalake), asText(user)));
}

export async function confirmAccount(metalake: string, user: string): Promise<Result<void>> {
  return action((actor) => auth.confirmAccount(actor, asText(metalake), asText(user)));
}

export async function makeUnlockLink(metalake: string, user: string): Promise<Result<Invitation>> {
  return action((actor) => auth.makeUnlockLink(actor, asText(metalake), asText(user)));
}

export async function createToken(
  metalake: string,
  user: string,
  token: { name: string; expiresAt: string },
): Promise<Result<{ token: string; expiresAt: number }>> {
  return action((actor) => auth.createToken(actor, asText(metalake), asText(user), token));
}

export async function revokeToken(metalake: string, user: string, id: number): Promise<Result<boolean>> {
  return action((actor) => auth.revokeToken(actor, asText(metalake), asText(user), asId(id)));
}

export async function startLinking(current: string): Promise<Result<void>> {
  return action(async (actor) => auth.startLinking(actor, await currentProof(), asSecret(current)));
}

export async function linkIdentity(metalake: string, user: string, subject: string): Promise<Result<void>> {
  return action((actor) => auth.linkIdentity(actor, asText(metalake), asText(user), subject));
}

export async function unlinkIdentity(metalake: string, user: string): Promise<Result<boolean>> {
  return action((actor) => auth.unlinkIdentity(actor, asText(metalake), asText(user)));
}
