/**
 * SQL for the `engineId` of the relation with this OID. A column's is its `attnum`, as text. Both outlast a rename,
 * but mean nothing in another database or after a dump and restore, so the id names the cluster and the database too.
 */
export const relationIdSql = (oid: string): string =>
  `(SELECT system_identifier || '/' || d.oid || '/' FROM pg_control_system(), pg_database d
    WHERE d.datname = current_database()) || ${oid}`;
