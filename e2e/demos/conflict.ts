import { expect } from '@playwright/test';
import type { Presenter } from './presenter';

const PAYROLL = 'lakehouse.finance.payroll_journal';
const ALLOW = 'analyst_read_certified_finance';

export const cast = [['grace.adeyemi', 'who runs data governance at Larkspur Outfitters']];

export async function play(me: Presenter) {
  const { page } = me;
  const findings = page.getByRole('navigation', { name: 'Findings' }).getByRole('link');

  await me.say('Where rules disagree, Tagwarden refuses access, and tells you.', me.card('Needs you'));
  const verdict = await me.explain('alice.moreau', PAYROLL);
  await expect(verdict).toContainText('Conflict');
  await me.picture('explanation');
  await me.say(
    'The payroll journal is both certified and restricted. An allow meets a deny.',
    me.card('The rules that count'),
  );
  await me.click('See how to fix it');

  await expect(page.getByRole('article')).toContainText([ALLOW, 'deny_restricted']);
  await me.say('Each cause shows once, with both rules side by side.', page.getByRole('article').first().locator('..'));
  await expect(me.card('Affects 19 people')).toContainText('alice.moreau');
  await expect(me.card('Affects 1 object')).toContainText(PAYROLL);
  await me.picture('conflict');

  await me.say('One fix is recommended, with the reason. It shows nobody more.', await me.fix('Let deny_restricted'));
  const supersede = await me.fix(`Let ${ALLOW} supersede deny_restricted`);
  await me.say(
    'Every fix has been tried already. This one would let the allow win, and is marked for showing more.',
    supersede,
  );
  await me.click('Preview', supersede);
  await expect(me.card('Who gains and loses')).toContainText('19 people gain access to 1 object');
  const broken = me.card('Tests and guardrails that break');
  await me.say('Its preview shows that this would open payroll to analysts, and break a guardrail.', broken);
  await me.click('Preview', supersede);

  const untag = await me.fix(`Remove certified from ${PAYROLL}`);
  await me.say('The real mistake is the tag. Taking it off shows nobody more.', untag);
  await me.click('Apply', untag);
  await expect(findings.filter({ hasText: 'Allow meets deny' })).toHaveCount(0);

  await expect(await me.explain('alice.moreau', PAYROLL)).toContainText('Denied');
  await me.say('The conflict is gone. Alice is now refused on purpose.', verdict);
  await me.close();
  await me.type(page.getByRole('searchbox'), 'nadia');
  await expect(page.getByRole('row')).toHaveCount(2);
  await me.click('Explain nadia.rahman');
  const path = page.getByRole('group', { name: 'Path through deny_restricted' });
  await expect(path).toContainText('superseded byauditors_year_end_exception');
  await me.say('There are no priorities. An exception, like the auditors’, is written down and has a name.', path);
}
