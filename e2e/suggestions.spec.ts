import { expect, test } from './support/console';

test.use({ bundle: 'test/untagged-shop.yaml' });

test('suggestions are picked, read as a draft and only then applied, by patterns that can be edited', async ({
  me,
  page,
}) => {
  const keep = (column) => page.getByRole('checkbox', { name: `Keep shop.crm.${column}`, exact: true });
  const open = async () => {
    await me.go('Tags');
    await me.click('Suggested tags');
    await expect(page.getByRole('heading', { level: 1, name: 'Suggested tags' })).toBeVisible();
  };
  const listed = page.getByRole('checkbox', { name: /^Keep shop/ });
  await me.signIn();
  await open();
  await expect(listed).toHaveCount(4);
  await expect(keep('customers.card_number')).toBeDisabled();
  await expect(page.getByRole('main')).toContainText('does not allow card_number');

  await me.click('Edit patterns');
  await me.click('Add pattern', me.dialog);
  await me.fill('What it finds', 'Handy');
  await me.fill('Tag value', 'phone');
  await me.add('Names', '(handy)+');
  await me.click('Save');
  await expect(me.dialog.getByRole('alert')).toContainText('It is not a regular expression.');
  await me.click('Remove (handy)+');
  await me.add('Names', 'handy nr');
  await me.save();
  await expect(listed).toHaveCount(5);
  await page.reload();
  await expect(listed).toHaveCount(5);

  await me.check('Keep all');
  await keep('campaigns.sender_email').uncheck();
  await me.click('Make a draft of 3');
  await expect(page.getByRole('heading', { level: 1, name: 'Suggested tags' })).toBeVisible();
  await expect(page).toHaveURL(/changes\?draft=/);
  await expect(page.getByRole('main')).toContainText('Tag 3 columns as suggested');
  await expect(page.getByRole('complementary')).toContainText('revision 1');
  await me.click('Apply…');
  await me.fill('Message', 'Tag personal data');
  await me.save('Apply');

  await expect(page.getByRole('complementary')).toContainText('revision 2');
  await open();
  await expect(listed).toHaveCount(2);
  await expect(keep('campaigns.sender_email')).not.toBeChecked();
  const decision = await me.explain('ann', 'shop.crm.customers');
  await expect(decision).toContainText('Allowed, but masked');
});
