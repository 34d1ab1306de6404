import type { Address, Login } from '../model/connections';
import type { QueryName } from '../model/targets';
import type { Inventory } from '../sources/inventory';
import type { EngineName } from '../targets/intended';
import type { Driver, Target } from '../targets/target';
import type { ReadRows } from './entitlements';
import type { LiveOptions } from './listing';

/** The code for one kind of engine. */
export interface Connector {
  /** Runs a statement, and refuses the login if it cannot. */
  checkLogin(login: Login): Promise<unknown>;
  /** Lists what the engine holds now. It reads no table's rows. */
  read(inventory: Inventory, login: Login, options: LiveOptions): Promise<void>;
  /** Reads some columns of an entitlement table. */
  readonly readRows: ReadRows;
  driver(target: Target, options: { readonly signal?: AbortSignal }): Driver;
  /** For an engine that masks a table under its own name. `catalog` is our full name of the target's. */
  queryName?(address: Address, catalog: string, table: EngineName): QueryName;
}
