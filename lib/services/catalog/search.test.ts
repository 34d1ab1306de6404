import { describe, expect, test } from 'vitest';
import { stateOf } from '../../../test/load';
import { contextOf } from '../../../test/views';
import { apply } from '../../changes';
import { LIMITS } from '../../model/limits';
import { assigning } from '../../model/tagging';
import { answer } from '../console';

const table = (fullName, tags = [], columns = []) => ({ type: 'TABLE', fullName, tags, columns });
const state = await stateOf({
  version: 1,
  metalake: 'prod',
  tags: [{ name: 'sensitivity' }, { name: 'pii' }],
  objects: [
    { type: 'SCHEMA', fullName: 'c.hr', tags: ['sensitivity=restricted'] },
    table(
      'c.hr.staff',
      [],
      [
        { name: 'id', dataType: 'bigint' },
        { name: 'email', tags: ['pii=email'] },
        { name: 'Zoë', tags: ['pii=phone', 'pii=name'] },
      ],
    ),
    table('c.hr.open', ['sensitivity=public']),
    table('c.web.email_log', ['pii=email'], [{ name: 'at' }]),
  ],
});
const ask = (view, params, of = state) => answer(contextOf(of), view, params);
const namesOf = ({ items }) => items.map(({ name }) => name);

describe('the search of the catalog', () => {
  test.each([
    [{ tag: 'sensitivity' }, ['c.hr', 'c.hr.open', 'c.hr.staff']],
    [{ tag: 'sensitivity', own: true }, ['c.hr', 'c.hr.open']],
    [{ tag: 'sensitivity', value: 'public' }, ['c.hr.open']],
    [{ tag: 'sensitivity', value: 'restricted' }, ['c.hr', 'c.hr.open', 'c.hr.staff']],
    [{ tag: 'pii', list: 'objects' }, ['c.web.email_log']],
    [{ tag: 'pii' }, ['c.hr.staff.email', 'c.hr.staff.Zoë', 'c.web.email_log.at']],
    [{ tag: 'pii', value: 'name' }, ['c.hr.staff.Zoë']],
    [{ tag: 'pii', list: 'uses' }, ['c.web.email_log', 'c.hr.staff.email', 'c.hr.staff.Zoë']],
    [{ tag: 'pii', list: 'uses', q: 'phone' }, ['c.hr.staff.Zoë']],
    [{ tag: 'pii', list: 'uses', q: 'restricted' }, []],
    [{ q: 'sensitivity=restricted' }, ['c.hr', 'c.hr.open', 'c.hr.staff']],
    [{ q: 'restricted pii=name' }, ['c.hr.staff.Zoë']],
    [{ q: 'email' }, ['c.hr.staff.email', 'c.web.email_log.at']],
    [{ q: 'staff' }, ['c.hr.staff']],
    [{ q: 'STAFF.zoe' }, ['c.hr.staff.Zoë']],
  ])('%j finds %j, and ticking all takes just those', async (filter, names) => {
    expect(namesOf(await ask('catalogSearch', filter))).toEqual(names);
    expect(namesOf({ items: await ask('catalogMatches', filter) })).toEqual(names);
  });

  test('counts both lists, and shows the inherited tags for which a row is listed', async () => {
    const { counts, items } = await ask('catalogSearch', { tag: 'sensitivity', value: 'restricted' });
    expect(counts).toEqual({ objects: 3, columns: 3 });
    expect(items[1].tags).toMatchObject([
      { values: ['public'], standing: 'own' },
      { values: ['restricted'], standing: 'overridden', from: { name: 'c.hr' } },
    ]);
    const tagsFor = async (q) => (await ask('catalogSearch', { q })).items[0].tags.map(({ tag }) => tag);
    expect(await tagsFor('staff.email')).toEqual(['pii']);
    expect(await tagsFor('restricted staff.email')).toEqual(['pii', 'sensitivity']);
  });

  test('offers the nearest names and tags', async () => {
    expect((await ask('catalogSearch', { q: 'sensitivty' })).nearest).toEqual(['sensitivity']);
    await expect(ask('catalogSearch', { tag: 'pi' })).rejects.toThrow('Did you mean "pii"?');
  });

  test('refuses to tick more than the limit, rather than some', async () => {
    const columns = Array.from({ length: LIMITS.pageNames + 1 }, (_, at) => ({ name: `n${at}` }));
    const wide = apply(state, [{ op: 'object.create', value: table('c.web.wide', [], columns) }]);
    await expect(ask('catalogMatches', { q: 'wide', list: 'columns' }, wide)).rejects.toThrow('10,001 rows match');
  });
});

test('the lists of columns and of children are searched by what their rows show', async () => {
  const columns = async (q) => namesOf(await ask('columns', { object: 'c.hr.staff', q }));
  expect(await columns('pii')).toEqual(['c.hr.staff.email', 'c.hr.staff.Zoë']);
  expect(await columns('pii=name')).toEqual(['c.hr.staff.Zoë']);
  expect(await columns('bigint')).toEqual(['c.hr.staff.id']);
  expect(namesOf(await ask('children', { parent: 'c.hr', q: 'sensitivity=public' }))).toEqual(['c.hr.open']);
});

describe('tagging several at once', () => {
  const objects = ['c.hr.staff.id', 'c.hr.staff.email', 'c.hr.staff.Zoë'];

  test('adds and drops single values, and leaves alone what is right already', async () => {
    const { holders } = await ask('tagging', { tag: 'pii', objects });
    expect(assigning('pii', holders, { add: ['email'], drop: ['phone'] })).toEqual([
      { op: 'tag.assign', tag: 'pii', object: objects[0], values: ['email'], given: undefined },
      { op: 'tag.assign', tag: 'pii', object: objects[2], values: ['name', 'email'], given: ['email'] },
    ]);
  });

  test('names the ancestors from which the tag would still be inherited', async () => {
    expect(await ask('tagging', { tag: 'sensitivity', objects: ['c.hr.open', 'c.web'] })).toMatchObject({
      holders: [
        { values: ['public'], inherits: true },
        { values: undefined, inherits: false },
      ],
      ancestors: [{ name: 'c.hr', values: ['restricted'] }],
    });
    expect((await ask('tagging', { tag: 'sensitivity', objects: ['c.hr.open', 'c.hr'] })).ancestors).toEqual([]);
  });

  test('offers the values in use, the most used first', async () => {
    expect(await ask('tagValues', { tag: 'pii' })).toEqual({ values: ['email', 'name', 'phone'], more: 0 });
  });
});
