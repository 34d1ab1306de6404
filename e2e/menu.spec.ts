import pg from 'pg';
import { findPostgres, startPostgres } from '../scripts/postgres.js';
import { expect, test } from './support/console';
import { Operator } from './support/operator';
import { startServer } from './support/server';

test.use({ bundle: 'test/two-catalogs.yaml' });

const menuOf = ({ page }) => page.getByRole('navigation', { name: 'Screens' });
const STILL_IN = 'You are still signed in';

test('the menu offers each person what they can use, by job, and Help explains the words', async ({ me, signedIn }) => {
  const bob = await signedIn('bob');
  await expect(menuOf(bob).getByRole('link')).toHaveText([
    'Overview',
    'My access',
    'Simulator',
    'Changes',
    'Catalog',
    'Tags',
    'Policies',
  ]);
  await me.page.reload();
  const govern = menuOf(me).getByRole('group', { name: 'Govern' }).getByRole('link');
  await expect(govern).toHaveText(['Policies', 'Catalog', 'Tags', 'Collections', 'People', 'Import']);

  await bob.page.getByRole('link', { name: 'Help' }).click();
  await expect(bob.card('How do I').getByRole('link')).toHaveText([/ask for more/, /why a column is masked/]);
  await bob.fill('Search words', 'priorities');
  await expect(bob.card('Glossary').getByRole('term')).toHaveText(['Supersede']);

  await me.go('Simulator');
  await me.click('Revision');
  await expect(me.page.getByRole('dialog', { name: 'What “Revision” means' })).toContainText('A numbered version');
});

test('a sign-out that the server did not carry out says so, and stays', async ({ me, page }) => {
  await me.signIn();
  const faults = {
    '**/api/auth/signout': [(route) => route.abort(), (route) => route.fulfill({ status: 503, json: { code: 1002 } })],
    '**/api/auth/csrf': [(route) => route.fulfill({ json: { csrfToken: 'outdated' } })],
  };
  for (const [url, answers] of Object.entries(faults)) {
    for (const answer of answers) {
      await page.route(url, answer, { times: 1 });
      await page.getByRole('button', { name: 'Sign out' }).click();
      await expect(page.getByText(STILL_IN)).toBeVisible();
      await page.getByRole('button', { name: 'Close toast' }).click();
      await expect(page.getByText(STILL_IN)).toBeHidden();
      expect(page.url()).toContain('/m/prod');
    }
  }
  await page.getByRole('button', { name: 'Sign out' }).click();
  await page.waitForURL(/\/signin/);
});

test('a sign-out that the database did not store is no sign-out @thorough', async ({ page }) => {
  test.skip(!findPostgres(), 'PostgreSQL is not installed');
  const postgres = await startPostgres();
  const env = { DATABASE_URL: postgres.url, TAGWARDEN_ENCRYPTION_SECRET: 'the key of this server' };
  const server = await startServer({ env, bundle: 'test/two-catalogs.yaml' });
  const database = new pg.Client(postgres.url);
  try {
    await database.connect();
    await new Operator(page, server).signIn();
    await database.query(`CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''full''; END';
      CREATE TRIGGER refuse BEFORE DELETE ON sessions EXECUTE FUNCTION refuse()`);
    await page.getByRole('button', { name: 'Sign out' }).click();
    await expect(page.getByText(STILL_IN)).toBeVisible();

    await database.query('DROP FUNCTION refuse CASCADE');
    await page.getByRole('button', { name: 'Sign out' }).click();
    await page.waitForURL(/\/signin/);
    expect((await database.query('SELECT * FROM sessions')).rows).toEqual([]);
  } finally {
    await database.end();
    await server.dispose();
    postgres.remove();
  }
});
