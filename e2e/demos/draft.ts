import { expect } from '@playwright/test';
import type { Operator } from '../support/operator';
import type { Presenter } from './presenter';

const NAME = 'Open the rental marts';

export const cast = [
  ['grace.adeyemi', 'who runs data governance at Larkspur Outfitters'],
  ['ingrid.solberg', 'the chief data officer'],
] as const;

export async function prepare(admin: Operator) {
  await admin.go('Settings');
  await admin.click('Edit');
  await admin.check('Four eyes');
  await admin.save();
}

export async function play(me: Presenter) {
  const { page } = me;
  const headline = page.getByRole('heading', { level: 2, name: /people gain read on 2 tables/ }).locator('..');

  await me.find('warehouse.marts.fct_rentals');
  await me.sees('fct_rentals');
  await me.say('Two new marts are ready. We gather the edits in a draft, and change nothing yet.');
  await me.chooseTag('Add tag', 'certified');
  await me.click('Add to draft');
  const choosing = page.getByRole('dialog', { name: 'Add to a draft' });
  await me.fill('Name of the draft', NAME, choosing);
  await me.click('Add', choosing);
  await expect(me.dialog).toBeHidden();
  await me.say('Every screen now shows the world as it would be.', me.card('Open draft'));

  await me.find('warehouse.marts.dim_promotion');
  await me.sees('dim_promotion');
  await me.chooseTag('Add tag', 'certified');
  await me.save('Add to draft');
  await expect(me.card('Open draft')).toContainText('2 steps');
  await me.click('Review the plan');
  await expect(headline).toContainText('Breaks no test or guardrail');
  await me.picture('plan');
  await me.say('The plan is exact: who gains what, and whether any test, guardrail or mask is at risk.', headline);
  await me.say('It goes down to each person and table, and each line can say why.', me.card('Who, and where'));

  await me.click('Apply…');
  await me.click('Apply', me.dialog);
  const asking = page.getByRole('dialog', { name: 'This needs approval' });
  await expect(asking).toContainText('four eyes');
  await me.say('Larkspur has four eyes on: whatever widens access needs a second person.', asking);
  await me.fill('Reason', 'Both marts passed their data tests', asking);
  await me.click('Send for approval', asking);
  await expect(me.card('The proposal')).toContainText('Waiting');
  await me.say('The draft is now a proposal. Grace cannot approve it herself.', me.card('The proposal'));

  await me.open('The second pair of eyes', cast[1]);
  await me.say('It is waiting on Ingrid’s overview.', me.needs(NAME));
  await me.click('Decide', me.needs(NAME));
  await me.say('She reads the same plan. If it changed meanwhile, she would have to read it again.', headline);
  await me.click('Approve');
  await expect(me.card('The proposal')).toContainText('Approved by ingrid.solberg');

  await me.go('Changes');
  await me.click('History');
  const revision = page.getByRole('row', { name: NAME });
  await expect(revision).toContainText('grace.adeyemiapproved by ingrid.solberg');
  await me.say(
    'Both edits went live as one revision, with both names on it. It can be reverted as one, too.',
    revision,
  );
}
