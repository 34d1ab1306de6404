import { append, reachable } from '../../../model/maps';
import type { PostgresSession } from '../session';

/** Another relation that shows some or all of a table's rows. */
export interface ExposingRelation {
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

type Edges = ReadonlyMap<number, readonly number[]>;

/** What the edges lead to, at any depth, without the starts and without passing `barrier`. */
const beyond = (starts: readonly number[], edges: Edges, barrier?: number): number[] =>
  [...reachable(starts, (oid) => edges.get(oid)?.filter((next) => next !== barrier) ?? []).keys()].slice(
    new Set(starts).size,
  );

/** How the database's relations are built on one another. A child is a partition, or a table that `INHERITS`. */
export class Links {
  private readonly children = new Map<number, number[]>();
  private readonly parents = new Map<number, number[]>();
  private readonly views = new Map<number, number[]>();
  private readonly sources = new Map<number, number[]>();
  /** The oids of the materialized views. */
  private readonly copies = new Set<number>();
  readonly oids = new Set<number>();

  static async read(session: PostgresSession): Promise<Links> {
    const links = new Links();
    for (const { from, to, how } of await session.query<{ from: number; to: number; how: string }>(LINKS)) {
      append(how === 'child' ? links.children : links.views, from, to);
      append(how === 'child' ? links.parents : links.sources, to, from);
      if (how === 'copy') links.copies.add(to);
      links.oids.add(from).add(to);
    }
    return links;
  }

  ancestorsOf(table: number): number[] {
    return this.parents.has(table) ? beyond([table], this.parents) : [];
  }

  descendantsOf(table: number): number[] {
    return this.children.has(table) ? beyond([table], this.children) : [];
  }

  /** The relation itself, and all whose rows it may show. */
  feeding(relation: number): number[] {
    const read = [relation, ...beyond([relation], this.sources)];
    return [...new Set(read.flatMap((oid) => [oid, ...this.ancestorsOf(oid), ...this.descendantsOf(oid)]))];
  }

  viewsOn(relations: readonly number[]): number[] {
    return beyond(relations, this.views);
  }

  /**
   * The relations that show the table's rows, at any depth. The table's masking view binds the views on it, but not a
   * materialized view, which holds what its owner saw.
   */
  onto(table: number, maskingView: number | undefined): ExposingRelation[] {
    const as = (how: ExposingRelation['how'], oids: readonly number[]): ExposingRelation[] =>
      oids.map((oid) => ({ oid, how }));
    const copies = this.viewsOn(maskingView === undefined ? [] : [maskingView]).filter((oid) => this.copies.has(oid));
    const starts = [
      ...as('child', this.descendantsOf(table)),
      ...as('parent', this.ancestorsOf(table)),
      ...as('view', copies),
    ];
    return [...starts, ...as('view', beyond([table, ...starts.map(({ oid }) => oid)], this.views, maskingView))];
  }
}
