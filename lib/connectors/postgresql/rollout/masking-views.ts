import type { BoundTable } from './cases';
import type { Installed, PgRelation } from './installed';
import { isSeal, qualified } from './names';

/** The views in our schemas that we made, or that stand in the place of one that we need. */
export class MaskingViews {
  /** Each view with its table, if that table is still the target's. */
  readonly all = new Map<PgRelation, BoundTable | undefined>();
  /** The view that each table has now, wanted or not. */
  readonly byTable = new Map<BoundTable, PgRelation>();

  constructor(installed: Installed, tables: readonly BoundTable[]) {
    const named = new Map(tables.map((bound) => [qualified(bound.relation), bound]));
    for (const view of installed.relations.values()) {
      const serves = installed.schemas.get(view.schema)?.serves;
      if (!serves || view.kind !== 'v') continue;
      const bound = named.get(qualified({ schema: serves, name: view.name }));
      if (!bound?.needsView && !isSeal(view.comment)) continue;
      this.all.set(view, bound);
      if (bound) this.byTable.set(bound, view);
    }
  }

  /** The table that still needs this view. */
  wantedFor(view: PgRelation): BoundTable | undefined {
    const bound = this.all.get(view);
    return bound?.needsView ? bound : undefined;
  }
}
