/** Each parser of ours, with inputs for it. `read` gives a result, which it checks, or throws a Refusal. */
import { readdirSync, readFileSync } from 'node:fs';
import { text as textOf } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect } from 'vitest';
import { parse } from 'yaml';
import { fromBufferPromise } from 'yauzl';
import { parseWire } from '../../lib/server/rest/input';
import { apply } from '../../lib/changes';
import { loadBundle } from '../../lib/changes/load';
import { allFindings, finish } from '../../lib/engine';
import { bundleYaml } from '../../lib/model/bundle/write';
import { SelectorDef } from '../../lib/model/definitions';
import { exportBundle } from '../../lib/model/export';
import { Refusal } from '../../lib/model/faults';
import { formatName, parseName } from '../../lib/model/names';
import { checkFilter, checkJoinedFilter, checkMask } from '../../lib/model/sql';
import { misfitOf } from '../../lib/model/sql/misfit';
import { printSql } from '../../lib/model/sql/print';
import { warningsOf } from '../../lib/model/sql/warnings';
import { emptyState } from '../../lib/model/state';
import { readFiles, sync } from '../../lib/sources';
import { dice, NOW, randomWorld } from '../random-world';
import { workbook, zipOf } from '../sheets';
import { DATAHUB, DBT, PARTIAL } from '../sound-files';
import { edits, soup, spoilBytes, spoilText, spoilValue } from './spoil';

const NAMES = ['lake', 'lake.sales:eu.orders.total', '`a.b`.`c``d`:e.`f:g`', 'Zoë.数据.t'];

const SQL = [
  'region = \'EU\' AND NOT (total BETWEEN -1.5 AND 2e3 OR "Name" IS NOT NULL)',
  "lower(trim(value)) NOT LIKE 'a!%' ESCAPE '!' OR value IN ('x', 1, NULL, DATE '2027-01-31')",
  "concat(substr(value, 1, 2), '*') || coalesce(nullif(value, ''), current_user) <> 'é'",
  "value < TIMESTAMP '2027-01-31 09:00:00' AND round(abs(value), 2) >= 0",
  "CASE value WHEN 'a' THEN 1 ELSE - value::numeric(9, 2) % 2 END * 3 IS DISTINCT FROM try_cast(a AS bigint)",
  "IF(a ILIKE '{USER}', value = ANY (ARRAY['x', 'y']), date_trunc('day', now() - INTERVAL '1 mon 2 hours') > b + INTERVAL '9' DAY) IS TRUE",
  "regexp_replace(lpad(value, 9, '*'), '^([^@]{1,3})[\\w.-]*(?:@)\\S+$', '$1\\1', 'g') = to_hex(sha256(to_utf8(session_user())))",
];
const SQL_WORDS = SQL.flatMap((text) => text.split(' ')).concat('SELECT', 'CASE', 'ANY(', 'ARRAY[', 'FROM', 'OVER ()');

const SHEETS = [
  'catalog,schema,table,column,tag,value,owner\nlake,sales:eu,orders,,certified,,"Smith, John"\nlake,sales,orders,email,pii,email,\n',
  'sep=;\r\nTags of 2027\r\nfull_name;type;certified;tier;tags;technical_owner\r\nlake.s.t;VIEW;x;gold;"[a, b=c]";group:g\r\n(1 row)\r\n',
  'OBJECT_DATABASE\tOBJECT_SCHEMA\tOBJECT_NAME\tCOLUMN_NAME\tDOMAIN\tTAG_NAME\tTAG_VALUE\nDB\tS\tT\tC\tCOLUMN\tPII\tNULL\n',
  'resource,subresource,tags,glossary_terms,owners,domain\n"urn:li:dataset:(urn:li:dataPlatform:hive,db.t,PROD)",,[urn:li:tag:a|urn:li:tag:b],[urn:li:glossaryTerm:T],[urn:li:corpuser:ann],urn:li:domain:d\n',
  'user|groups|parent_group|group|status\nann|a, b|all|staff|active\nbob|b|||suspended\n',
];

const WORKBOOK = await workbook({
  Tags: [
    ['catalog', 'schema', 'table', 'since', 'tier', 'certified'],
    [{ value: 'lake', rowSpan: 2 }, 's', 't', new Date(NOW), 1.5, true],
    [null, 's', 'u', null, 2, false],
  ],
  People: [
    ['user', 'group'],
    ['ann', 'staff'],
  ],
});

async function partsOf(bytes) {
  const [zip, parts] = [await fromBufferPromise(bytes), {}];
  for await (const entry of zip.eachEntry())
    parts[entry.fileName] = await textOf(await zip.openReadStreamPromise(entry));
  return parts;
}
const PARTS = await partsOf(WORKBOOK.bytes);

const ALIASED = `version: 1
metalake: m
users: [&u { name: a, enabled: false, comment: &c "x\\ty" }, { <<: *u, name: 007 }]
tags:
  - name: t
    comment: >-
      folded
policies:
  - { name: p, policyType: custom, comment: *c, content: { a: [1, ~, *u] }, bindings: [{ tag: t }] }
`;
const YAML = [ALIASED, ...readdirSync('cases').map((name) => readFileSync(`cases/${name}`, 'utf8'))];
const BUNDLES = [...YAML.slice(1).map((text) => parse(text)), ...[1, 2, 3].map((seed) => randomWorld(dice(seed)))];

const { condition } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 4 },
    fc.constant({ operator: 'NOT_CONTAINS', attribute: 'effectiveTags.t.values', value: 'v' }),
    fc.constant({ operator: 'EXISTS', attribute: 'effectiveTags.t' }),
    fc.record({
      operator: fc.constantFrom('ALL_OF', 'ANY_OF'),
      conditions: fc.array(tie('condition'), { minLength: 1, maxLength: 3 }),
    }),
  ),
}));
const nested = (inner, levels) =>
  levels === 0 ? inner : { operator: 'ALL_OF', conditions: [nested(inner, levels - 1)] };
const selectors = fc
  .tuple(condition, fc.constantFrom(0, 0, 1, 30, 40))
  .map(([inner, levels]) => ({ type: 'EXPRESSION', expression: nested(inner, levels) }));

function refusing(result) {
  if (typeof result === 'string') throw new Refusal('invalid', result);
  return result;
}

/** What has been read can be decided on, and written out and read again with nothing lost. */
async function expectWhole(state, format = 'json') {
  finish(allFindings(state, NOW));
  const bundle = exportBundle(state);
  const text = format === 'yaml' ? bundleYaml(bundle) : JSON.stringify(bundle);
  const again = await loadBundle(text, `export.${format}`).catch((cause) => {
    throw new Error('The export cannot be read.', { cause });
  });
  expect(JSON.stringify(exportBundle(again.state))).toBe(JSON.stringify(bundle));
}

const readBundle = (format) => async (text) => expectWhole((await loadBundle(text, `a.${format}`)).state, format);

async function importFiles(...contents) {
  const state = emptyState('m');
  const inventories = await readFiles(contents.map((bytes, at) => ({ name: `file${at}`, bytes: Buffer.from(bytes) })));
  // Whatever a reader takes, the sync must be able to apply.
  try {
    await expectWhole(apply(state, sync(state, inventories).changes));
  } catch (cause) {
    throw new Error('What was read cannot be imported.', { cause });
  }
}

export function parsers(longestPump: number) {
  const spoilt = (sound, spoil) =>
    fc
      .tuple(Array.isArray(sound) ? fc.constantFrom(...sound) : sound, edits(longestPump))
      .map(([input, list]) => spoil(input, list));
  const spoiltJson = (values) =>
    fc.oneof(
      { weight: 4, arbitrary: spoilt(values, (value, list) => JSON.stringify(spoilValue(value, list))) },
      { weight: 1, arbitrary: spoilt(values, (value, list) => spoilText(JSON.stringify(value), list)) },
    );
  const mostly = (arbitrary, rare) => fc.oneof({ weight: 5, arbitrary }, { weight: 1, arbitrary: rare });
  const table = fc
    .tuple(fc.constantFrom(...SHEETS), fc.array(fc.array(soup(), { maxLength: 7 }), { maxLength: 3 }))
    .map(([sheet, rows]) => sheet + rows.map((cells) => `${cells.join()}\n`).join(''));

  return {
    names: {
      runs: 2000,
      inputs: fc.oneof(spoilt(NAMES, spoilText), soup(['.', ':', '`'])),
      read(text) {
        const parts = refusing(parseName(text));
        expect(parseName(formatName(parts))).toEqual(parts);
      },
    },
    'SQL expressions': {
      runs: 600,
      inputs: mostly(spoilt(SQL, spoilText), soup(SQL_WORDS, ' ')),
      read(text) {
        checkMask(text);
        // The parser is WebAssembly with a memory of its own, which one input could leave spoilt for the next.
        expect(checkFilter('a = 1')).toHaveProperty('tree.kind', 'compare');
        const checked = refusing(checkFilter(text));
        printSql(checked.tree, { valuesOf: () => [] });
        warningsOf(checked);
        misfitOf({ tree: checked.tree, tags: [] }, [{ name: 'value', dataType: 'varchar', tags: [] }]);
        expect(checkJoinedFilter(printSql(checked.tree, {}))).toHaveProperty('tree', checked.tree);
      },
    },
    selectors: {
      runs: 200,
      inputs: mostly(spoilt(selectors, spoilValue), selectors),
      read(input) {
        const bindings = [{ tag: 't', selector: parseWire(SelectorDef, input) }];
        const content = { action: 'SELECT_TABLE', subjects: { everyone: true } };
        const policies = [{ name: 'p', policyType: 'access_control', content, bindings }];
        const objects = [{ type: 'TABLE', fullName: 'c.s.t', tags: ['t=w'] }];
        return readBundle('json')(
          JSON.stringify({ version: 1, metalake: 'm', tags: [{ name: 't' }], objects, policies }),
        );
      },
    },
    'YAML bundles': { runs: 150, inputs: mostly(spoilt(YAML, spoilText), soup()), read: readBundle('yaml') },
    'JSON bundles': { runs: 200, inputs: mostly(spoiltJson(BUNDLES), fc.json()), read: readBundle('json') },
    'CSV sheets': { runs: 300, inputs: mostly(spoilt(SHEETS, spoilText), table), read: importFiles },
    'XLSX sheets': {
      runs: 100,
      inputs: mostly(
        spoilt(Object.keys(PARTS), (part, list) => ({ [part]: spoilText(PARTS[part], list) })),
        spoilt([WORKBOOK.bytes], spoilBytes),
      ),
      read: async (input) => importFiles(Buffer.isBuffer(input) ? input : (await zipOf({ ...PARTS, ...input })).bytes),
    },
    'dbt files': {
      runs: 100,
      inputs: fc.oneof(
        fc.tuple(spoiltJson([DBT[0]]), fc.constant(JSON.stringify(DBT[1]))),
        fc.tuple(fc.constant(JSON.stringify(DBT[0])), spoiltJson([DBT[1]])),
      ),
      read: (files) => importFiles(...files),
    },
    'DataHub files': { runs: 100, inputs: spoiltJson([DATAHUB, PARTIAL]), read: importFiles },
  };
}
