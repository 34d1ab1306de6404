import type { Connector } from '../connector';
import { readTrino } from './import';
import { trinoDriver } from './rollout';
import { connectTrino, trinoName } from './session';

export const trino: Connector = {
  checkLogin(login) {
    const session = connectTrino(login);
    const { database } = session.address;
    return session.query(database ? `SHOW SCHEMAS FROM ${trinoName(database)}` : 'SHOW CATALOGS');
  },
  read: readTrino,
  driver: trinoDriver,
};
