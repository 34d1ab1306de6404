import type { Bound } from './bind';
import type { Held, Relation } from './held';
import { isSeal, qualified } from './names';

/** The views in our schemas that we made, or that stand in the place of one that we need. */
export class MaskingViews {
  /** Each with its table, if that is still the target's. */
  readonly all = new Map<Relation, Bound | undefined>();
  /** The one that each table has now, wanted or not. */
  readonly byTable = new Map<Bound, Relation>();

  constructor(held: Held, tables: readonly Bound[]) {
    const named = new Map(tables.map((bound) => [qualified(bound.relation), bound]));
    for (const view of held.relations.values()) {
      const serves = held.schemas.get(view.schema)?.serves;
      if (!serves || view.kind !== 'v') continue;
      const bound = named.get(qualified({ schema: serves, name: view.name }));
      if (!bound?.needsView && !isSeal(view.comment)) continue;
      this.all.set(view, bound);
      if (bound) this.byTable.set(bound, view);
    }
  }

  /** The table that still needs this view. */
  wantedFor(view: Relation): Bound | undefined {
    const bound = this.all.get(view);
    return bound?.needsView ? bound : undefined;
  }
}
