import { describe, expect, it } from 'vitest';
import { granting, textOf, verdict, world } from '../../test/delegated-world';
import { dbt, imported, importing, members, sheet, tagsOn, thingIn } from '../../test/importing';
import { stateOf } from '../../test/load';
import { exportBundle } from '../model/export';
import { apply } from './apply';
import { authorizeSync } from './authority/sync';
import { rebase } from './draft';
import { restore, revert } from './undo';

const [BARE, ORDERS, GOLD] = ['lake.fin.bare', 'lake.fin.orders', 'lake.fin.gold'];
const state = importing(
  world,
  sheet({ [BARE]: { tags: ['plain=a'], owners: ['bob'] }, [`${BARE}.id`]: { tags: ['audit'] } }),
);
const ORIGINS = [
  {
    source: 'sheet',
    tags: ['plain=a'],
    owners: [{ user: 'bob', type: 'DATA_STEWARD' }],
    columnTags: [{ name: 'id', tags: ['audit'] }],
  },
];
const originsIn = (current) => thingIn(current, BARE).origins;
const edit = (name, value) => ({ op: 'object.update', name, value });
const tag = (object, name, values = []) => ({ op: 'tag.assign', object, tag: name, values });

const LIFT = { liftRestrictions: true };

describe('origins', () => {
  it('are a field of their own in the bundle, and absent where a person gave all', async () => {
    const bundle = exportBundle(state);
    expect(bundle.objects.find(({ fullName }) => fullName === BARE)).toMatchObject({
      tags: ['plain=a'],
      origins: ORIGINS,
    });
    expect(exportBundle(await stateOf(bundle))).toEqual(bundle);
    expect(exportBundle(importing(state, sheet()))).toEqual(exportBundle(world));
  });

  it('outlast an edit of the same object, and a bundle that does not name them', async () => {
    const columns = [{ name: 'new' }, { name: 'id', tags: ['audit'] }];
    expect(originsIn(apply(state, [edit(BARE, { tags: ['eu', 'plain=a'], columns, comment: 'x' })]))).toEqual(ORIGINS);
    const bundle = exportBundle(state);
    const withOrigins = (origins) => ({ ...bundle, objects: bundle.objects.map((object) => ({ ...object, origins })) });
    expect(originsIn(await stateOf(withOrigins(undefined), state))).toEqual(ORIGINS);
    expect(originsIn(await stateOf(withOrigins([]), state))).toBeUndefined();
  });

  it('follow a rename, and go with what is removed or deleted', () => {
    const renamed = apply(state, [{ op: 'tag.update', name: 'plain', value: { name: 'simple' } }]);
    expect(originsIn(renamed)[0].tags).toEqual(['simple=a']);
    const removed = apply(state, [
      { op: 'tag.unassign', object: BARE, tag: 'plain' },
      { op: 'user.delete', name: 'bob' },
      { op: 'object.delete', name: `${BARE}.id` },
    ]);
    expect(removed.catalogs.get('lake').children.get('lake.fin').children.get(BARE).origins).toBeUndefined();
  });

  it('name a source or a person', () => {
    expect(() => apply(state, [edit(BARE, { origins: [{ tags: ['plain=a'] }] })])).toThrow(
      'either a "source" or "byHand: true"',
    );
  });

  it('come back when their removal is undone', () => {
    const emptied = importing(state, sheet());
    expect(originsIn(apply(emptied, revert(emptied, state, emptied)))).toEqual(ORIGINS);
    expect(originsIn(apply(emptied, restore(emptied, state)))).toEqual(ORIGINS);
  });

  it('of a later import outlast the revert of an earlier one, which is refused if both gave one tag', () => {
    const later = importing(state, dbt({ [BARE]: { tags: ['eu'] } }));
    const reverted = apply(later, revert(later, world, state));
    expect([tagsOn(reverted, BARE), tagsOn(imported(reverted, dbt(), LIFT).state, BARE)]).toEqual([['eu'], []]);
    const same = importing(state, dbt({ [BARE]: { tags: ['plain=a'] } }));
    expect(() => revert(same, world, state)).toThrow('Later revisions have changed');
  });

  it("keep a person's part when the import that noted it is reverted", () => {
    const first = importing(world, sheet({ [GOLD]: { tags: ['certified'] } }));
    const second = importing(first, dbt({ [GOLD]: { tags: ['certified'] } }));
    expect(tagsOn(importing(apply(second, revert(second, world, first)), dbt()), GOLD)).toEqual(['certified']);
  });

  it('do not keep single sign-on from taking a user out of a group', () => {
    const joined = importing(world, sheet({}, members({ chess: ['bob'] })));
    const synced = apply(joined, [{ op: 'group.update', name: 'chess', value: { synced: true } }]);
    const left = apply(synced, [{ op: 'group.removeMember', group: 'chess', kind: 'user', name: 'bob' }]);
    expect(() => authorizeSync(synced, left, { id: world.users.byName.get('bob').id })).not.toThrow();
  });
});

it('an import in a draft goes stale, and does not wipe out an edit of the same object', () => {
  const { changes } = imported(world, sheet({ [BARE]: { tags: ['plain'] } }));
  const { stale } = rebase(apply(world, [tag(BARE, 'eu')]), [{ id: 1, author: 'me', message: '', changes }]);
  expect([...stale.keys()]).toEqual([1]);
});

describe('authority', () => {
  const missing = (before, changes) => verdict(before, changes).missing.map(textOf);
  const missingToImport = (before, inventory, options?) =>
    missing(before, imported(before, inventory, options).changes);
  const tagger = granting(['EDIT_TAGS', 'APPLY_TAG TAG plain', 'APPLY_TAG TAG pii']);
  const steward = granting([
    'EDIT_TAGS',
    'APPLY_TAG',
    'EDIT_OWNERS',
    'EDIT_METADATA',
    'EDIT_STRUCTURE',
    'MANAGE_GROUPS',
  ]);

  it('lets whoever may apply a tag import it, and take it back', () => {
    for (const source of [sheet, dbt]) {
      const input = source({ [`${BARE}.id`]: { tags: ['plain'] } });
      expect(verdict(tagger, imported(tagger, input).changes).authorized).toBe(true);
      expect(missingToImport(importing(tagger, input), source())).toEqual([]);
    }
  });

  it.each([
    [tagger, ['APPLY_TAG TAG certified', `MANAGE_GRANTS TABLE ${BARE}`]],
    [steward, [`MANAGE_GRANTS TABLE ${BARE}`]],
  ])('refuses `certified` by import just as by hand (%#)', (before, lacks) => {
    expect(missing(before, [tag(BARE, 'certified')])).toEqual(lacks);
    expect(missingToImport(before, sheet({ [BARE]: { tags: ['CERTIFIED'] } }))).toEqual(lacks);
  });

  it("refuses to take back another's source that one could not untag by hand", () => {
    const masked = importing(tagger, dbt({ [`${BARE}.id`]: { tags: ['pii'] } }));
    expect(missingToImport(masked, dbt({ [`${BARE}.id`]: {} }), LIFT)).toEqual(['MANAGE_GRANTS']);
  });

  it('takes MANAGE_USERS to say which source made a user', () => {
    const change = { op: 'user.update', name: 'bob', value: { origins: [{ source: 'hr', ids: ['bob'] }] } };
    expect(missing(steward, [change, tag(BARE, 'plain')])).toEqual(['MANAGE_USERS']);
  });

  const forged = (fields) => [{ source: 'dbt', ...fields }];
  const mail = { columnTags: [{ name: 'mail', tags: ['pii'] }] };

  it.each([
    ['a tag', edit(ORDERS, { origins: forged(mail) }), 'EDIT_TAGS'],
    ['a table', edit(ORDERS, { origins: forged({ itself: true }) }), 'EDIT_STRUCTURE'],
    ['a column', edit(ORDERS, { origins: forged({ columns: ['mail'] }) }), 'EDIT_STRUCTURE'],
    [
      'a member',
      { op: 'group.update', name: 'contractors', value: { origins: forged({ users: ['ann'] }) } },
      'MANAGE_GROUPS',
    ],
    [
      'a role',
      { op: 'group.update', name: 'barred', value: { origins: forged({ roles: ['barred'] }) } },
      'MANAGE_GRANTS',
    ],
  ])("to pass off %s as a source's takes the privilege and the authority to remove it", (_, change, privilege) => {
    expect(missing(granting(['EDIT_METADATA']), [change]).join()).toContain(privilege);
    expect(missing(steward, [change])).toEqual([expect.stringMatching(/^MANAGE_GRANTS/)]);
  });

  it("to pass off an owner as a source's takes EDIT_OWNERS, and to give a table another's id EDIT_METADATA", () => {
    const owner = edit('sea.own.t', { origins: forged({ owners: [{ user: 'away' }] }) });
    expect(missing(tagger, [owner])).toEqual(['EDIT_OWNERS TABLE sea.own.t']);
    expect(missing(tagger, [edit(BARE, { origins: forged({ ids: ['urn'] }) })])).toEqual([
      `EDIT_METADATA TABLE ${BARE}`,
    ]);
  });

  it("sees a person's tag left hanging on a value that only a source gives", () => {
    const both = importing(
      apply(steward, [tag(`${BARE}.id`, 'pii', ['a'])]),
      dbt({ [`${BARE}.id`]: { tags: ['pii=b'] } }),
    );
    expect(missing(both, [{ ...tag(`${BARE}.id`, 'pii', ['b']), given: [] }])).toEqual(['MANAGE_GRANTS']);
  });

  it('takes as much to keep a tag past its source as to apply it', () => {
    const certified = importing(steward, dbt({ [BARE]: { tags: ['certified'] } }));
    expect(missing(certified, [tag(BARE, 'certified')])).toEqual([`MANAGE_GRANTS TABLE ${BARE}`]);
    expect(missingToImport(steward, sheet({ [GOLD]: { tags: ['certified'] } }))).toEqual([]);
  });
});
