import { describe, expect, it } from 'vitest';
import { imported, importing, inventoryOf, placesOf, readable, restriction } from '../../../test/importing';
import { seenBy, sheet, thingIn } from '../../../test/importing';
import { apply } from '../../changes';
import { readFiles } from '../files';

const [T, V] = ['pg.db:s.t', 'pg.db:s.v'];
const world = await readable({
  objects: [{ type: 'TABLE', fullName: T, columns: [{ name: 'id' }, { name: 'email', tags: ['pii'] }] }],
  policies: [restriction('m', 'HASH', 'pii')],
});
const reviewed = (state) =>
  apply(state, [{ op: 'object.update', name: V, value: { reviewed: [{ policy: 'm', source: T }] } }]);
const readsOf = (state, view = V) =>
  thingIn(state, view).reads?.map(({ object, columns = [] }) => [object, ...columns].join(' '));

async function importFile(state, json, options?) {
  const files = [{ name: 'file.json', bytes: Buffer.from(JSON.stringify(json)) }];
  return imported(state, await readFiles(files, { into: state }), options);
}

describe('a view', () => {
  const giving = (format, reads, hash = '1') =>
    inventoryOf(format, format, {
      [V]: {
        type: 'VIEW',
        view: reads && {
          reads: Object.entries(reads).map(([leaf, columns]) => ({
            path: { catalog: 'pg', schemas: ['db', 's'], leaf },
            columns,
          })),
          definitionHash: `${format}:${hash}`,
        },
      },
      [`${V}.a`]: {},
    });

  it('reads what any source says, and keeps its review while they take turns', () => {
    const [files, live] = [giving('dbt', { t: undefined, u: undefined }), giving('postgresql', { t: ['id'] })];
    const state = reviewed(importing(world, files, live));
    expect([readsOf(state), imported(state, files).changes, imported(state, live).changes]).toEqual([
      [T, 'pg.db:s.u'],
      [],
      [],
    ]);
    for (const changed of [
      giving('dbt', { t: undefined, u: undefined }, '2'),
      giving('postgresql', { t: ['id'] }, '2'),
      giving('dbt', { t: undefined }),
    ])
      expect(seenBy(importing(state, changed), 'ann', V)).toBe('RESTRICTED_SOURCE');
  });

  it('keeps a restricted source or column that a file no longer gives, and lets go of the others', () => {
    const state = importing(world, giving('datahub', { t: ['EMAIL', 'id'], u: undefined }));
    for (const cut of [
      giving('datahub', undefined),
      giving('datahub', { t: ['id'] }),
      inventoryOf('datahub', 'datahub'),
    ]) {
      const result = imported(state, cut);
      expect([readsOf(result.state), placesOf(result, 'kept')]).toEqual([[`${T} email id`], [V]]);
      expect(seenBy(imported(result.state, cut, { liftRestrictions: true }).state, 'ann', V)).toBe('all');
    }
  });

  it('keeps its review through an import that lacks it', () => {
    const whole = giving('postgresql', { t: undefined, u: undefined });
    const state = importing(reviewed(importing(world, whole)), inventoryOf('postgresql', 'postgresql'), whole);
    expect(seenBy(state, 'ann', V)).toBe('all');
  });

  it('that a sheet made as a table becomes a view, with its grants and under the denies that held', async () => {
    const deny = restriction('no', 'DENY', 'zone', { subjects: { users: ['bob'] } });
    const state = apply(importing(world, sheet({ [V]: { tags: ['zone'], owners: ['bob', 'cy'] } })), [
      { op: 'policy.create', value: deny },
      {
        op: 'role.create',
        value: {
          name: 'own',
          grants: [
            { type: 'METALAKE', allow: ['USE_CATALOG', 'USE_SCHEMA'] },
            { type: 'TABLE', fullName: V, allow: ['SELECT_TABLE'] },
          ],
        },
      },
      ...['bob', 'cy'].map((name) => ({ op: 'role.give', role: 'own', kind: 'user', name })),
    ]);
    const input = giving('dbt', { t: ['id'] });
    const after = importing(state, input);
    expect([thingIn(after, V).type, seenBy(after, 'cy', V), seenBy(after, 'bob', V)]).toEqual([
      'VIEW',
      'all',
      'DENIED',
    ]);
    expect(imported(after, input).changes).toEqual([]);
  });
});

describe("dbt's views", () => {
  const node = (name, materialized, nodes = [], more = {}) => ({
    resource_type: 'model',
    name,
    database: 'db',
    schema: 's',
    config: { materialized },
    depends_on: { nodes },
    raw_code: 'select 1',
    ...more,
  });
  const manifest = ({ code = 'select 2', macro = 'x' } = {}) => ({
    metadata: { adapter_type: 'pg', project_name: 'p' },
    macros: { 'macro.p.hide': { macro_sql: macro } },
    sources: {
      'source.p.raw.t': { resource_type: 'source', name: 'raw', identifier: 'T', database: 'db', schema: 's' },
    },
    nodes: {
      'seed.p.codes': node('codes', 'seed', [], { resource_type: 'seed' }),
      'snapshot.p.old': node('old', 'snapshot', ['source.p.raw.t'], { resource_type: 'snapshot' }),
      'model.p.e': node('e', 'ephemeral', [], {
        raw_code: code,
        depends_on: { nodes: ['source.p.raw.t', 'model.p.e'], macros: ['macro.p.hide'] },
      }),
      'model.p.v': node('v', 'view', ['model.p.e', 'seed.p.codes']),
      'model.p.m': node('m', 'materialized_view', ['snapshot.p.old', 'model.p.v']),
    },
  });

  it('read their sources, seeds, snapshots and models, through ephemeral ones', async () => {
    const { state } = await importFile(world, manifest());
    expect([readsOf(state), readsOf(state, 'pg.db:s.m'), readsOf(state, 'pg.db:s.old')]).toEqual([
      ['pg.db:s.codes', T],
      ['pg.db:s.old', V],
      undefined,
    ]);
    expect(seenBy(state, 'ann', 'pg.db:s.m')).toBe('RESTRICTED_SOURCE');
  });

  it('lose their review when code that is compiled into them changes', async () => {
    const state = reviewed((await importFile(world, manifest())).state);
    expect((await importFile(state, manifest())).changes).toEqual([]);
    for (const change of [{ code: 'select 3' }, { macro: 'y' }])
      expect(thingIn((await importFile(state, manifest(change))).state, V).reviewed).toBeUndefined();
  });
});

describe("DataHub's views", () => {
  const urn = (name, platform = 'pg') => `urn:li:dataset:(urn:li:dataPlatform:${platform},db.s.${name},PROD)`;
  const field = (name, path) => `urn:li:schemaField:(${urn(name)},${path})`;
  const record = (entityUrn, aspectName, json, changeType = 'UPSERT') => ({
    entityUrn,
    aspectName,
    changeType,
    aspect: { json },
  });
  const view = record(urn('v'), 'subTypes', { typeNames: ['View'] });
  const lineage = (entity, datasets, fields = []) =>
    record(entity, 'upstreamLineage', {
      upstreams: datasets.map((dataset) => ({ dataset })),
      fineGrainedLineages: [{ upstreams: fields }],
    });
  const patch = (...operations) => [record(urn('v'), 'upstreamLineage', operations, 'PATCH')];

  it('read their upstreams, by column where that is given', async () => {
    const file = [view, lineage(urn('v'), [urn('t'), urn('u')], [field('t', '[version=2.0].[type=int].id')])];
    expect(readsOf((await importFile(world, file)).state)).toEqual([`${T} id`, 'pg.db:s.u']);
  });

  it('take patches and files of lineage alone, which say nothing of the rest', async () => {
    const other = record(urn('other'), 'globalTags', { tags: [{ tag: 'urn:li:tag:open' }] });
    let { state } = await importFile(world, [view, other, lineage(urn('v'), [urn('t'), urn('u')], [field('t', 'id')])]);
    ({ state } = await importFile(
      state,
      patch(
        { op: 'add', path: `/fineGrainedLineages/NONE/${field('v', 'a')}/NONE/${field('t', 'email')}`, value: {} },
        { op: 'add', path: `/upstreams/${urn('w')}`, value: { dataset: urn('w') } },
        { op: 'remove', path: `/upstreams/${urn('u')}` },
      ),
    ));
    expect(readsOf(state)).toEqual([`${T} email id`, 'pg.db:s.w']);
    expect(placesOf(await importFile(state, patch({ op: 'remove', path: `/upstreams/${urn('t')}` })), 'kept')).toEqual([
      V,
    ]);
    const alone = await importFile(state, [lineage(urn('v'), [urn('t')])]);
    expect([readsOf(alone.state), thingIn(alone.state, 'pg.db:s.other').tags, alone.gone]).toEqual([[T], ['open'], []]);
  });

  it('read through the dbt model that stands for them', async () => {
    const file = [view, lineage(urn('v'), [urn('v', 'dbt')]), lineage(urn('v', 'dbt'), [urn('t')])];
    expect(seenBy((await importFile(world, file)).state, 'ann', V)).toBe('RESTRICTED_SOURCE');
  });
});
