import { expect } from '@playwright/test';
import type { Presenter } from './presenter';

const FORECASTS = 'lakehouse.finance.forecasts';
const POLICY = 'analyst_read_certified_finance';

export const cast = [['grace.adeyemi', 'who runs data governance at Larkspur Outfitters']];

export async function play(me: Presenter) {
  await me.go('Policies');
  const policy = me.page.getByRole('main').getByRole('row').filter({ hasText: POLICY });
  await expect(policy).toContainText('tagged certified in lakehouse.finance.');
  await me.say('A policy names no table. It applies to a tag, and reads as a sentence.', policy);

  const verdict = await me.explain('alice.moreau', FORECASTS);
  await expect(verdict).toContainText('No access');
  await me.say('Alice is an analyst. Today she cannot read the forecasts.', verdict);
  const miss = me.card('Near misses').getByRole('listitem').filter({ hasText: POLICY });
  await expect(miss).toContainText('It needs certified, but this has no such tag.');
  await me.say('The simulator says what is missing: the table is not certified.', miss);
  await me.close();

  await me.find(FORECASTS);
  await me.sees('forecasts');
  await me.say('Finance has signed the forecasts off, so we tag them.', me.card(/^Tags$/));
  await me.chooseTag('Add tag', 'certified');
  const gains = me.card('Who gains and loses');
  await expect(gains).toContainText('19 people gain access to 1 object');
  await expect(gains).toContainText(`alice.moreauGains read on ${FORECASTS}`);
  await me.say('Before anything is saved, you see exactly who gains.', gains);
  await me.save();

  await expect(await me.explain('alice.moreau', FORECASTS)).toContainText(`Allowed by policy ${POLICY}.`);
  await me.say('Now she can. Nobody wrote a grant, or touched the policy.', verdict);
  const path = me.page.getByRole('group', { name: `Path through ${POLICY}` });
  await expect(path.getByRole('listitem')).toContainText([
    'alice.moreau',
    'planning',
    'finance',
    'analyst',
    POLICY,
    'certified',
    FORECASTS,
  ]);
  await me.say('The reason is a path: from Alice, through her groups and role, to the policy and the tag.', path);
  await me.close();

  await me.click('Grid');
  await me.click('Roles');
  await me.press(me.page.getByRole('button', { name: /^analyst on lakehouse: / }));
  await expect(me.page.getByRole('button', { name: /^analyst on lakehouse.finance: / })).toBeVisible();
  await me.picture('grid');
  await me.say('The grid shows the whole company, and follows every change as it is made.', me.page.getByRole('grid'));
}
