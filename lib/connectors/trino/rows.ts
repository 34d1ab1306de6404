import { oneNamed, type ReadRows } from '../entitlements';
import { connectTrino, trinoName } from './session';

export const readTrinoRows: ReadRows = async (login, { database, schema, table, columns, limit, signal }) => {
  const trino = connectTrino(login, { signal });
  const from = trinoName(database, schema, table);
  const known = (await trino.query<[string, string]>(`DESCRIBE ${from}`)).map(([name, type]) => ({ name, type }));
  const cells = columns.map((column) => {
    const { name, type } = oneNamed('column', column, known);
    return `CAST(${trinoName(name)} AS ${type.startsWith('array(') ? 'array(varchar)' : 'varchar'})`;
  });
  return { rows: await trino.query(`SELECT ${cells.join(', ')} FROM ${from} LIMIT ${limit}`, { readsRows: true }) };
};
