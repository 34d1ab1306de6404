/**
 * Limits guesses at passwords. Strangers share one allowance for each name. Whoever can show that they are no stranger
 * to a password draws on another, which strangers cannot use up.
 */
import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { counted } from '../model/values';
import { getStore } from '../store';
import { keyedDigest } from './hash';
import { signInSetup } from './setup';

const HOUR = 60 * 60;

/** At most so many failures within so many seconds. */
export interface Allowance {
  readonly key: string;
  readonly seconds: number;
  readonly most: number;
  /** What the failures have in common, for the refusal. */
  readonly where: string;
}

/** The database and its backups get no names, addresses or passwords: people type a password as their name, too. */
const hidden = (text: string): string => keyedDigest(signInSetup().secret, `attempt ${text}`);

function allowance(subject: string, scope: string, seconds: number, most: number, where: string): Allowance {
  return { key: `${hidden(subject)} ${hidden(scope)} ${seconds}`, seconds, most, where };
}

/** One address has less than the name, so that it cannot use up what is left for others. The narrowest comes first. */
export const ofStrangers = (name: string, address: string, password: string): Allowance[] => [
  allowance(`name ${name}`, `from ${address}`, LIMITS.signInWindowSeconds, LIMITS.signInFailures, 'under this name'),
  allowance(`name ${name}`, `from ${address}`, HOUR, LIMITS.signInFailuresPerAddress, 'under this name'),
  allowance(`name ${name}`, '', HOUR, LIMITS.signInFailuresPerHour, 'under this name'),
  allowance(`password ${password.normalize('NFC')}`, '', HOUR, LIMITS.signInFailuresPerPassword, 'with this password'),
];

/** It belongs to the password and not to one browser, so that collecting cookies gives no more guesses. */
export const ofHolders = (stamp: string, shown: 'browser' | 'link' | 'session'): Allowance[] => [
  allowance(`stamp ${stamp}`, shown, LIMITS.signInWindowSeconds, LIMITS.signInFailures, 'under this name'),
  allowance(`stamp ${stamp}`, shown, HOUR, LIMITS.signInFailuresPerHour, 'under this name'),
];

function tooMany({ where }: Allowance, until: Date): Refusal {
  const seconds = Math.max(1, Math.ceil((until.getTime() - Date.now()) / 1000));
  const wait = seconds > 90 ? counted(Math.ceil(seconds / 60), 'minute') : counted(seconds, 'second');
  return new Refusal('forbidden', `Too many failed sign-ins ${where}. Wait ${wait} and try again.`);
}

/**
 * Counts a try as a failure before it is made, so that many at once get no further than many in a row. Gives the
 * refusal if an allowance is used up.
 */
export async function spend(allowances: readonly Allowance[]): Promise<Refusal | undefined> {
  const { attempts } = getStore();
  for (const each of allowances) {
    const { count, until } = await attempts.add(each.key, each.seconds);
    if (count > each.most) return tooMany(each, until);
  }
  return undefined;
}

/** For a try that has succeeded. Earlier failures still count, as they may be someone else's. */
export const refund = async (allowances: readonly Allowance[]): Promise<void> =>
  getStore().attempts.takeBack(allowances.map(({ key }) => key));

export const forgetFailures = async (name: string): Promise<void> => getStore().attempts.forget(hidden(`name ${name}`));
