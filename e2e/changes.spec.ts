import { readFileSync } from 'node:fs';
import { expect, test } from './support/console';

const SECRETS = 'lakehouse.finance.secrets';

test.use({ bundle: 'cases/certified-finance.yaml' });
test.beforeEach(({ me }) => me.signIn());

const headline = (page) => page.getByRole('main').getByRole('heading', { level: 2 }).first();

async function certifyInNewDraft(me, name) {
  await me.find(SECRETS);
  await me.chooseTag('Add tag', 'certified');
  await me.click('Add to draft');
  await me.page.getByLabel('Name of the draft').fill(name);
  await me.page.getByRole('button', { name: 'Add', exact: true }).click();
  await expect(me.card('Open draft')).toContainText(`Draft: ${name} · 1 step`);
}

async function downloaded(me, link) {
  const [download] = await Promise.all([me.page.waitForEvent('download'), me.click(link)]);
  return readFileSync(await download.path(), 'utf8');
}

test('edits are staged, planned, stopped by a guardrail, mended, applied, found in the history and reverted', async ({
  me,
  page,
  another,
  server,
}) => {
  await test.step('set a guardrail', async () => {
    await me.newTag('secret');
    await me.go('Tests');
    await me.click('New guardrail');
    await me.fill('Name', 'secrets stay with the administrator');
    await me.pick('Nobody reads in clear what is tagged', 'secret');
    await me.pick('Except', 'admin');
    await me.save('Create guardrail');
    await expect(me.card('Guardrails')).toContainText('Nobody but user admin reads in clear anything tagged secret.');
  });

  await test.step('stage three edits', async () => {
    await certifyInNewDraft(me, 'Open up finance');
    await expect(me.card('Tags')).toContainText('certified');
    await me.chooseTag('Add tag', 'secret');
    await me.save('Add to draft');
    await me.find('bob');
    await me.click('Give a role');
    await me.pick('Roles', 'analyst');
    await me.save('Add to draft');
    await expect(me.card('Open draft')).toContainText('3 steps');
    await expect(await me.explain('bob', SECRETS)).toContainText('Allowed by');
    await me.close();
    await me.click('Live');
    await expect(page.getByRole('row', { name: 'bob' })).toContainText('No access');
    await me.click('Draft');
  });

  const other = await another();
  await test.step('see live unchanged in a second browser', async () => {
    await other.signIn();
    await expect(await other.explain('bob', SECRETS)).toContainText('No grant, ownership or policy allows');
    await expect(other.card('Open draft')).toBeHidden();
  });

  await test.step('read the plan, after a restart', async () => {
    await me.click('Review the plan');
    await expect(headline(page)).toHaveText('3 people gain read on 3 tables');
    await server.restart();
    await page.reload();
    await expect(headline(page)).toHaveText('3 people gain read on 3 tables');
    await me.card('By group').getByRole('button', { name: 'finance_eu' }).click();
    await expect(me.card('Who, and where').getByRole('row')).toHaveCount(2);
    await me.click(`Why, for dan on ${SECRETS}?`);
    await expect(me.card('Before').getByRole('status')).toContainText('No grant, ownership or policy allows');
    await expect(me.card('After').getByRole('status')).toContainText('Allowed by');
    await me.close();
    expect((await downloaded(me, 'CSV')).split(/\r?\n/).filter((line) => line.includes('GAINED'))).toHaveLength(5);
    expect(await downloaded(me, 'Markdown')).toContain('3 people gain read on 3 tables');
  });

  await test.step('be stopped by the guardrail', async () => {
    await expect(
      me.card('Tests and guardrails that break').getByRole('list', { name: 'Counterexamples' }).getByRole('listitem'),
    ).toContainText(['alice', 'bob', 'dan']);
    await me.click('Apply…');
    await me.click('Apply all the same');
    await expect(await me.field('Reason for breaking them')).toHaveAccessibleDescription(/give a reason/);
    await me.click('Cancel');
  });

  await test.step('mend, and apply', async () => {
    await me.click('Take out step 1');
    await expect(headline(page)).toHaveText('1 person gains read on 2 tables');
    await expect(me.card('Tests and guardrails that break')).toBeHidden();
    await me.click('Apply…');
    await me.fill('Message', 'Bob joins the analysts');
    await me.save('Apply');
    await expect(page.getByText('Revision 4 · admin')).toBeVisible();
    await expect(me.card('Open draft')).toBeHidden();
    await other.close();
    await other.pick('Object', 'lakehouse.finance.orders');
    await expect(other.page.getByRole('row', { name: 'bob' })).toContainText('Allowed');
  });

  await test.step('find it in the history, and look at the simulator as of the revision before', async () => {
    await me.go('Changes');
    await me.click('History');
    await me.pick('Filter by user', 'bob');
    await expect(page.getByRole('row')).toHaveCount(3);
    await me.click('Bob joins the analysts');
    await expect(me.card('What is edited')).toContainText('bobroles: + analyst');
    await me.click('Simulate before');
    await expect(me.card('Past revision')).toContainText('You are looking at revision 3');
    await expect(page.getByRole('button', { name: 'bob on lakehouse: 0 of 6 objects allowed' })).toBeVisible();
    await me.click('Back to the latest');
    await expect(page.getByRole('button', { name: 'bob on lakehouse: 2 of 6 objects allowed' })).toBeVisible();
  });

  await test.step('revert it, through a plan', async () => {
    await page.goto(`${server.url}/m/prod/changes?revision=4`);
    await me.click('Revert…');
    await expect(headline(page)).toHaveText('1 person loses read on 2 tables');
    await me.click('Apply…');
    await me.save('Apply');
    await expect(other.page.getByRole('row', { name: 'bob' })).toContainText('No access');

    await me.go('Changes');
    await me.click('History');
    for (const revision of [3, 5]) await me.check(`Revision ${revision}`);
    await me.click('Compare 3 and 5');
    await expect(headline(page)).toHaveText("Nobody's access changes");
    await expect(me.card('What is edited')).toContainText('Nothing.');
  });
});

test('when live moves on, a changed plan must be seen first, and a step that no longer fits is named @thorough', async ({
  me,
  page,
  another,
}) => {
  await certifyInNewDraft(me, 'Certify');
  await me.click('Review the plan');
  await me.click('Apply…');

  const other = await another();
  await other.signIn();
  await other.find('bob');
  await other.click('Give a role');
  await other.pick('Roles', 'analyst');
  await other.save();

  await me.click('Apply');
  await expect(me.dialog.getByRole('alert')).toContainText('The plan is no longer the one that you saw.');
  await me.click('Cancel');
  await expect(headline(page)).toHaveText('3 people gain read on 1 table');
  const apply = page.getByRole('button', { name: 'Apply…' });
  await expect(apply).toBeDisabled();
  await me.click('I have read the new plan');
  await expect(apply).toBeEnabled();

  await other.find(SECRETS);
  await other.sees('secrets');
  await other.click('Delete');
  await other.save('Delete');
  await other.page.goto(page.url());
  await expect(other.card('Steps')).toContainText(
    `No longer fits, and is left out of the plan: There is no object "${SECRETS}"`,
  );
  await other.click('Discard');
  await other.save('Discard');
  await expect(page.getByText('There is no such draft.')).toBeVisible();
  await expect(me.card('Open draft')).toContainText('has been applied or discarded');

  // An edit that was meant for the draft must not go live instead.
  await me.go('Tags');
  await me.click('New tag');
  await me.fill('Name', 'meant_for_the_draft');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog', { name: 'Add to a draft' })).toBeVisible();
  await expect(page.getByText('Created tag meant_for_the_draft')).toBeHidden();
});

test('a decision is pinned as a test in one click, and breaking it takes a reason that the history keeps', async ({
  me,
  page,
}) => {
  await me.explain('alice', SECRETS);
  await me.click('Keep as a test');
  await expect(me.dialog.getByRole('button', { name: 'Kept as a test' })).toBeVisible();
  await me.close();

  await me.find(SECRETS);
  await me.chooseTag('Add tag', 'certified');
  await expect(me.card('Tests and guardrails that break')).toContainText(`alice may not read ${SECRETS}`);
  await me.click('Save');
  await page.getByLabel('Reason for breaking them').fill('Finance has signed it off');
  await page.getByRole('button', { name: 'Apply all the same' }).click();
  await expect(me.dialog).toBeHidden();

  await me.go('Tests');
  await expect(me.card('Tests').getByRole('listitem')).toContainText(['Fails']);
  await me.go('Overview');
  await me.click(`Tagged ${SECRETS} certified`);
  await expect(page.getByText('The reason given: Finance has signed it off')).toBeVisible();
});

test('the menu counts the errors of the draft that is shown', async ({ me, page }) => {
  const conflicts = page.getByRole('navigation', { name: 'Screens' }).getByRole('link', { name: 'Conflicts' });
  await me.newPolicy('hash_certified', 'Mask');
  await me.check('Everyone');
  await me.pick('Tag', 'certified');
  await me.click('Add to draft');
  await page.getByLabel('Name of the draft').fill('Mask tables that list no columns');
  await me.save('Add');
  await expect(conflicts).toHaveText('Conflicts1');
  await me.click('Live');
  await expect(conflicts).toHaveText('Conflicts');
});

test('discarding an import leaves another draft open', async ({ me, page }) => {
  await certifyInNewDraft(me, 'Certify');
  await me.go('Import');
  const buffer = Buffer.from('Catalog;Schema;Table;Tag\nlakehouse;sales;leads;certified');
  await page.getByLabel('Files to import').setInputFiles({ name: 'tags.csv', mimeType: 'text/csv', buffer });
  await me.click('See the plan');
  await me.click('Discard', page.getByRole('main'));
  await me.save('Discard');
  await expect(me.card('Recent imports')).toContainText('Discarded');
  await expect(me.card('Open draft')).toContainText('Draft: Certify');
});

test('the future shows what a date will do, as a plan', async ({ me }) => {
  await me.find('analyst_read_certified_finance');
  await me.fill('Valid until (UTC)', '2999-03-01');
  await me.savePolicy('Save');
  await me.go('Changes');
  await me.click('Future');
  await expect(me.card('What the dates will do').getByRole('listitem')).toContainText([
    '1 Mar 29992 people lose read on 2 tables',
  ]);
  await me.click('See the plan');
  await me.click('Why, for alice on lakehouse.finance.orders?');
  await expect(me.card('After')).toContainText('It ended at 2999-03-01');
});

test('a bundle is downloaded, edited and uploaded as a draft, unless that would undo what was changed since', async ({
  me,
  page,
}) => {
  await me.go('Changes');
  const text = await downloaded(me, 'Download the bundle');
  const edited = {
    name: 'prod.yaml',
    mimeType: 'text/yaml',
    buffer: Buffer.from(text.replace('enabled: false', 'enabled: true')),
  };
  await me.newTag('since');
  await me.go('Changes');
  await me.click('Upload a bundle');
  await page.getByLabel('Bundle file').setInputFiles(edited);
  await me.click('See the plan');
  await expect(me.dialog.getByRole('alert')).toContainText('would wipe out what was changed on the server');
  await me.check('Even if it undoes');
  await me.click('See the plan');
  await expect(headline(page)).toHaveText('1 person gains read on 2 tables');
  await expect(me.card('What is edited').getByRole('listitem')).toContainText(['user changedeve', 'tag deletedsince']);
});
