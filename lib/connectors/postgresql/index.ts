import type { Connector } from '../connector';
import { readPostgres } from './import';
import { postgresqlDriver } from './rollout';
import { withPostgres } from './session';

export const postgresql: Connector = {
  checkLogin: (login) => withPostgres(login, (session) => session.query('SELECT 1')),
  read: readPostgres,
  driver: postgresqlDriver,
};
