import { expect } from '@playwright/test';
import type { Presenter } from './presenter';

const SCHEMA = 'lakehouse.marketing';
const CAMPAIGNS = `${SCHEMA}.campaigns`;

export const cast = [['grace.adeyemi', 'who runs data governance at Larkspur Outfitters']];

export async function play(me: Presenter) {
  const gains = me.card('Who gains and loses');
  const findings = me.card('Findings that appear and go');

  await me.find('deny_restricted');
  await expect(me.card('In words')).toContainText('tagged sensitivity=restricted');
  await me.say('One deny guards everything that is tagged restricted.', me.card('In words'));

  await me.find(SCHEMA);
  await me.sees('marketing');
  await me.say('Marketing’s data is under review, so we restrict the whole schema.', me.card(/^Tags$/));
  await me.chooseTag('Add tag', 'sensitivity', 'restricted');
  await expect(gains).toContainText('7 people lose access to 16 objects');
  await me.say('Every table in it inherits the tag, and these people will lose them.', gains);
  await me.save();

  await me.find(CAMPAIGNS);
  await me.sees('campaigns');
  await me.say('Could a table slip out by being tagged public? Let us try.', me.card(/^Tags$/));
  await me.chooseTag('Add tag', 'sensitivity', 'public');
  await expect(gains).toContainText('Nobody’s access changes.');
  await me.say('No. Nobody gains anything.', gains);
  await expect(findings).toContainText('Re-tagging has no effect');
  await me.say('The attempt will even show up as a warning.', findings);
  await me.save();
  await expect(me.card(/^Tags$/)).toContainText('sensitivity=restrictedOverridden');
  await me.say('The table says public, but restrictions still see the schema’s value.', me.card(/^Tags$/));

  const verdict = await me.explain('jonas.weber', CAMPAIGNS);
  await expect(verdict).toContainText('Denied by policy deny_restricted');
  const path = me.page.getByRole('group', { name: 'Path through deny_restricted' });
  await expect(path).toContainText(`inherited from the schema${SCHEMA}`);
  await me.say('Jonas is in marketing, and his role has a grant. He is refused all the same.', verdict);
  await me.say('The deny reaches him through the schema’s tag. Only a change there can lift it.', path);
}
