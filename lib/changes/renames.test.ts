import { describe, expect, test } from 'vitest';
import { seeds } from '../../test/effort';
import { dice } from '../../test/random-world';
import { mask, smallWorld } from '../../test/small-world';
import { exportBundle } from '../model/export';
import { isRefusal } from '../model/faults';
import { columnName } from '../model/names';
import { Renames } from '../model/renames';
import { findObject, walk } from '../model/tree';
import { apply } from './apply';
import { pairingsBetween } from './edits';
import { renameChanges } from './renaming';
import { restore, revert } from './undo';

const rename = (name, to) => ({ op: 'object.rename', name, to });
const create = (fullName, fields = {}) => ({ op: 'object.create', value: { type: 'TABLE', fullName, ...fields } });

/** Everything that can name the table `c.s.t` and its column `email`, under these names. */
const world = ({ schema = 's', table = 't', email = 'email' } = {}) => {
  const fullName = `c.${schema}.${table}`;
  const scope = { catalog: 'c', schema, table };
  return smallWorld({
    objects: {
      'c.s': [],
      'c.other': [],
      [fullName]: {
        tags: ['open'],
        owners: [{ user: 'ann' }],
        columns: [{ name: 'id' }, { name: email, tags: ['pii'], comment: 'Work' }],
        origins: [{ source: 'db', itself: true, columns: ['id', email], columnTags: [{ name: email, tags: ['pii'] }] }],
      },
      'c.s.v': {
        type: 'VIEW',
        origins: [{ source: 'db', reads: [fullName] }],
        reads: [{ object: fullName, columns: [email, 'id'] }],
        reviewed: [{ policy: 'hash', source: `${fullName}.${email}` }],
      },
    },
    roles: [{ name: 'staff', grants: [{ type: 'TABLE', fullName, deny: ['MODIFY_TABLE'] }] }],
    policies: [mask('hash', 'pii', { scope })],
    guardrails: [{ name: 'masked', tag: 'pii', scope }],
    tests: [
      { name: 'one', user: 'ann', action: 'SELECT_TABLE', object: fullName, expect: { masks: { [email]: 'HASH' } } },
    ],
  });
};
const base = await world();

describe('a rename', () => {
  test('keeps tags, owners and origins, and all that names the thing follows', async () => {
    const after = apply(base, [rename('c.s.t.email', 'c.s.t.mail'), rename('c.s.t', 'c.other.u')]);
    expect(exportBundle(after)).toEqual(exportBundle(await world({ schema: 'other', table: 'u', email: 'mail' })));
    expect(findObject(after, 'c.other.u').object.id).toBe(findObject(base, 'c.s.t').object.id);
    expect(Renames.between(base, after).follow('c.s.t.email')).toBe('c.other.u.mail');
    expect(Renames.between(after, base).follow('c.other.u.mail')).toBe('c.s.t.email');
    const objects = [...pairingsBetween(base, after)].filter(({ kind }) => kind === 'object');
    expect(objects.map(({ old, now }) => `${old.fullName} ${now.fullName}`).sort()).toEqual([
      'c.s.t c.other.u',
      'c.s.v c.s.v',
    ]);
  });

  test('is still known after the export is applied again', () => {
    const after = apply(base, [rename('c.s.t.email', 'c.s.t.mail'), rename('c.s.t', 'c.s.u')]);
    const again = apply(after, [{ op: 'bundle.load', bundle: exportBundle(after) }]);
    expect(Renames.between(base, again).follow('c.s.t.email')).toBe('c.s.u.mail');
  });

  test('is not found between two bundles that were loaded apart', async () => {
    expect(Renames.between(base, await world({ table: 'u', email: 'mail' })).isEmpty).toBe(true);
  });

  test('leaves nothing to a new table or column of the old name', () => {
    const columns = [{ name: 'mail', tags: ['pii'] }, { name: 'email' }];
    const after = apply(base, [
      rename('c.s.t.email', 'c.s.t.mail'),
      { op: 'object.update', name: 'c.s.t', value: { columns } },
      rename('c.s.t', 'c.s.u'),
      create('c.s.t'),
    ]);
    expect(Renames.between(base, after).follow('c.s.t.email')).toBe('c.s.u.mail');
    expect(after.roles.byName.get('staff').grants.map(({ on }) => on.fullName)).toEqual(['c.s.u']);
  });

  test('takes no grant of a table that had the new name', () => {
    const after = apply(base, [create('c.s.u'), { op: 'object.delete', name: 'c.s.t' }, rename('c.s.u', 'c.s.t')]);
    expect(after.roles.byName.get('staff').grants).toEqual([]);
  });

  test('can swap two names', () => {
    const pairs = [
      ['c.s.t', 'c.s.v'],
      ['c.s.v', 'c.s.t'],
      ['c.s.t.id', 'c.s.t.email'],
      ['c.s.t.email', 'c.s.t.id'],
    ];
    const after = apply(base, renameChanges(base, pairs));
    expect(findObject(after, 'c.s.v.id').column.tags).toHaveLength(1);
    expect(findObject(after, 'c.s.t').object.reviewed[0].source).toBe('c.s.v.id');
  });

  test.each([
    ['c.s', 'c.z', 'A SCHEMA cannot be renamed'],
    ['c.s.t', 'd.s.t', 'only within its catalog'],
    ['c.s.t', 'c.s', 'has the form catalog.schema.name'],
    ['c.s.t', 'c.nope.t', 'c.nope'],
    ['c.s.t', 'c.s.v', 'There is already an object "c.s.v"'],
    ['c.s.t.id', 'c.s.t.email', 'There is already a column "email"'],
    ['c.s.t.id', 'c.s.v.id', 'A column of "c.s.t" cannot become'],
    ['c.s.t.id', 'c.s.t. ', 'cannot be empty'],
    ['c.s.nope', 'c.s.u', 'c.s.nope'],
  ])('of %s to %s is refused', (name, to, why) => {
    expect(() => apply(base, [rename(name, to)])).toThrow(why);
  });

  test('cannot put a locked tag twice on a chain', () => {
    const locked = apply(base, [
      { op: 'tag.assign', object: 'c.other', tag: 'pii', values: [] },
      { op: 'tag.update', name: 'pii', value: { locked: true } },
    ]);
    expect(() => apply(locked, [rename('c.s.t', 'c.other.t')])).toThrow('"pii" is locked');
  });
});

describe('what a view reads', () => {
  const edit = (value, name = 'c.s.v') => apply(base, [{ op: 'object.update', name, value }]);

  test('holds each source once, which need not exist', () => {
    const reads = [
      { object: 'x.y.`z`', columns: ['b'] },
      { object: 'x.y.z', columns: ['a'] },
      { object: 'c.s.t', columns: [] },
    ];
    expect(findObject(edit({ reads }), 'c.s.v').object.reads).toEqual([
      { object: 'c.s.t' },
      { object: 'x.y.z', columns: ['a', 'b'] },
    ]);
  });

  test('is refused for a table, and for a source that is no leaf', () => {
    expect(() => edit({ reads: [{ object: 'c.s.v' }] }, 'c.s.t')).toThrow('Only a VIEW has "reads"');
    expect(() => edit({ reads: [{ object: 'c.s' }] })).toThrow('has the form catalog.schema.name');
    expect(() => edit({ reviewed: [{ policy: 'hush', source: 'c.s.t' }] })).toThrow('"hash"');
  });

  test('loses a review with its policy', () => {
    const after = apply(base, [{ op: 'policy.delete', name: 'hash' }]);
    expect(findObject(after, 'c.s.v').object).not.toHaveProperty('reviewed');
  });
});

describe('undoing renames', () => {
  test('a revert keeps what was done to the table since', () => {
    const after = apply(base, [rename('c.s.t.email', 'c.s.t.mail'), rename('c.s.t', 'c.s.u'), create('c.s.t')]);
    const tagging = (object) => [{ op: 'tag.assign', object, tag: 'level', values: ['1'] }];
    const live = apply(after, tagging('c.s.u.mail'));
    const reverted = apply(live, revert(live, base, after));
    expect(exportBundle(reverted)).toEqual(exportBundle(apply(base, tagging('c.s.t.email'))));
    expect(findObject(reverted, 'c.s.t').object.id).toBe(findObject(base, 'c.s.t').object.id);
  });

  test('a revert finds a table that has been renamed since', () => {
    const after = apply(base, [{ op: 'tag.unassign', object: 'c.s.t.email', tag: 'pii' }]);
    const later = [{ op: 'object.create', value: { type: 'SCHEMA', fullName: 'c.new' } }, rename('c.s.t', 'c.new.u')];
    const live = apply(after, later);
    expect(exportBundle(apply(live, revert(live, base, after)))).toEqual(exportBundle(apply(base, later)));
  });

  test('a revert is refused if the table has been renamed again', () => {
    const after = apply(base, [rename('c.s.t', 'c.s.u')]);
    expect(() => revert(apply(after, [rename('c.s.u', 'c.s.w')]), base, after)).toThrow(
      'renamed again since, to "c.s.w"',
    );
  });

  test('any earlier state is restored whole, through renames, drops and names used again', () => {
    let renames = 0;
    for (const seed of seeds(300)) {
      const d = dice(seed);
      const leafName = () => `c.${d.pick(['s', 'other'])}.${d.pick(['t', 'u', 'v'])}`;
      const column = () => d.pick(['id', 'email', 'mail']);
      const step = (state) => {
        const { fullName, columns } = d.pick([...walk(state.catalogs)].filter(({ type }) => type !== 'CATALOG'));
        const added = [...columns.map(({ name }) => ({ name })), { name: column(), tags: ['pii'] }];
        return d.pick([
          rename(fullName, leafName()),
          rename(fullName, leafName()),
          rename(columnName(fullName, column()), columnName(fullName, column())),
          rename(columnName(fullName, column()), columnName(fullName, column())),
          create(leafName(), { columns: [{ name: column() }] }),
          { op: 'object.update', name: fullName, value: { columns: added } },
          { op: 'object.delete', name: d.pick([fullName, columnName(fullName, column())]) },
        ]);
      };
      const states = [base];
      for (let round = 0; round < 25 && states.at(-1).catalogs.get('c').children.size > 0; round++) {
        try {
          states.push(apply(states.at(-1), [step(states.at(-1))]));
        } catch (error) {
          if (!isRefusal(error)) throw error;
        }
      }
      const [live, target] = [states.at(-1), d.pick(states)];
      const changes = restore(live, target);
      renames += changes.filter(({ op }) => op === 'object.rename').length;
      expect(exportBundle(apply(live, changes)), `seed ${seed}`).toEqual(exportBundle(target));
      const previous = states.at(-2) ?? live;
      expect(exportBundle(apply(live, revert(live, previous, live))), `seed ${seed}`).toEqual(exportBundle(previous));
    }
    expect(renames).toBeGreaterThan(20);
  });
});
