import { expect, test } from './support/console';

test.use({ bundle: 'public/sample-company.yaml' });
test.beforeEach(({ me }) => me.signIn());

test('the fixes on the screen are those of the finding that was searched for, or that the simulator named', async ({
  me,
  page,
  server,
}) => {
  const [search, fixes] = [page.getByRole('searchbox').first(), me.card('How to fix it')];
  await me.go('Conflicts');
  await expect(fixes).toContainText('Carry the tags over');
  await search.fill('trainees');
  await expect(fixes).toContainText(/Recommended.*both apply.*add up/);

  await page.getByRole('navigation', { name: 'Findings' }).getByRole('link').click();
  await page.waitForURL(/finding=/);
  await search.fill('bianca.rossi');
  await expect(fixes).toContainText('Correct the filter of contractors_see_open_cases');
  await search.fill('nothing of the kind');
  await expect(fixes).toBeHidden();

  await page.goto(`${server.url}/m/prod/simulator?who=alice.moreau&what=lakehouse.finance.payroll_journal`);
  await me.click('See how to fix it', me.dialog);
  await expect(page.getByText('Only what blocks alice.moreau')).toBeVisible();
  await expect(fixes.getByRole('listitem').first()).toContainText(/^Recommended.*Let deny_restricted supersede/);
  await expect(fixes.getByRole('button', { name: /^Apply/ })).toHaveCount(1);
});

test('a fix that shows more is folded away, marked, and asks first', async ({ me, page, server }) => {
  await page.goto(`${server.url}/m/prod/conflicts?q=trade_fair_leads`);
  await me.click('2 other fixes');
  const fix = me.card('How to fix it').getByRole('listitem').last();
  await expect(fix).toContainText(/Remove pii from lakehouse.raw.trade_fair_leads\s*Widens access/);
  await me.click('Apply…', fix);
  await expect(me.dialog).toContainText('Opens 1 object to 7 people');
  await me.click('Cancel', me.dialog);
  await me.click('Apply…', fix);
  await me.save('Apply and widen access');
  await expect(page.getByText('Nothing matches')).toBeVisible();
});

test('a guardrail’s value goes with its tag', async ({ me }) => {
  await me.go('Tests');
  await me.click('New guardrail');
  await me.fill('Name', 'Nobody reads it');
  await me.pick('Nobody reads in clear what is tagged', 'sensitivity');
  await me.dialog.getByRole('combobox', { name: 'Value' }).selectOption('restricted');
  await me.pick('Nobody reads in clear what is tagged', 'certified');
  await me.save('Create guardrail');
  await expect(me.card('Guardrails')).toContainText('tagged certified.');
});

test('a search of the people shows the first who is found, with their buttons', async ({ me, page }) => {
  await me.go('People');
  await me.sees('admin');
  await page.getByRole('searchbox', { name: 'Search users' }).fill('nadia');
  await expect(page.getByRole('heading', { level: 2, name: 'nadia.rahman' })).toBeVisible();
});

test('a move shows as the values that change, in the preview and in the history', async ({ me, page }) => {
  await me.find('lena.brandt');
  await me.click('Join a group');
  await me.pick('Groups', 'sales_america');
  await expect(me.dialog).toContainText('rows: region EU → EU, US');
  await me.save();
  await me.go('Changes');
  await me.click('History');
  await page
    .getByRole('link', { name: /lena\.brandt.*sales_america/ })
    .first()
    .click();
  await expect(me.card('People whose attributes change what they read')).toContainText(
    /lena\.brandt.*region EU → EU, US/,
  );
  await expect(me.card('Data that is exposed')).toContainText('Other rows');
});
