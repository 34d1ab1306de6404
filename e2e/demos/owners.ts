import { expect } from '@playwright/test';
import type { Presenter } from './presenter';

const COHORTS = 'warehouse.marts.cohort_retention';

export const cast = [['ethan.cho', 'whose team is the technical owner of the warehouse']];

export async function play(me: Presenter) {
  const { page } = me;
  const tags = me.card(/^Tags$/);

  await me.go('What I own');
  const owned = me.card('Objects and collections').getByRole('row', { name: 'Technical owner' }).first();
  await expect(owned).toContainText('warehouse');
  await me.say('Ethan is no administrator. His group owns one platform instance: the warehouse.', owned);

  await me.find('owners_edit_tags');
  await expect(me.card('In words')).toContainText('technical owner');
  await me.say('One policy lets the technical owners of each instance look after what is in it.', me.card('In words'));

  await me.find(COHORTS);
  await me.sees('cohort_retention');
  await me.chooseTag('Add tag', 'deprecated');
  await me.save();
  const added = tags.getByRole('listitem').filter({ hasText: 'deprecated' });
  await expect(added).toContainText('Its own');
  await me.say('So he tags the warehouse’s tables himself, with no ticket.', added);

  await me.chooseTag('Add tag', 'certified');
  const notice = me.dialog.getByRole('status').filter({ hasText: 'This will need approval.' });
  await expect(notice).toContainText('MANAGE_GRANTS');
  await me.say('But certified would open the table to analysts. Tagging is no way round approval.', notice);
  await me.click('Save');
  const asking = page.getByRole('dialog', { name: 'This needs approval' });
  await expect(asking).toContainText('dora.kiss');
  await me.say('It goes as a proposal to those who manage access there.', asking);
  await me.fill('Reason', 'It has passed its data tests', asking);
  await me.click('Send for approval', asking);
  await expect(me.dialog).toBeHidden();
  await expect(tags).not.toContainText('certified');

  await me.find('lakehouse.sales.rentals');
  await me.sees('rentals');
  const locked = tags.getByRole('button', { name: 'Add tag' });
  await expect(locked).toHaveAttribute('aria-disabled', 'true');
  await me.press(locked, { force: true });
  const missing = page.getByRole('dialog', { name: 'Add tag: what is missing' });
  await expect(missing).toContainText('tag objects (EDIT_TAGS) on the table lakehouse.sales.rentals');
  await me.say('His rights end at his own instance. In the lakehouse, the button says whom to ask.', missing);
}
