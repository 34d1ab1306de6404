import type { Column } from './state';

const NO_TAGS: Column['tags'] = [];

/** Columns with only a name and a type. Catalogs repeat those from table to table, so each is made once and shared. */
export class PlainColumns {
  private readonly byType = new Map<string | undefined, Map<string, Column>>();

  get(name: string, dataType: string | undefined): Column {
    let byName = this.byType.get(dataType);
    if (!byName) this.byType.set(dataType, (byName = new Map()));
    let column = byName.get(name);
    if (!column)
      byName.set(name, (column = dataType === undefined ? { name, tags: NO_TAGS } : { name, dataType, tags: NO_TAGS }));
    return column;
  }
}
