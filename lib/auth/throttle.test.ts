import '@/test/cheap-hashes.js';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { serverWith, sessionOf, travelTo } from '@/test/accounts';
import { generatePassword, isGeneratedPassword } from '../model/generated-password';
import { LIMITS } from '../model/limits';
import { DAY_MS } from '../model/time';
import { ADMINISTRATOR as admin } from '../store';
import { acceptInvitation, invite } from './invitations';
import { changePassword, setPassword } from './passwords';
import { setUpSignIn } from './setup';
import { checkPassword } from './sign-in';
import { makeUnlockLink } from './unlock';

const server = serverWith({ version: 1, metalake: 'prod', users: [{ name: 'Zoë' }, { name: 'pat' }] });
const PASSWORD = 'correct horse';
const TOO_MANY = 'Too many failed sign-ins under this name';
const START = Date.UTC(2030, 0);
const MINUTE = 60_000;
const { signInFailures, signInFailuresPerAddress, signInFailuresPerHour, signInFailuresPerPassword } = LIMITS;

/** By default every browser comes through the same proxy. */
function browser(more = {}) {
  const made = { address: 'proxy', marks: [], keep: (marks) => (made.marks = marks), ...more };
  return made;
}

let guesses = 0;
/** Sends wrong passwords all at once, and gives how many of them were checked. */
async function checked(times, name = 'Zoë', from = () => browser()) {
  const tries = Array.from({ length: times }, (_, at) => checkPassword(name, `guess ${++guesses}`, from(at)));
  return (await Promise.allSettled(tries)).filter(({ status }) => status === 'fulfilled').length;
}
const fromEverywhere = (at) => browser({ address: `address ${at}` });
const signsIn = async (from, password = PASSWORD, name = 'Zoë') =>
  expect(await checkPassword(name, password, from)).toBeDefined();
const waits = (from, password = PASSWORD, name = 'Zoë') =>
  expect(checkPassword(name, password, from)).rejects.toThrow(TOO_MANY);

beforeEach(async () => {
  travelTo(START);
  await setPassword(admin, 'prod', 'Zoë', PASSWORD);
});
afterEach(() => vi.restoreAllMocks());

describe('a stranger', () => {
  test('waits for the end of the minute, even if the tries came all at once, and other names do not', async () => {
    expect(await checked(signInFailures + 3)).toBe(signInFailures);
    travelTo(START + 59_000);
    await expect(checkPassword('Zoë', PASSWORD, browser())).rejects.toThrow(`${TOO_MANY}. Wait 1 second`);
    expect(await checked(1, 'pat')).toBe(1);
    travelTo(START + MINUTE);
    expect(await checked(1)).toBe(1);
  });

  test('at one address waits for the end of the hour if they go on, and holds up no other address', async () => {
    let total = 0;
    for (let minute = 0; minute < 4; minute++) {
      travelTo(START + minute * MINUTE);
      total += await checked(signInFailures);
    }
    expect(total).toBe(signInFailuresPerAddress);
    travelTo(START + 10 * MINUTE);
    await expect(checkPassword('Zoë', PASSWORD, browser())).rejects.toThrow('Wait 50 minutes');
    await signsIn(browser({ address: 'elsewhere' }));
    await acceptInvitation((await invite(admin, 'prod', 'Zoë')).secret, PASSWORD);
    await signsIn(browser());
  });

  test('gets no more guesses in an hour from many addresses, or with made-up marks', async () => {
    const forging = (at) => browser({ address: `${at}`, marks: [`${START + DAY_MS}.${at}`, ''], link: 'x' });
    expect(await checked(signInFailuresPerHour + 5, 'Zoë', forging)).toBe(signInFailuresPerHour);
  });

  test('can try one password on only so many names, and leaves nothing readable in the database', async () => {
    for (let at = 0; at < signInFailuresPerPassword; at++)
      await checkPassword(`user ${at}`, 'Winter2030', fromEverywhere(at));
    await expect(checkPassword('pat', 'Winter2030', browser())).rejects.toThrow('sign-ins with this password');
    await signsIn(browser());
    const rows = await server.database.use((prisma) => prisma.attempt.findMany());
    expect(JSON.stringify(rows)).not.toMatch(/Winter|user |address/);
  });

  test('is not what someone who succeeds counts as', async () => {
    for (let i = 0; i <= signInFailures; i++) await signsIn(browser());
    expect(await server.database.use((prisma) => prisma.attempt.count())).toBe(0);
  });
});

describe('while strangers behind the same proxy have used up their guesses', () => {
  test('a browser that has signed in before still does, for its own user and for a limited time', async () => {
    const [hers, his] = [browser(), browser()];
    await setPassword(admin, 'prod', 'pat', PASSWORD);
    await signsIn(hers);
    await signsIn(hers, PASSWORD, 'pat');
    await signsIn(his, PASSWORD, 'pat');
    await checked(signInFailures);
    await waits(his);
    await signsIn(hers);
    expect(hers.marks).toHaveLength(2);

    travelTo(START + LIMITS.knownBrowserDays * DAY_MS);
    await checked(signInFailures);
    await waits(hers);
  });

  test('known browsers share one allowance, and a new password makes strangers of them', async () => {
    const known = [browser(), browser()];
    for (const each of known) await signsIn(each);
    await checked(signInFailures);
    expect(await checked(signInFailures + 3, 'Zoë', (at) => known[at % 2])).toBe(signInFailures);
    await setPassword(admin, 'prod', 'Zoë', 'another password');
    await waits(known[0], 'another password');
  });

  test("a namesake's browser gets no guesses at this user's password", async () => {
    await server.store.createMetalake(admin, 'other', [{ op: 'user.create', value: { name: 'Zoë' } }]);
    await setPassword(admin, 'other', 'Zoë', 'of the namesake');
    const theirs = browser();
    await signsIn(theirs, 'of the namesake');
    await checked(signInFailures);
    expect(await checkPassword('Zoë', PASSWORD, theirs)).toBeUndefined();
    await signsIn(theirs, 'of the namesake');
  });

  test('the browser that accepts an invitation or changes the password is known', async () => {
    const first = browser();
    await acceptInvitation((await invite(admin, 'prod', 'Zoë')).secret, PASSWORD, first);
    await checked(signInFailures);
    await signsIn(first);
    const link = await changePassword(await sessionOf('Zoë'), PASSWORD, 'another password');
    await signsIn(browser({ link }), 'another password');
  });

  test('a generated password signs in from a new browser', async () => {
    await server.database.use((prisma) => prisma.setting.deleteMany({ where: { name: 'administratorPassword' } }));
    const password = await setUpSignIn({});
    vi.spyOn(console, 'warn').mockImplementation(() => {});
    await checked(signInFailures, 'admin');
    await waits(browser(), PASSWORD, 'admin');
    await signsIn(browser(), password, 'admin');
    expect(await checkPassword('admin', generatePassword(), browser())).toBeUndefined();
    expect([`${password}1`, `0${password.slice(1)}`, 'a'.repeat(30), ''].filter(isGeneratedPassword)).toEqual([]);
  });

  test('an unlock link lets a new browser try the password of one user, for a limited time', async () => {
    const [zoe, pat] = [await sessionOf('Zoë'), await sessionOf('pat')];
    await expect(makeUnlockLink(pat, 'prod', 'Zoë')).rejects.toMatchObject({ kind: 'forbidden' });
    await expect(makeUnlockLink({ ...zoe, viaToken: true }, 'prod', 'Zoë')).rejects.toThrow('A token cannot');
    await expect(makeUnlockLink(admin, 'prod', 'pat')).rejects.toThrow('has no password');
    await setPassword(admin, 'prod', 'pat', PASSWORD);
    const { secret: link, expiresAt } = await makeUnlockLink(admin, 'prod', 'Zoë');
    for (const name of ['Zoë', 'pat']) await checked(signInFailures, name);
    await waits(browser({ link }), PASSWORD, 'pat');
    await signsIn(browser({ link }));
    expect(await checked(signInFailures + 3, 'Zoë', () => browser({ link }))).toBe(signInFailures);

    travelTo(expiresAt);
    await checked(signInFailures);
    await waits(browser({ link }));
  });

  test("the administrator finds one unlock link in the server's log", async () => {
    await setUpSignIn({ TAGWARDEN_ADMIN_PASSWORD: PASSWORD });
    const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
    await checked(signInFailures + 3, 'admin');
    await waits(browser(), PASSWORD, 'admin');
    expect(warn).toHaveBeenCalledOnce();
    await signsIn(browser({ link: warn.mock.calls[0][0].split('/signin#')[1] }), PASSWORD, 'admin');
  });
});

test('a session gets only so many guesses at its current password', async () => {
  const change = async (current) => changePassword(await sessionOf('Zoë'), current, 'another password');
  for (let i = 0; i < signInFailures; i++) await expect(change('a guess')).rejects.toThrow('not your current password');
  await expect(change(PASSWORD)).rejects.toThrow(TOO_MANY);
});
