import type { PostgresSession } from '../../../connectors/postgresql';
import { append, reachable } from '../../../engine';

/** Another relation that shows some or all of a table's rows. */
export interface Window {
  readonly oid: number;
  readonly how: 'child' | 'parent' | 'view';
}

const LINKS = `
  SELECT inhparent AS "from", inhrelid AS "to", 'child' AS how FROM pg_inherits JOIN pg_class ON oid = inhrelid
    WHERE relkind IN ('r', 'p', 'f')
  UNION
  SELECT refobjid, ev_class, CASE relkind WHEN 'm' THEN 'copy' ELSE 'view' END
    FROM pg_depend JOIN pg_rewrite r ON r.oid = objid JOIN pg_class c ON c.oid = ev_class
    WHERE classid = 'pg_rewrite'::regclass AND refclassid = 'pg_class'::regclass AND refobjid <> ev_class
      AND rulename = '_RETURN' AND ev_class >= 16384`;

/** How the database's relations are built on one another. */
export class Windows {
  private readonly children = new Map<number, number[]>();
  private readonly parents = new Map<number, number[]>();
  private readonly views = new Map<number, number[]>();
  /** Materialized views. */
  private readonly copies = new Set<number>();
  readonly oids = new Set<number>();

  static async read(session: PostgresSession): Promise<Windows> {
    const windows = new Windows();
    for (const { from, to, how } of await session.query<{ from: number; to: number; how: string }>(LINKS)) {
      append(how === 'child' ? windows.children : windows.views, from, to);
      if (how === 'copy') windows.copies.add(to);
      if (how === 'child') append(windows.parents, to, from);
      if (how === 'child') windows.oids.add(from);
      windows.oids.add(to);
    }
    return windows;
  }

  /** At any depth. The table's own masking view binds the views on it, but not a copy, which holds what its owner saw. */
  onto(table: number, maskingView: number | undefined): Window[] {
    const beyond = (starts: number[], links: ReadonlyMap<number, number[]>, how: Window['how']): Window[] =>
      [...reachable(starts, (oid) => links.get(oid)?.filter((next) => next !== maskingView) ?? []).keys()]
        .slice(starts.length)
        .map((oid) => ({ oid, how }));
    const family = [...beyond([table], this.children, 'child'), ...beyond([table], this.parents, 'parent')];
    const onMasked = maskingView === undefined ? [] : beyond([maskingView], this.views, 'view');
    const starts = [...family, ...onMasked.filter(({ oid }) => this.copies.has(oid))];
    return [...starts, ...beyond([...new Set([table, ...starts.map(({ oid }) => oid)])], this.views, 'view')];
  }
}
