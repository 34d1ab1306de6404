import type { Connector } from '../connector';
import { readPostgres } from './import';
import { postgresqlDriver } from './rollout';
import { readPostgresRows } from './rows';
import { withPostgres } from './session';

export const postgresql: Connector = {
  checkLogin: (login) => withPostgres(login, (session) => session.query('SELECT 1')),
  read: readPostgres,
  readRows: readPostgresRows,
  driver: postgresqlDriver,
};
