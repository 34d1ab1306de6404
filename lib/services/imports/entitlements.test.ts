import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { hasLocalPostgres, newFolder, newPostgresServer, query } from '@/test/databases';
import { said, valuesOn } from '@/test/importing';
import { startTrino } from '@/test/trino';
import { LIMITS } from '../../model/limits';
import { ADMINISTRATOR as admin } from '../../store/actor';
import { openDatabase } from '../../store/open';
import { Store } from '../../store/store';
import { Requester } from '../requester';
import { linkTarget } from '../rollout/link';
import { applyImport } from './apply';
import { listConnections, saveConnection } from './connections';

const trino = await startTrino();
const database = await openDatabase(newFolder());
const store = new Store(database);
afterAll(() => database.close());

const ENGINES = [
  {
    kind: 'postgresql',
    isAvailable: hasLocalPostgres,
    catalog: 'postgres',
    async start() {
      const { url } = await newPostgresServer();
      return { url, run: (sql) => query(url, sql), prefix: '', list: 'text[]' };
    },
  },
  {
    kind: 'trino',
    isAvailable: !!trino,
    catalog: 'staff',
    async start() {
      await trino.createCatalog('staff');
      return {
        url: trino.urlOf('reader', 'staff'),
        run: (sql) => trino.query(sql),
        prefix: 'staff.',
        list: 'array(varchar)',
      };
    },
  },
];

for (const { kind, isAvailable, catalog, start } of ENGINES)
  describe.skipIf(!isAvailable)(`an entitlement table in a real ${kind}`, () => {
    const table = 'HR."who.""sees"""';
    const columns = [{ column: 'Sales Region', attribute: 'region' }, { column: 'level' }, { column: 'sites' }];
    const entitlements = [{ table, userColumn: 'user', columns }];
    let engine;
    const requester = async () => new Requester(admin, await store.current(kind), store);
    const save = async (more) => saveConnection(await requester(), 'db', { url: engine.url, ...more });
    const valuesOf = async (user) => valuesOn((await store.current(kind)).state, user);
    async function sync() {
      const options = { signal: new AbortController().signal };
      return (await applyImport(await requester(), { files: [], connection: 'db' }, options, { route: 'test' }))[1];
    }
    async function fill(...rows) {
      const name = `${engine.prefix}hr."who.""sees"""`;
      await engine.run(`DROP TABLE IF EXISTS ${name}`);
      await engine.run(
        `CREATE TABLE ${name} ("user" char(20), "Sales Region" varchar, level int, sites ${engine.list})`,
      );
      if (rows.length > 0) await engine.run(`INSERT INTO ${name} VALUES (${rows.join('), (')})`);
    }

    beforeAll(async () => {
      engine = await start();
      await engine.run(`CREATE SCHEMA ${engine.prefix}hr`);
      const users = [{ name: 'ann', attributes: { region: 'mine' } }, { name: 'bob' }, { name: 'cy@corp.example' }];
      await store.createMetalake(admin, kind, [{ op: 'bundle.load', bundle: { version: 1, metalake: kind, users } }]);
    });

    test('gives known users its values, and takes back those of a row that goes', async () => {
      const kept = `'ann', 'Côte d''Ivoire, "sud"', 3, ARRAY['a', NULL, 'b']`;
      await fill(
        kept,
        `'ANN', 'EU', NULL, NULL`,
        `'bob', 'US', 1, NULL`,
        `'eve', 'EU', 1, NULL`,
        `NULL, 'EU', 1, NULL`,
      );
      await save({ entitlements });
      const first = await sync();
      const anns = ['level=3', 'region=Côte d\'Ivoire, "sud"', 'region=mine', 'sites=a', 'sites=b'];
      expect(await valuesOf('ann')).toEqual([...anns, 'region=EU'].sort());
      expect(first.sources).toEqual([`${kind}:db`]);
      expect(said(first).join('\n')).toMatch(/"user" is empty in 1 row[^]*There is no user "eve"/);
      expect((await store.current(kind)).state.users.byName.has('eve')).toBe(false);
      expect((await sync()).hasChanges).toBe(false);

      await fill(kept);
      expect(said(await sync())).toContain('changed | user "ann" | region: loses "EU".');
      expect([await valuesOf('ann'), await valuesOf('bob')]).toEqual([anns, []]);
    });

    test('is refused, with the cause, if it is misnamed or too long', async () => {
      const saving = (change) => expect(save({ entitlements: [{ ...entitlements[0], ...change }] })).rejects;
      await saving({ userColumn: 'usr' }).toThrow('There is no column "usr". Did you mean "user"?');
      await saving({ table: 'hr.x; DROP TABLE y' }).toThrow(/There is no table or view|does not exist/);
      await saving({ table: 'access' }).toThrow('Write its name as schema.table');
      await saving({ columns: [] }).toThrow('at least one column');

      const { entitlementRows } = LIMITS;
      Object.assign(LIMITS, { entitlementRows: 2 });
      onTestFinished(() => void Object.assign(LIMITS, { entitlementRows }));
      await fill(...['a', 'b', 'c'].map((region) => `'bob', '${region}', 1, NULL`));
      await expect(sync()).rejects.toThrow('It has more than 2 rows.');
      expect(await valuesOf('bob')).toEqual([]);
    });

    test("maps logins to users as the database's target does", async () => {
      const users = [
        { user: 'ann', login: 'bob' },
        { user: 'bob', login: 'rob' },
      ];
      await linkTarget(await requester(), {
        name: 'live',
        def: { kind, catalog, connection: 'db', users, loginRules: ['dropDomain'] },
      });
      await fill(`'bob', 'EU', NULL, NULL`, `'cy', 'US', NULL, NULL`);
      await sync();
      expect(await Promise.all(['ann', 'bob', 'cy@corp.example'].map(valuesOf))).toEqual([
        ['region=EU', 'region=mine'],
        [],
        ['region=US'],
      ]);
    });

    test('stays with a connection that is saved without it, and once removed takes its values back', async () => {
      await save({});
      expect(await listConnections(await requester())).toMatchObject([{ entitlements }]);
      await save({ entitlements: [] });
      await sync();
      expect(await valuesOf('ann')).toEqual(['region=mine']);
    });

    test.runIf(kind === 'postgresql')('needs SELECT, and warns of row security', async () => {
      await engine.run(`CREATE ROLE reader LOGIN PASSWORD 'pw'; GRANT USAGE ON SCHEMA hr TO reader`);
      const asReader = { url: engine.url.replace(/\/\/.*@/, '//reader:pw@'), entitlements };
      await expect(save(asReader)).rejects.toThrow('permission denied for table');
      await engine.run(`GRANT SELECT ON ${table} TO reader; ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY`);
      await save(asReader);
      expect(said(await sync()).join('\n')).toMatch(/It has row security[^]*It has no rows/);
    });
  });
