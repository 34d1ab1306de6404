import { byText } from '../model/names';
import { type Database, Records } from './database';
import type { Connection } from './generated/client';
import type { NewEvent, SecurityLog } from './security-log';
import { sharePassword, type Sharers } from './shared-logins';

export type { Connection as StoredConnection };

/** Each change is stored in one transaction with its entry in the security log. */
export class Connections extends Records {
  constructor(
    database: Database,
    private readonly securityLog: SecurityLog,
  ) {
    super(database);
  }

  async list(metalakeId: number): Promise<Connection[]> {
    const rows = await this.prisma.connection.findMany({ where: { metalakeId } });
    return rows.sort((a, b) => byText(a.name, b.name));
  }

  save(row: Connection, event: NewEvent, sharers?: Sharers): Promise<void> {
    const where = { metalakeId_name: { metalakeId: row.metalakeId, name: row.name } };
    return this.securityLog.recordWith([event], async (tx) => {
      await tx.connection.upsert({ where, create: row, update: row });
      if (sharers) await sharePassword(tx, row.metalakeId, row, sharers);
    });
  }

  delete({ metalakeId, name }: Connection, event: NewEvent): Promise<void> {
    return this.securityLog.recordWith([event], (tx) => tx.connection.deleteMany({ where: { metalakeId, name } }));
  }
}
