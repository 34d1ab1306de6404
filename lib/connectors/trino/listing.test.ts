import { expect, it } from 'vitest';
import { Listing } from './listing';

const TABLES = [
  ['a', 'good', 'BASE TABLE'],
  ['b', 'bad', 'BASE TABLE'],
  ['b', 'fine', 'BASE TABLE'],
];

/** Like a connector that fails every listing of columns that takes in `b.bad`. Iceberg skips such a table instead. */
const listingThatFails = (trinoError) =>
  new Listing(
    {
      async query(sql) {
        if (sql.includes('table_type')) return TABLES;
        const [schema, name] = ['schema', 'name'].map((part) => new RegExp(`table_${part} = '(\\w+)'`).exec(sql)?.[1]);
        const rows = TABLES.filter((row) => row[0] === (schema ?? row[0]) && row[1] === (name ?? row[1]));
        if (rows.includes(TABLES[1])) throw Object.assign(new Error('It failed.'), { trinoError });
        return rows.map((row) => row.with(2, 1));
      },
    },
    'lake',
  );

it('lists the other tables when one fails the whole listing', async () => {
  expect(await listingThatFails('HIVE_METASTORE_ERROR').columns('count(*)')).toEqual({
    rows: [
      ['a', 'good', 1],
      ['b', 'fine', 1],
    ],
    failed: [['b', 'bad']],
  });
});

it('takes no lost connection for a fault in a table', async () => {
  await expect(listingThatFails(undefined).columns('count(*)')).rejects.toThrow('It failed.');
});
