import { describe, expect, it } from 'vitest';
import { imported, importing, readable, restriction, said, sheet, values, valuesOn } from '../../../test/importing';
import { apply } from '../../changes';
import { describeUser } from '../../model/describe';
import { LIMITS } from '../../model/limits';

const matching = [{ attributes: [{ name: 'contract', values: ['external'] }] }];
const world = await readable({
  users: [{ name: 'bob', validUntil: '2030-06-01', attributes: { cost_center: '7' } }, { name: 'admin' }],
  policies: [
    restriction('own', "has_attribute('sales_region', region)", 'zone'),
    restriction('outsiders', 'DENY', 'pii', { subjects: { matching } }),
  ],
});
const giving = (holders) => sheet({}, values(holders));

describe('attributes from a source', () => {
  it('take the spelling that a person has or a policy names', () => {
    const result = imported(world, giving({ ann: ['Cost Center=9', 'salesRegion=EU', 'Site=a', 'site=b'] }));
    expect(valuesOn(result.state, 'ann')).toEqual(['Site=a', 'Site=b', 'cost_center=9', 'sales_region=EU']);
    expect(said(result)).toContain('matched | ann | "Cost Center" is taken for the attribute "cost_center".');
    expect(result.counts.attributes).toEqual({ read: 4, added: 4, removed: 0 });
  });

  it('keep the letter case of a value, and warn where a policy has another', () => {
    const result = imported(world, giving({ ann: ['contract=External'] }));
    expect(valuesOn(result.state, 'ann')).toEqual(['contract=External']);
    expect(said(result)[0]).toMatch(/^warning .*"External".* a policy names "external"/);
  });

  it('leave a value that a person has added since', () => {
    const state = apply(importing(world, giving({ ann: ['site=a'] })), [
      { op: 'user.update', name: 'ann', value: { attributes: { site: ['a', 'b'] } } },
    ]);
    expect(valuesOn(importing(state, giving({ ann: [] })), 'ann')).toEqual(['site=b']);
  });

  it('are reported in words, with the end date', () => {
    const state = importing(world, giving({ ann: ['site=a', 'site=b', 'desk=1'], bob: ['site=a'] }));
    const next = giving({ ann: ['site=b', 'site=c', 'site=d'], bob: ['site=a'], 'group:eu': ['site=e'] });
    next.user('ann', 'ann').validUntil = Date.parse('2031-02-01');
    expect(said(imported(state, next))).toEqual([
      'changed | user "ann" | site: gains "c" and "d"; loses "a". desk: loses "1". Access ends after 31 Jan 2031.',
      'changed | group "eu" | site: gains "e".',
    ]);
  });

  it('refuse the import past the limit, naming the user', () => {
    const many = Array.from({ length: LIMITS.attributeValues + 1 }, (_, at) => `site=${at}`);
    expect(() => imported(world, giving({ ann: many }))).toThrow('"ann" would have 10,001 values of "site"');
  });
});

describe('an end date from a source', () => {
  const ending = (name, day) => sheet({}, (inventory) => (inventory.user(name, name).validUntil = Date.parse(day)));
  const endOf = (state, name) => describeUser(state, state.users.byName.get(name)).validUntil;

  it('is set or brought earlier, and stays when the source no longer gives it', () => {
    const state = importing(world, ending('ann', '2031-01-01'), ending('bob', '2030-01-01'), giving({ ann: [] }));
    expect([endOf(state, 'ann'), endOf(state, 'bob')]).toEqual(['2031-01-01T00:00:00Z', '2030-01-01T00:00:00Z']);
    expect(imported(state, ending('bob', '2030-01-01'))).toMatchObject({ changes: [], notes: [] });
  });

  it('is never moved later, and is not given to the administrator', () => {
    const [later, admin] = [
      imported(world, ending('bob', '2031-01-01')),
      imported(world, ending('admin', '2031-01-01')),
    ];
    expect([later.changes, admin.changes]).toEqual([[], []]);
    expect(said(later)).toEqual([
      expect.stringContaining('"bob" still ends after 31 May 2030: no import extends access'),
    ]);
  });
});
