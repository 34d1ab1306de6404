import { engineOf, type ContextNode } from '../../../engine';
import type { Dropped } from '../../../model/dropped';
import { append, NONE } from '../../../model/maps';
import { lineageOf, shortName } from '../../../model/names';
import type { State } from '../../../model/state';
import { foldCase } from '../../../model/spellings';
import type { Predecessor, PredecessorColumn } from './succession';

type DroppedColumn = PredecessorColumn & Pick<Dropped, 'isRenamed'>;

/** What was dropped before this import. Names are looked up in any letter case, as an import matches them. */
export class DroppedIndex {
  readonly objects = new Map<string, Dropped>();
  private readonly columns = new Map<string, DroppedColumn[]>();

  constructor(
    private readonly state: State,
    dropped: readonly Dropped[],
  ) {
    for (const entry of dropped) {
      const { fullName, type, tags, isRenamed } = entry;
      if (type !== 'COLUMN') this.objects.set(foldCase(fullName), entry);
      else if (tags.length > 0) {
        const leaf = foldCase(lineageOf(fullName).at(-1) ?? '');
        append(this.columns, leaf, { name: shortName(fullName), tags, isRenamed });
      }
    }
  }

  columnsOf(leaf: string): readonly DroppedColumn[] {
    return (this.columns.size > 0 && this.columns.get(foldCase(leaf))) || NONE;
  }

  /** The object as today's rules would see it, in schemas that may have been dropped with it. */
  asPredecessor({ fullName, type, tags, columns }: Dropped): Predecessor {
    const engine = engineOf(this.state);
    let node: ContextNode = engine.root;
    for (const [depth, name] of lineageOf(fullName).slice(0, -1).entries()) {
      const own = this.objects.get(foldCase(name))?.tags ?? NONE;
      const traits = { fullName: name, tags: own, owners: NONE, in: NONE };
      node = engine.locate(name)?.context ?? node.child({ type: depth === 0 ? 'CATALOG' : 'SCHEMA', ...traits });
    }
    return { fullName, columns, context: node.child({ type, fullName, tags, owners: NONE, in: NONE }) };
  }
}
