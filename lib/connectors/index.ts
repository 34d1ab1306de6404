import { type Address, addressOf, type Login } from '../model/connections';
import type { EngineKind } from '../model/engines';
import type { QueryName } from '../model/targets';
import { Inventory } from '../sources/inventory';
import type { EngineName } from '../targets/intended';
import type { Driver, Target } from '../targets/target';
import type { Connector } from './connector';
import type { LiveOptions } from './listing';
import { postgresql } from './postgresql';
import { trino } from './trino';

const CONNECTORS: Readonly<Record<EngineKind, Connector>> = { postgresql, trino };

/** Refuses a login with which no statement can be run. */
export async function checkLogin(login: Login): Promise<void> {
  await CONNECTORS[addressOf(login).kind].checkLogin(login);
}

/** What an engine holds now. `name` is the connection's, and names the source. */
export async function readLive(login: Login, { name, ...options }: LiveOptions & { name: string }): Promise<Inventory> {
  const { kind } = addressOf(login);
  const inventory = new Inventory(kind, `${kind}:${name}`);
  await CONNECTORS[kind].read(inventory, login, options);
  return inventory;
}

export const queryNameOf = (address: Address, catalog: string, table: EngineName): QueryName | undefined =>
  CONNECTORS[address.kind].queryName?.(address, catalog, table);

export const driverOf = (target: Target): Driver => CONNECTORS[target.kind].driver(target, { signal: target.signal });
