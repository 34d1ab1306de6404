import { expect, test } from './support/console';

test.describe('on a company with denies', () => {
  test.use({ bundle: 'cases/denies.yaml' });

  test('the grid drills down to one decision, and follows a change made elsewhere with no reload', async ({
    me,
    page,
    another,
  }) => {
    await me.signIn();
    await me.go('Simulator');
    await page.getByRole('button', { name: /^alice on lakehouse: / }).click();
    await page.getByRole('button', { name: 'alice on lakehouse.sales: 2 of 3 objects allowed' }).click();
    const cell = page.getByRole('button', { name: 'alice on lakehouse.sales.leads' });
    await expect(cell).toHaveText('No access');
    await page.evaluate(() => (document.body.dataset.loaded = 'once'));

    const other = await another();
    await other.signIn();
    await other.find('lakehouse.sales.leads');
    await other.click('Remove sensitivity');
    await other.save('Remove tag');

    await expect(cell).toHaveText('Allowed');
    await expect(page.locator('body')).toHaveAttribute('data-loaded', 'once');
    await cell.click();
    await expect(me.dialog).toContainText('inherited from the schemalakehouse.sales');
  });

  test('it answers for any action, as of a date, and with only some roles active, all from its URL', async ({
    me,
    page,
    another,
  }) => {
    await me.signIn();
    await me.go('Simulator');
    await me.click('By person');
    await me.pick('Person', 'alice');
    const row = (object, on = page) => on.getByRole('row', { name: object });
    await me.fill('As of', '2026-06-01');
    await expect(row('lakehouse.finance.rates')).toContainText('Denied');
    await me.fill('As of', '2027-06-01');
    await expect(row('lakehouse.finance.rates')).toContainText('Allowed by policy rates_open_in_2027');

    await me.pick('Person', 'audrey');
    await me.select('Action', 'MODIFY_TABLE');
    await expect(row('lakehouse.finance.ledger')).toContainText("Allowed by role auditor's grant");
    await me.check('With only some roles');
    await me.click('Add a role');
    await page.getByRole('option', { name: 'analyst' }).click();
    await expect(row('lakehouse.finance.ledger')).toContainText('No grant, ownership or policy allows');

    const other = await another();
    await other.page.goto(page.url());
    await other.page.waitForURL(/signin/);
    await other.signInByForm();
    await expect(row('lakehouse.finance.ledger', other.page)).toContainText(
      'No grant, ownership or policy allows this for audrey',
    );
  });
});

test.describe('on a company with a deny on a column', () => {
  const rule = (name, policyType, tag, content) => ({ name, policyType, bindings: [{ tag }], content });
  test.use({
    bundle: {
      users: [{ name: 'ann', roles: ['reader'] }, { name: 'bob', roles: ['reader'] }, { name: 'cy' }],
      groups: [{ name: 'staff', users: ['ann', 'bob', 'cy'] }],
      roles: [{ name: 'reader', grants: [{ type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA', 'SELECT_TABLE'] }] }],
      tags: [{ name: 'pii' }],
      objects: [
        { type: 'TABLE', fullName: 'hr.pay.slips', columns: [{ name: 'id' }, { name: 'iban', tags: ['pii'] }] },
      ],
      policies: [
        rule('no_pii', 'system_access_control', 'pii', {
          subjects: { users: ['bob'] },
          effect: 'DENY',
          actions: ['SELECT_TABLE'],
        }),
        rule('few_rows', 'system_row_filter', 'system_all', { subjects: { users: ['ann'] }, filter: 'id < 9' }),
      ],
    },
  });

  test('the grid counts people, a person’s page leads with access, and the deny only hides', async ({ me, page }) => {
    await me.signIn();
    await me.go('Simulator');
    await me.click('Groups');
    await expect(page.getByRole('button', { name: 'staff on hr: 2 of 3 people' })).toHaveText('2 people1 object');
    await expect(page.getByRole('note', { name: 'Legend' })).toBeInViewport();

    await me.click('By object');
    await me.pick('Object', 'hr.pay.slips.iban');
    await expect(page.getByRole('row', { name: /^ann / })).toContainText(/In clear.*Rows are filtered/);
    await expect(page.getByRole('row', { name: 'bob' })).toContainText(/Hidden.*its table stays readable/);

    await me.find('bob');
    await expect(page.getByRole('main').getByRole('region').first()).toHaveAccessibleName('Access');
    await me.click('Explain hr.pay.slips');
    await expect(me.dialog.getByRole('status')).toContainText('Allowed, but part hidden');
    await expect(me.dialog.getByRole('group', { name: 'Path through no_pii' })).toContainText('Hidesthis column only');
  });
});

test('the sample company is offered first, and each of its findings has a fix that works @thorough', async ({
  me,
  page,
}) => {
  await me.signIn();
  await me.click('Load the sample company');
  await expect(me.needs('The policy auditors_year_end_exception')).toContainText('ends in 10 days');
  await me.go('Conflicts');
  const findings = page.getByRole('navigation', { name: 'Findings' }).getByRole('link');
  const mend = async (title, fix, { showsMore = true } = {}) => {
    await findings.filter({ hasText: title }).click();
    await page.getByRole('heading', { level: 2, name: title }).waitFor();
    await (showsMore ? me.confirmFix(fix) : me.click('Apply', await me.fix(fix)));
    await expect(findings.filter({ hasText: title })).toHaveCount(0);
  };

  await expect(findings).toHaveCount(6);
  await mend('View reads restricted data', 'Carry the tags over');
  await mend('Allow meets deny', 'Remove certified from lakehouse.finance.payroll_journal', { showsMore: false });
  await mend('Row filters disagree', 'both apply');
  await mend('Masks disagree', 'Let redact_email_for_marketing supersede hash_contact_details');
  await mend('Filter cannot find its column', 'Remove casework');
  await mend('Columns are not known', 'Remove pii');
  await expect(page.getByText('Nobody is blocked by a conflict')).toBeVisible();

  await page.getByRole('button', { name: 'Warnings' }).click();
  await mend('Re-tagging has no effect', 'Remove sensitivity');
  await mend('Allowed, but cannot enter', 'Let partner into');
  await mend('Policy does nothing', 'Disable black_friday_war_room', { showsMore: false });
  await expect(page.getByText('No warnings')).toBeVisible();

  await me.explain('teo.marin', 'shop.support.tickets');
  await expect(me.card('As teo.marin would see it')).toContainText(
    'opened_at is within the last 90 days, and status is new, open or waiting',
  );
});
