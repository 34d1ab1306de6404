import { covers, expect, test } from './support';
import { asUser, AUDIT, ORDERS, updates, WORLD } from './support/world';

const V2 = 'application/vnd.gravitino.v2+json';
const TAGS = `/objects/${ORDERS}/tags`;
const valuesOn = async (api, path = TAGS) =>
  Object.fromEntries((await api.get(`${path}?details=true`)).tags.map((tag) => [tag.name, tag.assignmentValues]));

test('a tag is created, listed, changed and deleted', async ({ load }) => {
  const api = await load(WORLD);
  const body = {
    name: 'pii',
    comment: 'Personal',
    properties: JSON.parse('{"__proto__":"x"}'),
    allowedValues: [],
    locked: true,
  };
  const created = await api.post('/tags', body);
  expect(created.tag).toMatchObject({ name: 'pii', allowedValues: [], locked: true, delegated: false, audit: AUDIT });
  expect(Object.keys(created.tag.properties)).toEqual(['__proto__']);
  expect(await api.get('/tags/pii')).toEqual(created);
  expect((await api.get('/tags')).names).toEqual(['certified', 'pii', 'tier']);
  expect((await api.get('/tags?details=true')).tags[1]).toEqual(created.tag);
  await api.fails('400 IllegalArgument', 'GET', '/tags?details=maybe');
  await api.fails('409 TagAlreadyExists', 'POST', '/tags', body);
  for (const bad of [
    { name: 'a=b' },
    { name: 'system_all' },
    { allowedValues: [' '] },
    { allowedValues: ['x'.repeat(257)] },
    { properties: { a: 1 } },
  ])
    await api.fails('400 IllegalArgument', 'POST', '/tags', { name: 'new', ...bad });

  await api.fails('409 TagAlreadyExists', 'PUT', '/tags/pii', updates(['rename', { newName: 'tier' }]));
  const { tag } = await api.put(
    '/tags/pii',
    updates(
      ['rename', { newName: 'private' }],
      ['updateComment', { newComment: 'Private' }],
      ['setProperty', { property: 'b', value: '2' }],
      ['removeProperty', { property: '__proto__' }],
      ['updateAllowedValues', { newAllowedValues: null }],
      ['updateLocked', { locked: false }],
      ['updateDelegated', { delegated: true }],
    ),
  );
  const audit = expect.objectContaining({ createTime: created.tag.audit.createTime });
  expect(tag).toEqual({
    name: 'private',
    comment: 'Private',
    properties: { b: '2' },
    locked: false,
    delegated: true,
    audit,
  });
  await api.fails('404 NoSuchTag', 'GET', '/tags/pii');
  await api.fails('404 NoSuchTag', 'PUT', '/tags/pii', updates());
  await api.fails('400 IllegalArgument', 'DELETE', '/tags/system_all');
  expect([await api.delete('/tags/private'), await api.delete('/tags/private')]).toEqual(
    [true, false].map((dropped) => ({ code: 0, dropped })),
  );
});

test('the first form adds and removes whole tags by name', async ({ load }) => {
  const api = await load(WORLD);
  expect(await api.post(TAGS, { tagsToAdd: ['certified'], tagsToRemove: null })).toEqual({
    code: 0,
    names: ['certified'],
  });
  await api.fails('409 TagAlreadyAssociated', 'POST', TAGS, { tagsToAdd: ['certified'] });
  expect((await api.post(TAGS, { tagsToAdd: ['certified'], tagsToRemove: ['certified'] })).names).toEqual([
    'certified',
  ]);
  expect((await api.post(TAGS, { tagsToAdd: [], tagsToRemove: ['unknown'] })).names).toEqual(['certified']);
  await api.fails('400 IllegalArgument', 'POST', TAGS, { tagsToAdd: null, tagsToRemove: null });
  await api.fails('400 IllegalArgument', 'POST', TAGS, { tagsToAdd: ['tier'] });
  await api.post(TAGS, { tagsToAdd: ['gold', 'silver'].map((value) => ({ name: 'tier', value })) });
  expect((await api.post(TAGS, { tagsToRemove: ['tier'] })).names).toEqual(['certified']);

  const typo = await api.fails('404 NoSuchTag', 'POST', TAGS, { tagsToAdd: ['teir'], tagsToRemove: ['certified'] });
  expect(typo.message).toContain('Did you mean "tier"');
  expect(await valuesOn(api)).toEqual({ certified: [] });
});

test('the second form adds and removes pairs', async ({ load }) => {
  const api = await load(WORLD);
  const v2 = api.with({ 'Content-Type': V2, Accept: V2 });
  const [bare, a, b] = [undefined, 'a', 'b'].map((value) => ({ name: 'certified', value }));
  expect(await v2.send('POST', TAGS, { tagsToAdd: [bare] })).toMatchObject({
    type: V2,
    body: { names: ['certified'] },
  });
  for (const [body, values] of [
    [{ tagsToAdd: [bare] }, []],
    [{ tagsToRemove: [a] }, []],
    [{ tagsToAdd: [a] }, ['a']],
    [{ tagsToAdd: [a, b] }, ['a', 'b']],
    [{ tagsToRemove: [bare, a] }, ['b']],
    [{ tagsToRemove: [b], tagsToAdd: [bare] }, []],
    [{ tagsToRemove: [bare] }, undefined],
    [{ tagsToAdd: [a] }, ['a']],
  ]) {
    await v2.post(TAGS, body);
    expect((await valuesOn(api)).certified, JSON.stringify(body)).toEqual(values);
  }
  for (const body of [
    { tagsToAdd: [bare] },
    { tagsToAdd: [b], tagsToRemove: [b] },
    { tagsToAdd: [], tagsToRemove: [] },
    { tagsToAdd: ['certified'] },
    { tagsToAdd: [{ name: 'tier', value: 'bronze' }] },
  ])
    await v2.fails('400 IllegalArgument', 'POST', TAGS, body);
  expect((await v2.post(TAGS, { tagsToRemove: [a] })).names).toEqual([]);
});

test('an object has the nearest assignment of each tag, and a tag lists where it is assigned', async ({ load }) => {
  const api = await load(WORLD);
  const email = '/objects/COLUMN/lakehouse.finance.orders.email/tags';
  await api.post('/objects/catalog/lakehouse/tags', { tagsToAdd: ['certified', { name: 'tier', value: 'gold' }] });
  await api.post(email, { tagsToAdd: [{ name: 'tier', value: 'silver' }] });
  expect(await valuesOn(api, email)).toEqual({ certified: [], tier: ['silver'] });
  expect((await api.get(TAGS)).names).toEqual(['certified', 'tier']);
  expect((await api.get(`${TAGS}/tier`)).tag).toMatchObject({ inherited: true, assignmentValues: ['gold'] });
  expect((await api.get(`${email}/tier`)).tag.inherited).toBe(false);
  await api.fails('404 NoSuchTag', 'GET', '/objects/catalog/kafka/tags/tier');
  await api.fails('404 NoSuchMetadataObject', 'GET', '/objects/view/lakehouse.finance.orders/tags');
  await api.fails('404 NoSuchMetadataObject', 'POST', '/objects/table/lakehouse.finance.x/tags', { tagsToAdd: [] });
  await api.fails('400 IllegalArgument', 'GET', '/objects/table/a..b/tags');
  await api.fails('400 IllegalArgument', 'POST', `/objects/metalake/${api.metalake}/tags`, {
    tagsToAdd: ['certified'],
  });

  const column = { type: 'column', fullName: 'lakehouse.finance.orders.email' };
  expect((await api.get('/tags/tier/objects')).metadataObjects).toEqual([
    { type: 'catalog', fullName: 'lakehouse' },
    column,
  ]);
  expect((await api.get('/tags/tier/objects?value=silver')).metadataObjects).toEqual([column]);
  expect((await (await asUser(api, 'bob')).get('/tags/tier/objects')).metadataObjects).toEqual([]);
  await api.fails('404 NoSuchTag', 'GET', '/tags/nope/objects');
});

covers('Tags');
