import { Refusal } from '../model/faults';
import { LIMITS } from '../model/limits';
import { counted } from '../model/values';
import { getStore } from '../store';
import { digest } from './hash';

const WINDOWS = [
  { seconds: LIMITS.signInWindowSeconds, most: LIMITS.signInFailures },
  { seconds: 60 * 60, most: LIMITS.signInFailuresPerHour },
];

/** A digest, as people type a password into the field for a name. */
const keyOf = (name: string, seconds: number): string => `${seconds} ${digest(name)}`;
const keysOf = (name: string): string[] => WINDOWS.map(({ seconds }) => keyOf(name, seconds));

function tooMany(until: Date): Refusal {
  const seconds = Math.max(1, Math.ceil((until.getTime() - Date.now()) / 1000));
  const wait = seconds > 90 ? counted(Math.ceil(seconds / 60), 'minute') : counted(seconds, 'second');
  return new Refusal('forbidden', `Too many failed sign-ins under this name. Wait ${wait} and try again.`);
}

/**
 * Makes a guess at the password of `name`, unless too many have failed lately. Nothing means that it failed. A try
 * counts from its start, so that many at once get no further than many in a row.
 */
export async function throttled<T>(name: string, guess: () => Promise<T | undefined>): Promise<T | undefined> {
  const { attempts } = await getStore();
  for (const { seconds, most } of WINDOWS) {
    const { count, until } = await attempts.add(keyOf(name, seconds), seconds);
    if (count > most) throw tooMany(until);
  }
  const found = await guess();
  // Only this try: the same name may be someone else in another metalake, and guesses at that one still count.
  if (found !== undefined) await attempts.takeBack(keysOf(name));
  return found;
}

export const forgetFailures = async (name: string): Promise<void> => (await getStore()).attempts.forget(keysOf(name));
