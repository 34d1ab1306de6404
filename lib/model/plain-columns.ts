import type { Column } from './state';
import { compact } from './values';

const NO_TAGS: Column['tags'] = [];

/** Columns with only a name, a type and an engine's id. Catalogs repeat those from table to table, so each is made once and shared. */
export class PlainColumns {
  private readonly byType = new Map<string | undefined, Map<string, Column>>();

  get(name: string, dataType: string | undefined, engineId?: string): Column {
    let known = this.byType.get(dataType);
    if (!known) this.byType.set(dataType, (known = new Map()));
    const key = engineId === undefined ? name : `${name}\0${engineId}`;
    let column = known.get(key);
    if (!column) known.set(key, (column = compact({ name, dataType, engineId, tags: NO_TAGS })));
    return column;
  }
}
