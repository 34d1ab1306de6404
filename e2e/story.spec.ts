import { expect, test } from './support/console';

const ORDERS = 'lakehouse.finance.orders';

// `npm run demo` plays this in a visible browser, with the captions.
test('from an empty store: a policy, a tag, a deny, a conflict mended, a mask, a filter and a restart', async ({
  me,
  page,
  server,
}) => {
  const gains = me.card('Who gains and loses');
  const sentence = me.card('In words');

  await test.step('sign in and start empty', async () => {
    await me.signIn();
    await me.say('This is Tagwarden, on an empty store. We start with nothing.');
    await me.startEmpty();
  });

  await test.step('create a table', async () => {
    await me.go('Catalog');
    await me.say('First, a table. Its catalog and schema come with it.');
    await me.click('New object');
    await me.fill('Full name', ORDERS);
    for (const column of ['id', 'region', 'email']) {
      await me.click('Add column');
      await me.fill('Column name', column);
      await me.fill('Data type', 'varchar');
    }
    await me.save('Create object');
    await me.sees('orders');
    await expect(me.card('Columns').getByRole('row')).toHaveCount(4);
  });

  await test.step('create a role with traversal grants, and a user', async () => {
    await me.say('A role, analyst. Its grants give the way into the catalog, but no data.');
    await me.newPerson('role', 'analyst');
    await me.save('Create role');
    await me.sees('analyst');
    await me.click('Add grant');
    await me.pick('On', 'lakehouse');
    await me.check('Allow USE_CATALOG');
    await me.check('Allow USE_SCHEMA');
    await me.save();
    await expect(me.card('Grants')).toContainText('USE_CATALOGUSE_SCHEMA');

    await me.say('Alice is an analyst.');
    await me.newPerson('user', 'alice');
    await me.pick('Roles', 'analyst');
    await me.save('Create user');
    await me.sees('alice');
  });

  await test.step('write the policy and bind it', async () => {
    await me.say('Policies hang on tags, so we make one.');
    await me.newTag('certified');
    await me.newPolicy('analyst_read_certified_finance');
    await me.say('The form reads back as a sentence while we fill it in.');
    await me.pick('Applies to', 'analyst');
    await me.pick('Tag', 'certified');
    await me.pick('Scope', 'lakehouse.finance');
    await expect(sentence).toContainText('role analyst may read tables tagged certified in lakehouse.finance.');
    await expect(gains).toContainText('Nobody’s access changes.');
    await me.say('Nothing is certified yet, so nobody gains anything.');
    await me.savePolicy();

    await expect(await me.explain('alice', ORDERS)).toContainText('NO_ALLOW');
    await expect(me.card('Near misses')).toContainText('It needs certified, but this has no such tag.');
    await me.say('Alice cannot read the table, and the simulator says what is missing.');
    await me.close();
  });

  await test.step('tag the table, and see it allowed', async () => {
    await me.find(ORDERS);
    await me.sees('orders');
    await me.chooseTag('Add tag', 'certified');
    await expect(gains).toContainText('1 person gains access to 1 object');
    await expect(gains).toContainText(`aliceGains read on ${ORDERS}`);
    await me.say('Before the tag is saved, we see exactly who gains.');
    await me.save();

    await expect(await me.explain('alice', ORDERS)).toContainText('Allowed by policy analyst_read_certified_finance.');
    const path = page.getByRole('group', { name: 'Path through analyst_read_certified_finance' });
    await expect(path.getByRole('listitem')).toContainText([
      'alice',
      'analyst',
      'analyst_read_certified_finance',
      'certified',
      ORDERS,
    ]);
    await me.say('Now she can. The path runs from her, through her role and the policy, to the tag.');
    await me.close();
  });

  await test.step('restrict the schema under a deny', async () => {
    await me.say('Next, a deny on everything restricted.');
    await me.newTag('sensitivity', 'public', 'restricted');
    await me.newPolicy('deny_restricted', 'Deny');
    await me.pick('Applies to', 'analyst');
    await me.pick('Tag', 'sensitivity');
    await me.select('Selector', 'TAG_VALUE');
    await expect(await me.field('Value')).toContainText('restricted');
    await me.select('Value', 'restricted');
    await expect(sentence).toContainText('role analyst may not read tables tagged sensitivity=restricted.');
    await me.savePolicy();

    await me.find('lakehouse.finance');
    await me.sees('finance');
    await me.chooseTag('Add tag', 'sensitivity', 'restricted');
    await expect(gains).toContainText('1 person loses access to 1 object');
    await expect(me.card('Findings that appear and go')).toContainText('Allow meets denyAppears');
    await me.say('We tag the whole schema. Alice will lose the table, and a conflict will appear.');
    await me.save();
  });

  await test.step('re-tag the table public, and see that the deny holds', async () => {
    await me.find(ORDERS);
    await me.sees('orders');
    await me.chooseTag('Add tag', 'sensitivity', 'public');
    await expect(me.card('Findings that appear and go')).toContainText('Re-tagging has no effect');
    await expect(gains).toContainText('Nobody’s access changes.');
    await me.say('Can the table escape by being re-tagged public? No: nobody gains.');
    await me.save();
    await expect(me.card('Tags')).toContainText('sensitivity=restrictedOverridden');

    await expect(await me.explain('alice', ORDERS)).toContainText('CONFLICT');
    await expect(page.getByRole('group', { name: 'Path through deny_restricted' })).toContainText(
      'inherited from the schemalakehouse.finance',
    );
    await me.say('The deny still sees the schema’s value. Access fails closed, in plain sight.');
    await me.close();
  });

  await test.step('find the conflict and mend it', async () => {
    await me.go('Conflicts');
    await expect(page.getByRole('article')).toContainText(['analyst_read_certified_finance', 'deny_restricted']);
    await expect(me.card('Hits 1 person')).toContainText('alice');
    await expect(me.card('Hits 1 object')).toContainText(ORDERS);
    await me.say('The conflict panel shows both rules, whom they hit, and ways to mend it.');
    const fix = page.getByRole('listitem', { name: 'Let analyst_read_certified_finance supersede deny_restricted' });
    await me.click('Preview', fix);
    await expect(gains).toContainText('1 person gains access to 1 object');
    await me.say('We decide that certified tables are the written exception.');
    await me.click('Apply', fix);
    await expect(page.getByText('Nothing is failing closed')).toBeVisible();
  });

  await test.step('add a mask and a filter', async () => {
    await me.say('Last, a mask on personal data, and a row filter.');
    await me.newTag('pii');
    await me.find(ORDERS);
    await me.chooseTag(`Tag ${ORDERS}.email`, 'pii');
    await me.save();

    await me.newPolicy('hash_pii', 'Mask');
    await me.check('Everyone');
    await me.pick('Tag', 'pii');
    await expect(sentence).toContainText('for everyone, columns tagged pii are hashed.');
    await expect(me.card('Objects that match')).toContainText(`${ORDERS}.email`);
    await expect(gains).toContainText('email: clear → HASH');
    await me.savePolicy();

    await me.newPolicy('eu_rows', 'Row filter');
    await me.fill('Keep the rows where', "region = 'EU'");
    await me.pick('Applies to', 'analyst');
    await me.pick('Tag', 'certified');
    await expect(gains).toContainText("rows: all → region = 'EU'");
    await me.savePolicy();
  });

  const seeTheTableAsAlice = async () => {
    await expect(await me.explain('alice', ORDERS)).toContainText('Allowed, but masked');
    await expect(page.getByRole('group', { name: 'Path through deny_restricted' })).toContainText('set aside by');
    const table = me.card('As alice would see it');
    await table.scrollIntoViewIfNeeded();
    await expect(table).toContainText("Only rows whereregion = 'EU'");
    await expect(table.getByRole('row')).toContainText([
      'idvarcharClear',
      'regionvarcharClear',
      'emailvarcharMaskedHASH',
    ]);
  };

  await test.step('see the table as that user would', async () => {
    await seeTheTableAsAlice();
    await me.say('This is the table as Alice gets it: European rows only, with e-mail hashed.');
    await me.close();
  });

  await test.step('restart, and find everything there', async () => {
    await me.say('We restart the server.');
    await server.restart();
    await page.goto(server.url);
    await me.go('Policies');
    await expect(page.getByRole('main').getByRole('listitem')).toContainText([
      'analyst_read_certified_finance',
      'deny_restricted',
      'eu_rows',
      'hash_pii',
    ]);
    await seeTheTableAsAlice();
    await me.say('Everything is still there. That is Tagwarden.');
  });
});
