import type { Connector } from '../connector';
import { readTrino } from './import';
import { trinoDriver } from './rollout';
import { catalogInTrino, fold } from './rollout/catalog';
import { readTrinoRows } from './rows';
import { connectTrino, trinoName } from './session';

export const trino: Connector = {
  checkLogin(login) {
    const session = connectTrino(login);
    const { database } = session.address;
    return session.query(database ? `SHOW SCHEMAS FROM ${trinoName(database)}` : 'SHOW CATALOGS');
  },
  read: readTrino,
  readRows: readTrinoRows,
  queryName: (address, catalog, { schema, name }) => ({
    name: trinoName(catalogInTrino(address, catalog), fold(schema), fold(name)),
  }),
  driver: trinoDriver,
};
