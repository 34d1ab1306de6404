import { describe, expect, test } from 'vitest';
import { allow, deny, filter, mask, smallWorld } from '../../test/small-world';
import { coverageOf, finish } from '.';

const objects = {
  'c.s': ['open'],
  'c.s.t': { columns: [{ name: 'id' }, { name: 'e.mail', tags: ['pii'] }] },
  'c.s.bare': [],
  'c.s.events': { type: 'TOPIC' },
  'c.s_old.t': ['open'],
};

describe('the coverage of a policy', () => {
  test.each([
    ['holds the leaves that its action fits', allow('p', 'open'), ['c.s.bare', 'c.s.t', 'c.s_old.t']],
    ['stays in its scope', allow('p', 'open', { scope: { catalog: 'c', schema: 's' } }), ['c.s.bare', 'c.s.t']],
    [
      'holds schemas too for a stewardship action',
      allow('p', 'open', { action: 'EDIT_TAGS' }),
      ['c.s', 'c.s.bare', 'c.s.events', 'c.s.t', 'c.s_old.t'],
    ],
    ['leaves out the columns of a table that it denies', deny('p', 'open'), ['c.s.bare', 'c.s.t', 'c.s_old.t']],
    ['holds a column that it denies alone', deny('p', 'pii'), ['c.s.t.`e.mail`']],
    [
      'holds the columns that it masks, or a table that lists none',
      mask('p', 'open'),
      ['c.s.bare', 'c.s.t.`e.mail`', 'c.s.t.id', 'c.s_old.t'],
    ],
    ['is empty for a filter on a column', filter('p', 'pii'), []],
    ['is empty for a scope that does not exist', allow('p', 'open', { scope: { catalog: 'later' } }), []],
    ['is empty while it is disabled', { ...allow('p', 'open'), enabled: false }, []],
    ['is empty if there is no such policy', allow('other', 'open'), []],
  ])('%s', async (_, policy, expected) => {
    expect(finish(coverageOf(await smallWorld({ objects, policies: [policy] }), 'p'))).toEqual(expected);
  });
});
