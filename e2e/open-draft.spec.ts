/** A tab's open draft takes its edits, so it must be open only for whoever opened it, and only on purpose. */
import { expect, test } from './support/console';
import { ADMIN_PASSWORD, sendPassword } from './support/server';

test.use({ bundle: {} });
test.beforeEach(async ({ me }) => {
  await me.signIn();
  await me.go('Changes');
  await me.click('New draft');
  await me.fill('Name', 'Tidy up');
  await me.save('Start the draft');
  await me.page.getByRole('heading', { level: 1, name: 'Tidy up' }).waitFor();
  await expect(me.card('Open draft')).toContainText('Draft: Tidy up');
});

test('Back does not open a draft that was closed', async ({ me, page }) => {
  await me.click('Close the draft', me.card('Open draft'));
  await me.card('Open drafts').waitFor();
  await page.goBack();
  await page.getByRole('heading', { level: 1, name: 'Tidy up' }).waitFor();
  await me.settled();
  await expect(me.card(/^Open draft$/)).toBeHidden();
  await me.click('Continue in this draft');
  await expect(me.card('Open draft')).toContainText('Draft: Tidy up');
});

test('the open draft outlasts a reload, but not its sign-in', async ({ me, page }) => {
  await page.reload();
  await expect(me.card('Open draft')).toContainText('Draft: Tidy up');
  await page.goto('about:blank');
  await page.context().clearCookies();
  await me.signIn();
  await me.newTag('saved');
  await expect(me.card('Open draft')).toBeHidden();
});

test('a page that outlives its sign-in asks to reload, and its form still goes to the draft', async ({ me, page }) => {
  await me.go('Tags');
  await me.click('New tag');
  await me.fill('Name', 'meant_for_the_draft');
  const asked = page.waitForEvent('dialog');
  await sendPassword(page.request, me.server.url, ADMIN_PASSWORD, 'admin');
  await page.evaluate(
    () => void setTimeout(() => document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))),
  );
  await (await asked).dismiss();
  await me.save('Add to draft');
  await expect(me.card('Open draft')).toContainText('1 step');
});
