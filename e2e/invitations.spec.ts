import { expect, test } from './support/console';

test.use({
  bundle: {
    users: [{ name: 'kim', roles: ['keeper'] }],
    roles: [{ name: 'keeper', grants: [{ type: 'METALAKE', allow: ['MANAGE_USERS'] }] }],
  },
});

test('a keeper of users goes from New user to a link, and the administrator confirms @thorough', async ({
  me,
  signedIn,
  another,
}) => {
  const kim = await signedIn('kim');
  await kim.go('People');
  await kim.click('New user');
  await kim.fill('Name', 'nina');
  await kim.save('Create user');
  await kim.click('Invite to sign in');
  await kim.click('Create link');
  const link = await kim.dialog.getByLabel('Link', { exact: true }).inputValue();
  await kim.save('Done');
  await expect(kim.page.getByRole('main')).toContainText('Their link works until');

  const nina = await another();
  await nina.page.goto(link);
  for (const field of ['New password', 'The same again']) await nina.fill(field, 'her first password');
  await nina.click('Set password and sign in');
  await nina.page.getByRole('link', { name: 'Account of nina' }).click();
  await expect(nina.page.getByRole('main')).toContainText('Your account is not confirmed yet');

  await me.page.goto(`${me.server.url}/m/prod/people?kind=user&name=nina`);
  await me.click('Confirm account');
  await me.save('Confirm');
  await expect(me.page.getByRole('main')).not.toContainText('Not confirmed yet');
});
