import { describe, expect, it } from 'vitest';
import { imported, tagsOn } from '../../test/importing';
import { LIMITS } from '../model/limits';
import { emptyState } from '../model/state';
import { readFiles } from '.';
import { checkSizes } from './sizes';

const file = (name, content) => ({
  name,
  bytes: Buffer.from(
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 1),
  ),
});

const URN = 'urn:li:dataset:(urn:li:dataPlatform:hive,orders,PROD)';
const mcp = (entityUrn, aspectName, json, changeType = 'UPSERT') => ({
  entityUrn,
  changeType,
  aspectName,
  aspect: { json },
});
const DATAHUB = [
  mcp('urn:li:container:1', 'containerProperties', { name: 'shop' }),
  mcp('urn:li:container:1', 'dataPlatformInstance', { platform: 'urn:li:dataPlatform:hive' }),
  mcp(URN, 'container', { container: 'urn:li:container:1' }),
  mcp(URN, 'globalTags', { tags: [{ tag: 'urn:li:tag:gold' }] }),
];
const MANIFEST = {
  metadata: { adapter_type: 'duckdb', project_name: 'shop' },
  nodes: { 'model.shop.a': { resource_type: 'model', name: 'a', database: 'd', schema: 's' } },
};
const SHEET = '[Draft] Tags\ncatalog,schema,table,tag\nc,s,t,pii\n';
const ENRICHER = `resource,subresource,tags\n"${URN}",,[urn:li:tag:rich]\n`;

describe('the files of an import', () => {
  it('are recognised by their content, whatever their names, and each is its own source', async () => {
    const files = [file('a.json', SHEET), file('b.csv', `\uFEFF${JSON.stringify(DATAHUB)}`), file('c.txt', MANIFEST)];
    expect((await readFiles(files)).map(({ source }) => source)).toEqual(['dbt:shop', 'datahub', 'sheet:a.json']);
  });

  it('find a dataset by its urn in the same import, or in an earlier one', async () => {
    const together = imported(emptyState('m'), await readFiles([file('e.csv', ENRICHER), file('d.json', DATAHUB)]));
    expect(tagsOn(together.state, 'hive.shop.orders')).toEqual(['gold', 'rich']);
    const into = imported(emptyState('m'), await readFiles([file('d.json', DATAHUB)])).state;
    const patch = [
      mcp(
        URN,
        'globalTags',
        [{ op: 'add', path: '/tags/urn:li:tag:late', value: { tag: 'urn:li:tag:late' } }],
        'PATCH',
      ),
    ];
    const { state, counts } = imported(
      into,
      await readFiles([file('e.csv', ENRICHER), file('p.json', patch)], { into }),
    );
    expect([tagsOn(state, 'hive.shop.orders'), counts.objects.added]).toEqual([['gold', 'late', 'rich'], 0]);
  });

  it("of DataHub's people take a user out of a group, and leave its objects alone", async () => {
    const people = (groups) => file('p.json', [mcp('urn:li:corpuser:ann', 'groupMembership', { groups })]);
    const first = imported(
      emptyState('m'),
      await readFiles([file('d.json', DATAHUB), people(['urn:li:corpGroup:g'])]),
    ).state;
    const { state, gone } = imported(first, await readFiles([people([])]));
    expect([state.groups.byName.get('g').users, tagsOn(state, 'hive.shop.orders'), gone]).toEqual([[], ['gold'], []]);
  });

  it.each([
    ['', /^x: The file is empty/],
    [' \r\n', /is empty/],
    ['[]', /is empty/],
    [JSON.stringify(MANIFEST, null, 1).slice(0, -30), /^x:\d+: This is not valid JSON.*may be cut off/],
    ['[', /may be cut off/],
    ['{"a": [1,\n]}', /^x:2: This is not valid JSON: a comma before the bracket at column 1\.$/],
    ['{\n"a": 1,,\n"b": 2\n}', /^x:2: This is not valid JSON: [^.]*\.$/],
    ['{"nodes": {}, "nodes": {}}', /"nodes" is there twice/],
    [{ name: 'left-pad' }, /a mapping with the keys "name"\. An import reads/],
    [[{ a: 1 }], /none of DataHub's records/],
    [{ version: 1, metalake: 'm' }, /This is a bundle/],
    ['version: 1\nmetalake: m\n', /This is a bundle/],
    ['version: 2\nmodels:\n  - name: a\n', /dbt docs generate/],
    ['%PDF-1.7\n', /PDF/],
    [Buffer.from([0x1f, 0x8b, 8, 0]), /compressed/],
    ['<!DOCTYPE html><title>Sign in</title>', /web page/],
    [Buffer.from('{"a": "\xe9"}', 'latin1'), /not UTF-8/],
    ['['.repeat(100_000), /nests more than/],
  ])('are refused with the cause if one is empty, cut off or of the wrong kind (%#)', async (content, cause) => {
    await expect(readFiles([file('good.csv', SHEET), file('x', content)])).rejects.toThrow(cause);
  });

  it('take a mapping that names them without their folder, and tell of an entry that fits nothing', async () => {
    const mapping = [
      { header: 'Feld', field: 'column', sheet: 'a.csv' },
      { header: 'Fled', field: 'column' },
      { header: 'TAG', field: 'tag' },
    ];
    const files = [file('in/a.csv', 'table,Feld,tags\nc.s.t,email,pii\n'), file('b.csv', 'table,tag\nc.s.t,gold\n')];
    const { state, notes } = imported(emptyState('m'), await readFiles(files, { mapping }));
    expect(tagsOn(state, 'c.s.t.email')).toEqual(['pii']);
    expect(notes.map(({ reason }) => reason)).toEqual(['No sheet has the header "Fled", so its entry is not used.']);
  });

  it('are all named if several are faulty', async () => {
    await expect(readFiles([file('a', ''), file('b', '[]')])).rejects.toThrow(/^a: .*\nb: /);
  });

  it('are limited in number and size', () => {
    expect(() => checkSizes([LIMITS.importBytes - 1, 1])).not.toThrow();
    expect(() => checkSizes([LIMITS.importBytes, 1])).toThrow('256 MiB');
    expect(() => checkSizes(Array(LIMITS.importFiles + 1).fill(1))).toThrow('at most 1,000 files');
    expect(() => checkSizes([])).toThrow('at least one');
  });
});
