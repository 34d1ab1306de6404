import { attributeTableIn } from './attribute-table';
import { keyTableIn } from './hash-key';
import type { Installed, PgRelation } from './installed';

/** The tables that we made. What applies to the target's tables does not apply to them. */
export const ownTablesIn = (installed: Installed): PgRelation[] =>
  [keyTableIn(installed), attributeTableIn(installed)].filter((table) => table !== undefined);
