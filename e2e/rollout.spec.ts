import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { delimiter } from 'node:path';
import { findPostgres, freePort, startPostgres } from '../scripts/postgres.js';
import { connect } from './api/support';
import { expect, test } from './support/console';
import { SHOP, startShop } from './support/shop';

test.use({ bundle: SHOP });

test.describe('PostgreSQL', () => {
  test.skip(!findPostgres(), 'PostgreSQL is not installed');

  test('link a database, read the SQL, roll out, verify, make drift, and see it', async ({ me, page }) => {
    test.slow();
    const shop = await startShop();
    const main = page.getByRole('main');
    await me.signIn();
    await me.go('Rollout');
    await expect(main).toContainText('No database enforces these policies yet');
    await me.click('Link a target');
    await me.fill('Name', 'db');
    await me.pick('Catalog', 'shop');
    await me.fill('URL', 'postgresql://127.0.0.1');
    await me.click('Link');
    await expect(me.dialog.getByRole('alert')).toContainText('The URL names no user');
    await me.fill('URL', shop.url);
    await me.save('Link');

    await expect(me.card('Row security is turned on')).toContainText('shop.sales.customers');
    await expect(me.card('Pending SQL')).toContainText('ENABLE ROW LEVEL SECURITY');
    await expect(me.card('Skipped users')).toContainText('bot');
    expect(await page.content()).not.toContain(new URL(shop.url).password);
    await me.click('Roll out');
    await expect(me.dialog).toContainText('It turns on row security for 1 table');
    await me.save('Roll out');
    await expect(main).toContainText('Up to date');
    await expect(me.card('Pending SQL')).toContainText('None.');
    expect(await shop.asAnn('SELECT * FROM tagwarden_sales.customers')).toEqual([{ region: 'EU', email: '****' }]);

    await me.click('Verify');
    await expect(main).toContainText('No drift');
    await shop.sql('GRANT SELECT ON sales.leads TO ann');
    await me.click('Verify');
    await expect(me.card('Last verification')).toContainText('"ann" holds SELECT on shop.sales.leads');
    await expect(me.card('Last verification')).toContainText('REVOKE SELECT ON TABLE "sales"."leads" FROM "ann";');
    await me.card('Last verification').getByRole('button', { name: '2 findings' }).first().click();
    await expect(me.card('Last verification')).toContainText('"ann" can read it, and should not');
    await me.go('Overview');
    await expect(me.needs('does not do what the policies say')).toContainText('"ann" holds SELECT on shop.sales.leads');

    await me.find('shop.sales.leads');
    await me.chooseTag('Add tag', 'open');
    await me.click('Add to draft');
    await page.getByLabel('Name of the draft').fill('Open the leads');
    await page.getByRole('button', { name: 'Add', exact: true }).click();
    await expect(me.dialog).toBeHidden();
    await me.click('Review the plan');
    await expect(main).toContainText('Touches the target db');
    await me.click('db');
    await expect(main).toContainText('Up to date');

    shop.stop();
    await page.getByRole('switch', { name: 'Automatic rollout' }).click();
    await me.save('Turn on');
    await (
      await connect(me.server.url)
    )
      .in('prod')
      .post('/objects/table/shop.sales.customers/tags', { tagsToRemove: ['open'] });
    await expect(main).toContainText('The server keeps trying.');
    await expect(main).toContainText('1 revision behind');
    shop.start();
    await expect(main).toContainText('Up to date', { timeout: 90_000 });
    await expect(shop.asAnn('SELECT region FROM sales.customers')).rejects.toMatchObject({ code: '42501' });
    shop.remove();
  });

  test('a database from Import is picked on Rollout, and My access names its masking view @thorough', async ({
    me,
    signedIn,
  }) => {
    test.slow();
    const shop = await startShop();
    const ann = await signedIn('ann');
    await (await connect(me.server.url)).in('prod').put('/connections/sales', { url: shop.url, catalog: 'shop' });
    await me.go('Rollout');
    await me.click('Link a target');
    await me.fill('Name', 'db');
    await (await me.field('Database')).selectOption('sales');
    await me.save('Link');
    await me.click('Roll out');
    await me.save('Roll out');

    await ann.go('My access');
    const name = '"tagwarden_sales"."customers"';
    await expect(ann.page.getByRole('main')).toContainText(`query the masking view:${name}`);
    expect(await shop.asAnn(`SELECT email FROM ${name}`)).toEqual([{ email: '****' }]);
    shop.remove();
  });

  test('a leaver is revoked by itself, and the review and the simulator show the old grant that is left @thorough', async ({
    me,
    page,
  }) => {
    test.slow();
    const shop = await startShop();
    const main = page.getByRole('main');
    const api = (await connect(me.server.url)).in('prod');
    await api.put('/targets/db', { kind: 'postgresql', catalog: 'shop', url: shop.url });
    await me.signIn();
    await me.go('Rollout');
    await me.click('db');
    await me.click('Roll out');
    await expect(me.dialog).toContainText('CREATE ROLE');
    await shop.sql('ALTER TABLE sales.customers ENABLE ROW LEVEL SECURITY');
    await expect(me.dialog).toContainText('ENABLE ROW LEVEL SECURITY');
    await me.dialog.getByRole('button', { name: 'Roll out' }).click();
    await expect(me.dialog).toContainText('so nothing was run');
    await expect(me.dialog).toContainText('CREATE ROLE');
    await expect(me.dialog).not.toContainText('ENABLE ROW LEVEL SECURITY');
    await me.save('Roll out');
    await expect(main).toContainText('checked just now');

    await shop.sql('GRANT USAGE ON SCHEMA sales TO ann; GRANT SELECT ON sales.leads TO ann');
    await api.put('/permissions/users/ann/revoke', { roleNames: ['staff'] });
    await expect(main).toContainText('to take access away');
    await expect(shop.asAnn('SELECT region FROM sales.customers')).rejects.toMatchObject({ code: '42501' });
    await me.click('Verify');
    await expect(main).toContainText('Drift:');

    await page.goto(`${me.server.url}/m/prod/review?user=ann`);
    await expect(me.card('Where the engines differ')).toContainText('shop.sales.leads');
    await expect(main).toContainText('The policies allow nobody, but an engine may');
    const file = await page.request.get(`${me.server.url}/api/metalakes/prod/access/review?user=ann`);
    expect(await file.text()).toContain('ann,shop.sales.leads,TABLE,drift,');
    await page.goto(`${me.server.url}/m/prod/simulator?view=object&object=shop.sales.leads`);
    await expect(me.card('Where the engines differ')).toContainText('ann');
    shop.remove();
  });

  test('the recipe in the manual goes from nothing to a masked SELECT in psql @thorough', async ({}, testInfo) => {
    const recipe = /## Try it\n([^]*?)\n## /.exec(readFileSync('docs/rollout.md', 'utf8'))[1];
    const [, script, output] = [...recipe.matchAll(/```\w*\n([^]*?)```/g)].map(([, block]) => block);
    const postgres = await startPostgres();
    const env = {
      HOME: process.env.HOME,
      NEXT_DIST_DIR: process.env.NEXT_DIST_DIR,
      PATH: [findPostgres(), process.env.PATH].join(delimiter),
      TMPDIR: testInfo.outputPath(),
      PG: postgres.url,
      PORT: String(await freePort()),
    };
    // A group of its own, so that the server that it leaves running ends with it.
    const shell = spawn('sh', ['-ec', script], { env, detached: true });
    let said = '';
    for (const stream of [shell.stdout, shell.stderr]) stream.on('data', (chunk) => (said += chunk));
    const closed = once(shell, 'close');
    const [status] = await once(shell, 'exit');
    process.kill(-shell.pid);
    await closed;
    postgres.remove();
    expect(status, said).toBe(0);
    expect(said.replace(/ +$/gm, '')).toContain(output);
  });
});
