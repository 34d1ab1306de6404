import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { enough, seeds } from '../../../../test/effort';
import { stateOf } from '../../../../test/load';
import { attributeWorld, dice, NOW, TIMES, viewWorld } from '../../../../test/random-world';
import { check, finish, problems } from '../../../engine';
import { findObject } from '../../../model/tree';
import { apply } from '../../apply';
import { fixesFor } from '..';

const shop = await stateOf(readFileSync('test/reporting-views.yaml', 'utf8'));
const [CUSTOMERS, ORDERS] = ['shop.crm.customers', 'shop.crm.orders'];
const V = 'shop.reports.v';

const findingsOf = (state) => finish(problems(state, NOW)).filter(({ kind }) => kind === 'RESTRICTED_SOURCE');
const fixesOf = (state, policy) =>
  finish(
    fixesFor(
      state,
      findingsOf(state).find(({ policies }) => policies[0] === policy),
      NOW,
    ),
  );
const read = (state, object, user = 'ann', at = NOW) => check(state, { user, action: 'SELECT_VIEW', object, at });
const reasons = ({ leaves }) => Object.fromEntries(leaves.map(({ object, why }) => [object.split('.')[2], why]));

const view = (columns, reads, more = {}, fullName = V) => ({
  op: 'object.create',
  value: { type: 'VIEW', fullName, columns: columns.map((name) => (name.name ? name : { name })), reads, ...more },
});
const tag = (object, name, ...values) => ({ op: 'tag.assign', object, tag: name, values });
const policy = (name, policyType, content, bound) => ({
  op: 'policy.create',
  value: { name, policyType, content: { subjects: { everyone: true }, ...content }, bindings: [{ tag: bound }] },
});
const bare = apply(shop, [{ op: 'object.delete', name: 'shop.reports' }]);

describe('carrying the tags over', () => {
  const [byName, further, review] = fixesOf(shop, 'mask_pii');

  it('masks the views that only pass columns on, at any depth, and names the others', () => {
    const after = apply(shop, byName.changes);
    for (const name of ['shop.reports.contacts', 'shop.reports.newsletter']) {
      expect(read(after, name)).toMatchObject({ allowed: true, masks: { email: 'REDACT' } });
      expect(read(after, name, 'dora').masks).toEqual({});
    }
    expect(reasons(byName)).toEqual({
      domains: 'Its column domain may be computed from shop.crm.customers.email.',
      reachable: 'It reads shop.crm.customers.email, and may show that under the name of another column.',
    });
    expect(findingsOf(after).flatMap(({ objects }) => objects)).toEqual(
      expect.arrayContaining(['shop.reports.domains', 'shop.reports.reachable']),
    );
  });

  it('can mask computed columns too', () => {
    expect(Object.keys(reasons(further))).toEqual(['reachable']);
    expect(read(apply(shop, further.changes), 'shop.reports.domains').masks).toEqual({ domain: 'REDACT' });
  });

  it('comes before a review, which shows the data in clear', () => {
    expect(review).toMatchObject({ kind: 'review', title: 'Mark these 3 views as reviewed' });
    expect(read(apply(shop, review.changes), 'shop.reports.newsletter')).toMatchObject({ allowed: true, masks: {} });
  });

  it('is refused if a view has changed since it was offered', () => {
    const changed = apply(shop, [
      { op: 'object.update', name: 'shop.reports.contacts', value: { reads: [{ object: CUSTOMERS }] } },
    ]);
    expect(() => apply(changed, byName.changes)).toThrow('Someone else changed');
  });

  describe('a filter that finds its column by a tag', () => {
    const filtered = apply(bare, [
      ...['place', 'placed', 'wide'].map((name) => ({ op: 'tag.create', value: { name } })),
      {
        op: 'object.create',
        value: {
          type: 'TABLE',
          fullName: 'shop.crm.t',
          tags: ['placed'],
          columns: [{ name: 'town', tags: ['place'] }],
        },
      },
      policy('own', 'system_row_filter', { filter: "column_tagged('place') = 'Oslo'", dimension: 'place' }, 'placed'),
      view(['town'], [{ object: 'shop.crm.t' }]),
    ]);

    it('brings that tag along', () => {
      expect(read(apply(filtered, fixesOf(filtered, 'own')[0].changes), V).filter).toBe(`"town" = 'Oslo'`);
    });

    it('is not carried to a view where another filter would add rows to it', () => {
      const wide = policy('all', 'system_row_filter', { filter: 'true', dimension: 'place' }, 'wide');
      expect(reasons(fixesOf(apply(filtered, [wide, tag(V, 'wide')]), 'own')[0]).v).toContain('would add rows');
    });
  });

  it('brings over every restriction of a view at once, those that start later too', () => {
    const before = apply(bare, [
      { op: 'tag.create', value: { name: 'money' } },
      policy('later', 'system_column_mask', { mask: 'NULLIFY', validFrom: TIMES[2] }, 'money'),
      tag(`${ORDERS}.amount`, 'money'),
      view(['email', 'region', 'amount'], [{ object: CUSTOMERS, columns: ['email'] }, { object: ORDERS }]),
    ]);
    const after = apply(before, fixesOf(before, 'mask_pii')[0].changes);
    expect(read(after, V, 'ann', Date.parse(TIMES[2]))).toMatchObject({
      filter: "region = 'EU'",
      masks: { email: 'REDACT', amount: 'NULLIFY' },
    });
  });

  it('masks a column of the same name even where the view stays refused', () => {
    const before = apply(bare, [view(['id', 'email'], [{ object: CUSTOMERS }])]);
    const tagged = apply(before, fixesOf(before, 'mask_pii')[0].changes);
    expect(read(tagged, V).reason).toBe('RESTRICTED_SOURCE');
    expect(read(apply(tagged, fixesOf(tagged, 'mask_pii').at(-1).changes), V).masks).toEqual({ email: 'REDACT' });
  });

  const denying = (...actions) => [
    { op: 'tag.create', value: { name: 'secret' } },
    policy('deny', 'access_control', { effect: 'DENY', actions, except: { users: ['dora'] } }, 'secret'),
    {
      op: 'object.create',
      value: { type: 'TABLE', fullName: 'shop.crm.t', tags: ['secret'], columns: [{ name: 'id' }] },
    },
    view(['n'], [{ object: 'shop.crm.t' }]),
  ];

  it('denies a view as its source is denied', () => {
    const before = apply(bare, denying('SELECT_TABLE', 'SELECT_VIEW'));
    const after = apply(before, fixesOf(before, 'deny')[0].changes);
    expect([read(after, V).reason, read(after, V, 'dora').reason]).toEqual(['DENIED', 'ALLOWED']);
  });

  const email = [{ object: CUSTOMERS, columns: ['email'] }];
  const rewritten = (content) => ({
    op: 'policy.update',
    name: 'mask_pii',
    value: { content: { mask: 'REDACT', subjects: { everyone: true }, ...content } },
  });
  const table = (name, more) => ({
    op: 'object.create',
    value: { type: 'TABLE', fullName: `shop.crm.${name}`, columns: [{ name: 'region' }], ...more },
  });
  it.each([
    ['the deny is for tables only', 'deny', denying('SELECT_TABLE'), 'does not deny reading views'],
    ['it lists no columns', 'mask_pii', [view([], email)], 'lists no columns'],
    [
      'it is outside the scope',
      'mask_pii',
      [rewritten({ scope: { catalog: 'shop', schema: 'crm' } }), view(['email'], email)],
      'same people',
    ],
    [
      "the mask excepts the view's owner",
      'mask_pii',
      [rewritten({ except: { owners: [{ of: 'SELF' }] } }), view(['email'], email, { owners: [{ user: 'ann' }] })],
      'same people',
    ],
    [
      'a weaker mask would set it aside on a later date',
      'mask_pii',
      [
        policy(
          'weak',
          'system_column_mask',
          {
            mask: 'LAST_4',
            supersedes: ['mask_pii'],
            validFrom: TIMES[2],
            scope: { catalog: 'shop', schema: 'reports' },
          },
          'pii',
        ),
        view(['email'], email),
      ],
      'same people',
    ],
    [
      'another mask would clash with it',
      'mask_pii',
      [
        policy('other', 'system_column_mask', { mask: 'LAST_4', scope: { catalog: 'shop', schema: 'reports' } }, 'pii'),
        view(['email'], email),
      ],
      'different masks',
    ],
    ["it lacks the filter's column", 'eu_rows', [view(['amount'], [{ object: ORDERS }])], 'no column region'],
    [
      'it does not read that column',
      'eu_rows',
      [view(['region'], [{ object: ORDERS, columns: ['amount'] }])],
      'may not be that of',
    ],
    [
      'another source has that column',
      'eu_rows',
      [table('t'), view(['region'], [{ object: ORDERS }, { object: 'shop.crm.t' }])],
      'may not be that of',
    ],
    [
      'two of its sources are filtered',
      'eu_rows',
      [table('t', { tags: ['regional'] }), view(['region'], [{ object: ORDERS }, { object: 'shop.crm.t' }])],
      'filters both',
    ],
    ['it reads itself', 'mask_pii', [view(['email'], [...email, { object: V }])], 'read one another'],
  ])('leaves a view refused when %s', (_title, name, changes, why) => {
    const before = apply(bare, changes);
    const fixes = fixesOf(before, name);
    expect(fixes.map(({ kind }) => kind)).toEqual(['carry', 'review']);
    expect(reasons(fixes[0]).v).toContain(why);
    expect(read(apply(before, fixes[0].changes), V).reason).toBe('RESTRICTED_SOURCE');
  });

  it('shows nobody a column or a row through a view that its source keeps from them, on random worlds', async () => {
    let opened = 0;
    for (const seed of seeds(120)) {
      const world = (seed % 3 === 0 ? attributeWorld : viewWorld)(dice(seed));
      const state = await stateOf({ ...world, objects: world.objects.map(({ reviewed: _, ...object }) => object) });
      for (const finding of findingsOf(state)) {
        for (const fix of finish(fixesFor(state, finding, NOW)).filter(({ kind }) => kind === 'carry')) {
          const after = apply(state, fix.changes);
          const asks = [NOW, Date.parse(TIMES[2])].flatMap((at) =>
            finding.users.names().flatMap((user) => finding.objects.map((object) => ({ at, user, object }))),
          );
          for (const { at, user, object } of asks) {
            const shown = read(after, object, user, at);
            if (!shown.allowed || read(state, object, user, at).allowed) continue;
            opened++;
            const { reads, columns } = findObject(after, object).object;
            for (const source of reads) {
              const type = findObject(after, source.object)?.object.type;
              const kept =
                type &&
                ['TABLE', 'VIEW'].includes(type) &&
                check(after, { user, action: `SELECT_${type}`, object: source.object, at });
              if (!kept?.allowed) continue;
              const story = `seed ${seed}: ${user} reads ${source.object} through ${object}`;
              if (kept.filter) expect(shown.filter, story).toBe(kept.filter);
              for (const name of [...kept.hidden, ...Object.keys(kept.masks)]) {
                if (source.columns && !source.columns.includes(name)) continue;
                const isRestricted = (column) => shown.hidden.includes(column.name) || column.name in shown.masks;
                expect(columns.some(isRestricted), story).toBe(true);
                expect(columns.filter((column) => column.name === name).every(isRestricted), story).toBe(true);
              }
            }
          }
        }
      }
    }
    expect(opened).toBeGreaterThan(enough(20));
  });
});
