import { describe, expect, it, onTestFinished } from 'vitest';
import { allWorlds, canonicalRows, expectedOf, selectList } from '../../../../test/rollout-worlds';
import { startTrino } from '../../../../test/trino';
import { fill, placeOf, refusedOr, targetOn } from '../../../../test/trino-worlds';
import { LIMITS } from '../../../model/limits';
import { inTurns, trinoErrorOf, trinoName } from '../session';
import { KEY_CATALOG } from './key';

const trino = await startTrino();
const worlds = await allWorlds();

/** Verified as well, which asks Trino several times as much. */
const VERIFIED = ['world 1', 'world 1 with attributes'];

const WRITING = { PERMISSION_DENIED: 'no', NOT_SUPPORTED: 'not through masks', TYPE_MISMATCH: 'yes' };

/** Trino checks the privilege, then the masks, and only then finds one value too many. */
const mayWrite = (login, catalog, table) =>
  trino
    .query(`INSERT INTO ${placeOf(catalog, table)} (${trinoName(table.columns[0].name)}) VALUES (1, 2)`, login)
    .catch((error) => WRITING[trinoErrorOf(error)] ?? error.message);

/** One user on every table of a catalog. Those that they may read are read in one statement, which is quicker. */
async function compare(world, { name: catalog, tables }, user, listed) {
  const { name, login } = user;
  const as = login ?? name;
  const cases = tables.map((table) => ({ table, ...(login ? expectedOf(world, name, table) : {}) }));
  const readable = cases.filter(({ read }) => read);
  const selects = readable.map(
    ({ table, columns }, i) => `SELECT ${i}, ARRAY[${selectList('trino', columns)}] FROM ${placeOf(catalog, table)}`,
  );
  const answer = selects.length > 0 ? await trino.query(selects.join(' UNION ALL '), as) : [];
  for (const [i, { table, columns, rows }] of readable.entries()) {
    const got = answer.filter(([from]) => from === i).map(([, row]) => row);
    expect(canonicalRows(columns, got), `${name} on ${table.fullName}`).toEqual(rows);
  }

  for (const [i, { table, read, write, clauses, masks, hidden }] of cases.entries()) {
    const who = `${name} on ${table.fullName}`;
    expect(listed.has(placeOf(catalog, table).toLowerCase()), who).toBe(Boolean(read || write));
    // The sample has ten thousand pairs with no privilege at all, as the listing has just shown. One in thirty is tried too.
    if (!read && !write && world === worlds[0] && (i + world.users.indexOf(user)) % 30 !== 0) continue;
    for (const refused of read ? hidden.map((column) => trinoName(column)) : ['1']) {
      const sql = `SELECT ${refused} FROM ${placeOf(catalog, table)}`;
      expect(await refusedOr(trino.query(sql, as)), `${who}: ${refused}`).toBe('refused');
    }
    if (table.type === 'VIEW') continue;
    const hasMasks = masks?.size > 0 || (LIMITS.trinoListedBytes === 0 && /has_attribute/.test(String(clauses)));
    expect(await mayWrite(as, catalog, table), who).toBe(!write ? 'no' : hasMasks ? 'not through masks' : 'yes');
  }
}

describe.skipIf(!trino)('on a real Trino, every user gets the rows that the simulator gives', () => {
  it.each(worlds.map((world) => [world.name, world]))('in %s', { timeout: 900_000 }, async (_, world) => {
    await trino.reset();
    const catalogs = world.catalogs.map((catalog, i) => ({ ...catalog, name: `c${i}` }));
    for (const { name, tables } of catalogs) await fill(trino, name, tables);
    const targets = catalogs.map(({ name, mapping }) => targetOn(trino, name, mapping));
    await trino.createCatalog(KEY_CATALOG);

    async function rollOutAndCompare(given) {
      for (const target of targets) if ((await target.rollOut(given)).isProvisional) await target.rollOut(given);
      await inTurns(given.users, async (user) => {
        const rows = await trino.query(
          'SELECT table_cat, table_schem, table_name FROM system.jdbc.tables',
          user.login ?? user.name,
        );
        const listed = new Set(rows.map((names) => trinoName(...names)));
        for (const catalog of catalogs) await compare(given, catalog, user, listed);
      });
      for (const target of targets) {
        expect((await target.rollOut(given)).changed).toBe(false);
        if (!VERIFIED.includes(given.name)) continue;
        const { checked, drift } = await target.verify(given);
        expect(drift.filter(({ severity }) => severity === 'error')).toEqual([]);
        expect(checked).toBeGreaterThan(0);
      }
    }
    await rollOutAndCompare(world);
    if (!world.moved) return;

    // After the moves, the values come from a table, as those of many users do.
    const { trinoListedBytes } = LIMITS;
    onTestFinished(() => void Object.assign(LIMITS, { trinoListedBytes }));
    Object.assign(LIMITS, { trinoListedBytes: 0 });
    await rollOutAndCompare(world.moved);
  });
});
