import { type Address, addressOf, type Login } from '../model/connections';
import type { EngineKind } from '../model/engines';
import type { QueryName } from '../model/targets';
import { Inventory } from '../sources/inventory';
import type { EngineName } from '../targets/intended';
import type { Driver, Target } from '../targets/target';
import type { Connector } from './connector';
import { checkEntitlements, type EntitlementOptions, readEntitlements } from './entitlements';
import type { LiveOptions } from './listing';
import { postgresql } from './postgresql';
import { trino } from './trino';

const CONNECTORS: Readonly<Record<EngineKind, Connector>> = { postgresql, trino };

/** Refuses a login with which no statement can be run, or that cannot read one of the entitlement tables. */
export async function checkLogin(login: Login, options: EntitlementOptions = {}): Promise<void> {
  const connector = CONNECTORS[addressOf(login).kind];
  await connector.checkLogin(login);
  await checkEntitlements(connector.readRows, login, options);
}

/** What an engine holds now. `name` is the connection's, and names the source. */
export async function readLive(login: Login, { name, ...options }: LiveOptions & { name: string }): Promise<Inventory> {
  const { kind } = addressOf(login);
  const inventory = new Inventory(kind, `${kind}:${name}`);
  await CONNECTORS[kind].read(inventory, login, options);
  return inventory;
}

/** The values in a connection's entitlement tables. They are of the same source as `listing`, which `readLive` gave. */
export async function readLiveValues(
  login: Login,
  listing: Inventory,
  options: EntitlementOptions,
): Promise<Inventory> {
  const inventory = new Inventory(listing.format, listing.source);
  await readEntitlements(inventory, CONNECTORS[addressOf(login).kind].readRows, login, options);
  return inventory;
}

export const queryNameOf = (address: Address, catalog: string, table: EngineName): QueryName | undefined =>
  CONNECTORS[address.kind].queryName?.(address, catalog, table);

export const driverOf = (target: Target): Driver => CONNECTORS[target.kind].driver(target, { signal: target.signal });
