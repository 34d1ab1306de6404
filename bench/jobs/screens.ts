/** The console in Chromium, as the administrator: the first visit to each screen, and the policy form's preview. */
import { chromium } from '@playwright/test';
import { attempt, given, median, repeat, report, waitFor } from '../job';
import SCREENS from '../screens.json';
import { startServer } from '../server';
import { METALAKE } from '../world';

/** An answer can set off the next request, so a screen is whole only once it has stayed so for this long. */
const CALM_MS = 150;

const server = await startServer(1);
const browser = await chromium.launch({
  executablePath: given.chromium,
  args: ['--disable-gpu', '--disable-background-networking', '--disable-component-update'],
});
const page = await browser.newPage({ baseURL: server.url });
page.setDefaultTimeout(100_000);

/** Runs in the page. Follows a link to `path`, and times it until the screen is there and nothing is being read. */
async function visit({ path, calm }: { path: string; calm: number }): Promise<{ time: number; bytes: number }> {
  performance.clearResourceTimings();
  const start = performance.now();
  // What a click on a link calls. Not every screen has a link on the one before.
  (window as unknown as { next: { router: { push(path: string): void } } }).next.router.push(path);
  let since: number | undefined;
  while (since === undefined || performance.now() - since < calm) {
    await new Promise(requestAnimationFrame);
    const isThere = location.pathname + location.search === path && document.querySelector('main h1');
    since = isThere && !document.querySelector('[role=progressbar]') ? (since ?? performance.now()) : undefined;
  }
  const reads = (performance.getEntriesByType('resource') as PerformanceResourceTiming[]).filter(({ name }) =>
    name.includes('/api/console/'),
  );
  const refused = reads.find(({ responseStatus }) => responseStatus >= 400);
  if (refused) throw new Error(`${new URL(refused.name).pathname} gave ${refused.responseStatus}.`);
  return { time: since - start, bytes: reads.reduce((sum, read) => sum + read.decodedBodySize, 0) };
}

const go = (screen: string) => page.evaluate(visit, { path: `/m/${METALAKE}${screen}`, calm: CALM_MS });

/** From the request that the form sends once typing has paused, until the answer is drawn. */
async function previewAfter(edit: () => Promise<void>): Promise<number> {
  const card = page.getByRole('region', { name: 'Who gains and loses' });
  const [request] = await Promise.all([page.waitForRequest(/\/console\/preview\?/), edit()]);
  const drawn = await card.evaluate(async (element) => {
    do await new Promise(requestAnimationFrame);
    while (element.querySelector('[aria-busy=true], [role=progressbar]'));
    return Date.now();
  });
  if (!(await request.response())?.ok()) throw new Error('The preview was refused.');
  await page.getByRole('progressbar').first().waitFor({ state: 'detached' });
  return drawn - request.timing().startTime;
}

await page.goto('/signin');
await page.getByLabel('Name').fill('admin');
await page.getByLabel('Password').fill(server.secret);
await page.getByRole('button', { name: 'Sign in' }).click();
await page.waitForURL(/\/m\//);
await report('first', await waitFor(() => go('')));

// Loaded anew, so that the browser keeps no answer of the overview's.
await page.goto(`/m/${METALAKE}/policies/edit`);
await go('/policies/edit');
for (const [name, screen] of Object.entries(SCREENS)) {
  await attempt(name, async () => {
    const { time, bytes } = await go(screen);
    await report(`${name} bytes`, bytes);
    return time;
  });
}

await attempt('preview filter', async () => {
  await go('/policies/edit?name=policy86');
  await page.getByRole('button', { name: 'SQL', exact: true }).click();
  const field = page.getByLabel('Keep the rows where');
  return median(await repeat(3, (round) => previewAfter(() => field.fill(`region = 'region${round}'`))));
});
await attempt('preview everyone', async () => {
  await go('/tests');
  await go('/policies/edit?name=policy3');
  return previewAfter(() => page.getByRole('checkbox', { name: 'Everyone' }).first().check());
});

await browser.close();
await server.stop();
