import { readFileSync } from 'node:fs';
import { beforeEach, describe, expect, it } from 'vitest';
import { hasPostgres, newPostgresDatabase, query } from '../../../../test/databases';
import { OPEN_RULES, startTrino } from '../../../../test/trino';
import { ADMIN, column, COLUMNS, messages, ORDERS, ROWS, saying, world } from '../../../../test/trino-orders';
import { refusedOr, targetOn } from '../../../../test/trino-worlds';
import { byCause } from '../../../targets/causes';
import { identitiesFor } from '../identities';
import { connectTrino, trinoText } from '../session';
import { trinoDriver } from '.';
import { closeRules } from './file';

const trino = await startTrino();

const usual = await world();
const MASKED = [['****', 'a']];
const ask = (login, sql = 'SELECT mail, note FROM lake.s.orders ORDER BY note') => refusedOr(trino.query(sql, login));
const rules = () => JSON.parse(readFileSync(trino.rulesFile, 'utf8'));

describe.skipIf(!trino)('on a real Trino', { timeout: 600_000 }, () => {
  let target;
  beforeEach(async () => {
    await trino.reset();
    await trino.createCatalog('lake');
    await trino.query('CREATE SCHEMA lake.s');
    await trino.query(`CREATE TABLE lake.s.orders AS ${ROWS}`);
    target = targetOn(trino, 'lake', { catalog: 'db' });
  }, 600_000);

  const rollOutWith = (first, given = usual) => target.rollOutWith(first, given);

  it('filters on a hidden column, masks, lets writers write, and refuses after an untag', async () => {
    await target.rollOut(usual);
    expect(await ask('ann', 'SELECT * FROM lake.s.orders')).toEqual(MASKED);
    expect(await ask('ann', "SELECT note FROM lake.s.orders WHERE mail LIKE 'ann%'")).toEqual([]);
    expect(await ask('ann', "SELECT note FROM lake.s.orders WHERE region = 'EU'")).toBe('refused');
    const insert = "INSERT INTO lake.s.orders VALUES ('US', 'm', 'c')";
    expect([await ask('bob', insert), await ask('ann', insert), await ask('cy'), await ask('admin')]).toEqual([
      [[1]],
      'refused',
      'refused',
      'refused',
    ]);
    for (const sql of ['DROP TABLE lake.s.orders', 'CREATE VIEW lake.s.v AS SELECT 1 a', 'CREATE SCHEMA lake.x']) {
      expect(await ask('bob', sql)).toBe('refused');
    }
    const { checked, drift } = await target.verify(usual);
    expect([checked, messages(drift)]).toEqual([3, saying('asks for no password')]);
    const withNewcomer = await target.verify(await world({ others: ['al', 'cy'] }));
    expect([withNewcomer.checked, messages(withNewcomer.drift, 'error')]).toEqual([3, []]);

    const untagged = await world({ objects: [{ ...ORDERS, tags: ['eu'] }] });
    expect(messages((await target.verify(untagged)).drift, 'error')).toEqual(
      expect.arrayContaining(saying('not those of a rollout made now', '"amy" can read "db.s.orders"')),
    );
    await target.rollOut(untagged);
    expect([await ask('ann'), await ask('bob')]).toEqual(['refused', 'refused']);
  });

  it("makes no way in of Tagwarden's own users", async () => {
    await trino.setRules({ ...OPEN_RULES, impersonation: [{ original_user: 'admin', new_user: '.*' }] });
    await target.rollOut(usual);
    const { filter, reader } = identitiesFor('lake');
    expect([await ask('tagwarden'), await ask(filter), await ask(filter, 'SELECT 1')]).toEqual([
      [],
      'refused',
      'refused',
    ]);
    for (const [login, user] of [
      ['tagwarden', filter],
      ['tagwarden', 'admin'],
      ['admin', reader],
      ['ann', reader],
      ['ann', 'bob'],
    ]) {
      await expect(connectTrino({ url: trino.urlOf(login) }).query('SELECT 1', { user })).rejects.toThrow(
        'cannot impersonate',
      );
    }
    expect(await ask('ann', "SELECT query FROM system.runtime.queries WHERE user <> 'ann'")).toEqual([]);
  });

  it('finds what was granted, unmasked or taken away by hand, writes nothing and shows no value', async () => {
    await target.rollOut(usual);
    const written = rules();
    const theirs = written.tables.find(({ user }) => user === 'amy|ann');
    let causes;
    const errorsWith = async (...added) => {
      await trino.setRules({ ...written, catalogs: [{ allow: 'all' }], tables: [...added, ...written.tables] });
      const { drift } = await target.verify(usual);
      expect(JSON.stringify(drift)).not.toContain('sentinel');
      causes = byCause(drift).causes.flatMap(({ title, errors }) => (errors > 0 ? title : []));
      for (const { message, givesMore = false } of drift.filter(({ severity }) => severity === 'error'))
        expect(givesMore, message).toBe(!/cannot|can write/.test(message));
      return messages(drift).filter((message) => !message.includes('password'));
    };
    const columns = (kept) => theirs.columns.filter(kept);

    expect(await errorsWith({ user: 'cy', privileges: ['SELECT', 'DELETE'] })).toEqual(
      saying(
        '"cy" can read "db.s.orders"',
        '"cy" can write to',
        '"cy" has privileges that no rollout gave, on "s.orders"',
      ),
    );
    expect(causes).toEqual(['"cy" holds privileges that no rollout gave, on 1 table']);
    expect(
      await errorsWith(
        { ...theirs, user: 'ann', columns: columns(({ mask }) => !mask) },
        { ...theirs, user: 'amy', filter: 'true' },
      ),
    ).toEqual(saying('"amy" sees more rows', '"ann" does not get the simulator\'s mask on the column "mail"'));
    expect(
      await errorsWith({ ...theirs, user: 'amy', columns: columns(({ mask }) => mask), filter: "region = 'US'" }),
    ).toEqual(
      saying(
        '"amy" can read the column "region"',
        '"amy" gets other values than the simulator gives in the column "note"',
      ),
    );
    expect(
      await errorsWith(
        { user: 'bob', privileges: ['SELECT'], columns: [{ name: 'note', allow: false }] },
        { ...theirs, user: 'amy', filter: 'CAST(mail AS integer) = 1' },
        { user: '.*stranger', privileges: ['SELECT'] },
      ),
    ).toEqual(
      expect.arrayContaining(
        saying(
          '"bob" cannot read the column "note"',
          '"bob" cannot write',
          'INVALID_CAST_ARGUMENT',
          'Any name that no user maps to has',
        ),
      ),
    );
    expect((await target.rollOut(usual)).notes).toEqual(saying('changed by hand'));
    expect(await ask('bob', 'SELECT count(*) FROM lake.s.orders')).toEqual([[2]]);
  });

  it('says when Trino has not loaded the rules, or cannot', async () => {
    expect(await target.verify(usual)).toMatchObject({
      checked: 0,
      drift: [{ severity: 'error', message: saying('has not loaded')[0] }],
    });
    await trino.setRules({ impersonation: [{ original_user: '.*', new_user: '.*' }] });
    expect(messages((await target.verify(usual)).drift, 'error')).toEqual(saying('has not loaded'));
    await trino.setRules('{');
    await expect(target.verify(usual)).rejects.toThrow(`Invalid JSON file '${trino.rulesFile}'`);
  });

  it('finds a column that the catalog does not list, and hides it at the next rollout', async () => {
    await rollOutWith(ADMIN);
    await trino.query('DROP TABLE lake.s.orders');
    await trino.query(`CREATE TABLE lake.s.orders AS SELECT *, 'x' "SSN" FROM (${ROWS})`);
    expect(messages((await target.verify(usual)).drift, 'error')).toContainEqual(
      saying('"bob" can read the column "ssn"')[0],
    );
    expect(messages((await target.rollOut(usual)).reports)).toContainEqual(
      saying('does not list, which the rules hide: "ssn"')[0],
    );
    expect(await ask('ann', 'SELECT * FROM lake.s.orders')).toEqual(MASKED);
    expect(await ask('bob', 'SELECT ssn FROM lake.s.orders')).toBe('refused');
  });

  it('goes on without a table that has gone, and refuses when the catalog is unknown or Trino is down', async () => {
    await rollOutWith(ADMIN);
    const wider = await world({ objects: [ORDERS, { ...ORDERS, fullName: 'db.s.gone' }], readers: ['ann'] });
    const { reports, isProvisional } = await target.rollOut(wider);
    expect([messages(reports), isProvisional]).toEqual([saying('does not list "db.s.gone"'), undefined]);
    expect(await ask('amy')).toBe('refused');
    await expect(targetOn(trino, 'nope', { catalog: 'db' }).rollOut(usual)).rejects.toThrow(
      "Catalog 'nope' does not exist",
    );
    const down = trinoDriver({ catalog: 'db', url: trino.urlOf('tagwarden') }, { signal: AbortSignal.abort() });
    await expect(down.preview({ tables: [] })).rejects.toMatchObject({ kind: 'unavailable' });
    expect(await ask('ann')).toEqual(MASKED);
    await trino.query(`CREATE TABLE lake.s.gone AS ${ROWS}`);
    expect(await ask('ann', 'SELECT note FROM lake.s.gone')).toBe('refused');
    await target.rollOut(wider);
    expect(await ask('ann', 'SELECT * FROM lake.s.gone')).toEqual(MASKED);
  });

  it('starts from rules that show Tagwarden nothing, and comes back from closed ones', async () => {
    await trino.setRules({ catalogs: [] });
    expect(await target.rollOut(usual)).toMatchObject({ isProvisional: true });
    expect(await ask('ann')).toBe('refused');
    for (const close of [
      () => closeRules(trino.rulesFile, { target: 'lake' }),
      async () => target.install(await target.driver.remove({})),
    ]) {
      expect((await target.rollOut(usual)).isProvisional).toBeUndefined();
      expect(await ask('ann')).toEqual(MASKED);
      await close();
      await trino.reloaded();
      expect([await ask('ann'), await ask('bob'), await ask(identitiesFor('lake').reader)]).toEqual([
        'refused',
        'refused',
        [],
      ]);
    }
  });

  it('leaves the other catalogs as they were, with no way from them into ours', async () => {
    await trino.createCatalog('other');
    await trino.query('CREATE VIEW other.default.leak AS SELECT mail FROM lake.s.orders', 'bob');
    await target.rollOut(usual);
    expect(await ask('cy', 'CREATE TABLE other.default.t AS SELECT 1 a')).toEqual([[1]]);
    expect(await ask(identitiesFor('lake').reader, 'SELECT a FROM other.default.t')).toBe('refused');
    expect(await ask('cy', 'SELECT mail FROM other.default.leak')).toBe('refused');
  });

  it("withholds a view that skips its table's rules until it is reviewed, and masks it in any letter case", async () => {
    const select = 'SELECT region "Region", mail "MAIL", note FROM lake.s.orders';
    await trino.query(`CREATE VIEW lake.s.definer AS ${select}`);
    await trino.query('CREATE VIEW lake.s.invoker SECURITY INVOKER AS SELECT note FROM lake.s.orders');
    const view = { type: 'VIEW', tags: ['open'] };
    const withDefiner = (fields) => {
      const definer = { ...view, fullName: 'db.s.definer', columns: COLUMNS, ...fields };
      const invoker = { ...view, fullName: 'db.s.invoker', columns: [column('note')] };
      return world({ objects: [ORDERS, definer, invoker], readers: ['ann'] });
    };
    const source = 'db.s.orders';
    const given = await withDefiner({
      reads: [{ object: source }],
      reviewed: ['hide', 'filter', 'mask'].map((policy) => ({ policy, source })),
    });
    expect(messages((await target.rollOut(given)).reports)).toEqual([]);
    // Its owner has lost the table.
    expect(messages((await target.rollOut(given)).reports)).toContainEqual(
      saying('cannot query the view "db.s.definer"')[0],
    );

    await rollOutWith(ADMIN, given);
    await target.rollOut(given);
    expect(await ask('ann', 'SELECT * FROM lake.s.definer ORDER BY note')).toEqual([...MASKED, ['****', 'b']]);
    expect(await ask('ann', 'SELECT region FROM lake.s.definer')).toBe('refused');
    expect(messages((await target.verify(given)).drift)).toEqual(
      saying('"ann" sees fewer rows of "db.s.invoker"', 'password'),
    );

    const unreviewed = await withDefiner({});
    expect((await target.verify(unreviewed)).drift).toContainEqual(
      expect.objectContaining({ severity: 'error', object: 'db.s.definer', logins: ['ann'], givesMore: true }),
    );
    await target.rollOut(unreviewed);
    expect(await ask('ann', 'SELECT note FROM lake.s.definer')).toBe('refused');
    expect(await ask('ann', 'SELECT note FROM lake.s.invoker')).toEqual([['a']]);
  });

  it('finds a view in another catalog that shows what is restricted', async () => {
    await trino.createCatalog('other');
    await trino.query('CREATE VIEW other.default.leak AS SELECT mail FROM lake.s.orders');
    await trino.query('CREATE VIEW other.default.safe SECURITY INVOKER AS SELECT mail FROM lake.s.orders');
    await rollOutWith(ADMIN);
    expect((await target.verify(usual)).drift.filter(({ severity }) => severity === 'error')).toMatchObject([
      { message: saying('"other.default.leak" shows "amy"')[0], object: 'db.s.orders', givesMore: true },
    ]);
  });

  it('takes names as they are, however many and however odd', async () => {
    const odd = ['a.b', 'x|.*', '$1', '(', 'a\\E', '[a-z]+', "o'neil", 'Zoë', '日本'];
    const readers = [...odd, ...Array.from({ length: 150 }, (_, i) => `User${i}@example.com`)];
    await trino.query(
      `INSERT INTO lake.s.orders VALUES ${readers.map((name) => `(${trinoText(name)}, 'm', ${trinoText(name)})`)}`,
    );
    target = targetOn(trino, 'lake', { catalog: 'db', loginRules: ['dropDomain'] });
    await target.rollOut(await world({ readers, filter: 'region = current_user' }));
    const session = connectTrino({ url: trino.urlOf('tagwarden') }, { connectSeconds: 60 });
    for (const name of [...odd.slice(0, -1), readers[9], readers.at(-1)]) {
      expect(await session.query('SELECT note FROM lake.s.orders', { user: name.split('@')[0] })).toEqual([[name]]);
    }
    for (const user of ['aXb', 'x', 'abc', 'User', 'User150', 'user1']) {
      expect(await ask(user)).toBe('refused');
      await expect(session.query('SELECT 1', { user })).rejects.toThrow('cannot impersonate');
    }
  });

  it('gives less, and reports it, where Trino cannot do as the simulator says', async () => {
    await trino.query("CREATE TABLE lake.s.short AS SELECT 'EU' region, 'abc' mail, 1 note");
    const objects = [{ ...ORDERS, fullName: 'db.s.short', tags: ['open'] }, ORDERS];
    const given = await world({ objects, readers: ['ann'], writers: ['ann'], filter: 'note > 3' });
    const reports = saying(
      'cannot apply the filter "note > 3"',
      'cuts its REDACT mask',
      'refuses every write',
      'refuses UPDATE',
      'SELECT *',
    );
    expect(messages((await target.rollOut(given)).reports)).toEqual(reports);
    expect([await ask('ann'), await ask('ann', 'SELECT mail FROM lake.s.short')]).toEqual([[], [['***']]]);
    expect(messages((await target.verify(given)).drift, 'error')).toEqual(reports.slice(0, 2));
  });

  it('compares with numbers of any size', async () => {
    await target.rollOut(
      await world({
        filter:
          "length(note) < 99999999999999999999 AND length(note) = 0.1e1 AND length(note) BETWEEN -25e-3 AND 1.5e3 AND concat(25e-3, 1e2) = '0.025100'",
      }),
    );
    expect(await ask('ann')).toHaveLength(2);
  });

  it.skipIf(!hasPostgres)('lets no write or table function read round the rules of a real database', async () => {
    const { url } = await newPostgresDatabase();
    await query(url, `CREATE SCHEMA s; CREATE TABLE s.orders AS ${ROWS}`);
    const { host, pathname, username, password } = new URL(url);
    await trino.query('DROP CATALOG lake');
    await trino.createCatalog('lake', 'postgresql', {
      'connection-url': `jdbc:postgresql://${host}${pathname}`,
      'connection-user': decodeURIComponent(username),
      'connection-password': decodeURIComponent(password),
    });
    await trino.setRules({ ...OPEN_RULES, functions: [{ privileges: ['EXECUTE'] }] });
    const objects = [
      { ...ORDERS, tags: ['open'], columns: [column('region', 'secret'), column('mail'), column('note')] },
    ];
    const given = await world({ objects, readers: ['ann'], writers: ['ann', 'bob'] });
    await target.rollOut(given);
    const passThrough = "SELECT * FROM TABLE(lake.system.query(query => 'SELECT region FROM s.orders'))";
    for (const sql of [
      passThrough,
      'CALL lake.system.flush_metadata_cache()',
      "DELETE FROM lake.s.orders WHERE region = 'US'",
    ]) {
      expect(await ask('ann', sql)).toBe('refused');
    }
    await expect(ask('ann', 'UPDATE lake.s.orders SET note = region')).rejects.toThrow('row filter is not supported');
    expect(await ask('bob', "UPDATE lake.s.orders SET note = 'c' WHERE region = 'US'")).toEqual([[1]]);

    await rollOutWith({ functions: [{ user: 'ann', privileges: ['EXECUTE'] }] }, given);
    expect(messages((await target.verify(given)).drift, 'error')).toEqual(saying('"ann" can call the table function'));

    const filtered = [{ ...ORDERS, columns: COLUMNS.map(({ name }) => column(name)) }];
    await target.rollOut(await world({ objects: filtered, writers: ['ann'], filter: "region = 'EU'" }));
    await expect(ask('ann', "UPDATE lake.s.orders SET note = 'd'")).rejects.toThrow('row filter is not supported');
    expect(await ask('ann', "INSERT INTO lake.s.orders VALUES ('US', 'm', 'e')")).toBe('refused');
    await expect(ask('ann', 'DELETE FROM lake.s.orders')).rejects.toThrow('does not support modifying table rows');
    expect(await ask('ann', "INSERT INTO lake.s.orders VALUES ('EU', 'm', 'e')")).toEqual([[1]]);
    await trino.reset();
  });
});
