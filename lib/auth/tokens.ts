import * as z from 'zod';
import type { TokenSummary } from '../model/accounts';
import { parseOrRefuse } from '../model/definitions';
import { name as validName, time } from '../model/definitions/fields';
import { type Refusal, refusalAt } from '../model/faults';
import { LIMITS } from '../model/limits';
import { DAY_MS, formatTime, parseTime } from '../model/time';
import { quote } from '../model/values';
import { ADMINISTRATOR, getStore, type Actor } from '../store';
import { digest, randomText, sameSecret } from './hash';
import { holderFor, requireEnabled, type CredentialHolder } from './holder';
import { signInSetup } from './setup';

/** Lets a scanner find a token that has leaked. */
const PREFIX = 'tgw_';

export const NewToken = z.strictObject({ name: validName, expiresAt: time.optional() });

/** A token that makes another cannot outlive itself through it. */
function expiryOf({ token }: Actor, asked: string | undefined): Date {
  const now = Date.now();
  const latest = token?.expiresAt ?? now + LIMITS.longestTokenDays * DAY_MS;
  if (asked === undefined) return new Date(Math.min(now + LIMITS.tokenDays * DAY_MS, latest));
  const refusal = (why: string): Refusal => refusalAt('expiresAt', `A token cannot expire at ${quote(asked)}: ${why}.`);
  const wanted = Number(parseTime(asked));
  if (wanted <= now) throw refusal('that is past');
  if (wanted <= latest) return new Date(wanted);
  if (token) throw refusal(`the one that makes it expires at ${formatTime(latest)}`);
  throw refusal(`it lasts at most ${LIMITS.longestTokenDays} days`);
}

/** Throws whatever `createToken` would refuse. */
export async function checkNewToken(
  actor: Actor,
  metalake: string,
  userName: string,
  input: z.input<typeof NewToken>,
): Promise<CredentialHolder & { name: string; expiresAt: Date }> {
  const holder = await holderFor(actor, metalake, userName);
  const { name, expiresAt } = parseOrRefuse(NewToken, input);
  requireEnabled(holder.user);
  return { ...holder, name, expiresAt: expiryOf(actor, expiresAt) };
}

/** `token` is the secret, which cannot be read again. */
export async function createToken(
  actor: Actor,
  metalake: string,
  userName: string,
  input: z.input<typeof NewToken>,
): Promise<TokenSummary & { token: string }> {
  const { securityLog, tokens } = getStore();
  const { account, event, name, expiresAt } = await securityLog.watch(actor, metalake, 'make a token', () =>
    checkNewToken(actor, metalake, userName, input),
  );
  const token = PREFIX + randomText(32);
  let made!: TokenSummary;
  await securityLog.recording(async (tx) => {
    made = await tokens.add(tx, actor, account, { name, hash: digest(token), expiresAt });
    return [event('TOKEN_MADE', `${quote(name)}, until ${formatTime(made.expiresAt)}`)];
  });
  return { ...made, token };
}

export async function listTokens(actor: Actor, metalake: string, userName: string): Promise<TokenSummary[]> {
  const { account } = await holderFor(actor, metalake, userName);
  return getStore().tokens.list(account);
}

/** Whether the user had such a token. Those that it made go with it. */
export async function revokeToken(
  actor: Actor,
  metalake: string,
  userName: string,
  id: number,
  dryRun?: boolean,
): Promise<boolean> {
  if (dryRun) return (await listTokens(actor, metalake, userName)).some((token) => token.id === id);
  const { securityLog, tokens } = getStore();
  const { account, event } = await securityLog.watch(actor, metalake, 'revoke a token', () =>
    holderFor(actor, metalake, userName),
  );
  let name: string | undefined;
  await securityLog.recording(async (tx) => {
    name = await tokens.remove(tx, account, parseOrRefuse(z.int32(), id));
    return name === undefined ? [] : [event('TOKEN_REVOKED', quote(name))];
  });
  return name !== undefined;
}

export async function actorOfToken(token: string): Promise<Actor | undefined> {
  const { administratorToken } = signInSetup();
  if (administratorToken && sameSecret(token, administratorToken)) return { ...ADMINISTRATOR, viaToken: true };
  // 256 random bits need no slow hash.
  return token.startsWith(PREFIX) ? getStore().tokens.use(digest(token)) : undefined;
}
